// Shuffles toward the leader, for a warp, part of one, or several groups in one.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

Objection why_not_shuffle_down(const Reduction& reduction, const Binding& binding) {
  if (binding.spread != Spread::InWarp) return "each group must lie within one warp";
  return why_no_lanes(reduction, binding);
}

void reduce_by_shuffle_down(Worksite& site, const Stage& stage, const Team& team,
                            const State& value) {
  site.b.step("shuffle");
  const Lanes lanes = lanes_of(site, stage, team);
  fold_down(site, stage, lanes, value);
  if (!stage.everyone) return;
  site.b.step("broadcast");
  const Value leader = site.b.let("leader_lane", site.lane - team.member * team.stride);
  site.op.assign(value, site.shuffle("total", ShuffleMode::Index, value, leader, lanes.mask));
}

}  // namespace

extern const Strategy kShuffleDown{.name = "shuffle-down",
                                   .why_not = why_not_shuffle_down,
                                   .by_lanes = true,
                                   .reduce = reduce_by_shuffle_down};

}  // namespace redfuzz
