// Each warp folds its members of a group by shuffles, and the warps' results meet in shared memory.
// Groups of whole warps follow TVM #15327.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

Objection why_not_two_stage(const Reduction& reduction, const Binding& binding) {
  if (binding.spread == Spread::InWarp) return "some group must reach into a second warp";
  return why_no_lanes(reduction, binding);
}

void reduce_in_two_stages(Worksite& site, const Stage& stage, const Team& team,
                          const State& value) {
  site.b.step("first stage");
  const Lanes lanes = lanes_of(site, stage, team);
  fold_down(site, stage, lanes, value);
  join_warps(site, stage, team, lanes, value);
}

}  // namespace

extern const Strategy kTwoStage{.name = "two-stage",
                                .why_not = why_not_two_stage,
                                .by_lanes = true,
                                .reduce = reduce_in_two_stages};

}  // namespace redfuzz
