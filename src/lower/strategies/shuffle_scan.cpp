// A scan by shuffles within each warp. A group that leaves its warp then adds the earlier warps'
// totals from shared memory.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

State scan_by_shuffles(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  Builder& b = site.b;
  const Combiner& op = site.op;
  b.step("scan");
  const Lanes lanes = lanes_of(site, stage, team);
  const State upto = op.variables("upto", value);
  const auto from_earlier = [&](Value distance) {
    return site.shuffle("earlier", ShuffleMode::Up, upto, distance * team.stride, lanes.mask);
  };
  for_each_distance(site, stage, lanes.most, [&](Value distance, bool /*last*/) {
    const State earlier = from_earlier(distance);
    b.when(lanes.place >= distance, [&] { op.combine(upto, earlier, upto); });
  });
  const State previous = from_earlier(b.typed(1));
  for (int i = 0; i < value.size(); ++i) {
    b.assign(value[i], select(lanes.place == 0, op.identity()[i], previous[i]));
  }

  const bool wants_total = site.plan.dealing.rounds;
  if (stage.binding.spread == Spread::InWarp) {
    const Value last = site.lane + (team.size - 1 - team.member) * team.stride;
    return wants_total ? site.shuffle("total", ShuffleMode::Index, upto, last, lanes.mask)
                       : State{};
  }
  const WarpSlots slots = publish_by_warp(site, stage, team, lanes.place + 1 == lanes.count, upto);
  b.step("second stage");
  const State total = op.variables("total", op.identity());
  const auto add_warp = [&](Value warp) {
    op.combine(total, total, site.load("partial", slots.arrays, slots.first + warp));
  };
  b.loop("from_warp", 0, slots.own, 1, add_warp);
  op.combine(value, total, value);
  if (wants_total) b.loop("from_warp", slots.own, slots.count, 1, add_warp);
  return total;
}

}  // namespace

extern const Strategy kShuffleScan{
    .name = "shuffle-scan", .why_not = why_no_lanes, .by_lanes = true, .scan = scan_by_shuffles};

}  // namespace redfuzz
