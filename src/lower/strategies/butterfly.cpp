// Lanes that differ in one bit exchange their states, so that all end with the total.
#include <bit>

#include "lower/steps.hpp"

namespace redfuzz {
namespace {

Objection why_not_butterfly(const Reduction& reduction, const Binding& binding) {
  if (binding.spread != Spread::InWarp) return "each group must lie within one warp";
  if (!std::has_single_bit(static_cast<unsigned>(binding.size * binding.stride))) {
    return "the size and spacing of a group must be powers of two";
  }
  return why_no_lanes(reduction, binding);
}

void reduce_by_butterfly(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  site.b.step("butterfly");
  const Lanes lanes = lanes_of(site, stage, team);
  for_each_distance(site, stage, team.size, [&](Value distance, bool /*last*/) {
    const State other =
        site.shuffle("other", ShuffleMode::Butterfly, value, distance * team.stride, lanes.mask);
    combine_with_partner(site, stage, team, distance, value, other);
  });
}

}  // namespace

extern const Strategy kButterfly{.name = "butterfly",
                                 .why_not = why_not_butterfly,
                                 .by_lanes = true,
                                 .reduce = reduce_by_butterfly};

}  // namespace redfuzz
