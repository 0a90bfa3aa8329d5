// redux.sync folds a warp in one instruction. Larger groups add the usual second stage.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

Objection why_not_redux(const Reduction& reduction, const Binding& binding) {
  if (is_amd(reduction.target) || reduction.target == Target::Sm75)
    return "it needs sm_80 or later";
  if (is_float(reduction.accumulator) || size_of(reduction.accumulator) > 4 ||
      !has_hardware_combine(reduction)) {
    return "it takes sum, min, max, and, or and xor of integers up to 32 bits";
  }
  if (!binding.contiguous) return "a group's threads must be consecutive";
  return {};
}

void reduce_by_redux(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  site.b.step("redux");
  const Lanes lanes = lanes_of(site, stage, team);
  for (int i = 0; i < value.size(); ++i) {
    const Combine combine = *hardware_combine(site.plan.parts[i]);
    site.b.assign(value[i], site.b.redux("total", combine, value[i], lanes.mask));
  }
  if (stage.binding.spread != Spread::InWarp) join_warps(site, stage, team, lanes, value);
}

}  // namespace

extern const Strategy kRedux{
    .name = "redux", .why_not = why_not_redux, .by_lanes = true, .reduce = reduce_by_redux};

}  // namespace redfuzz
