#include "lower/steps.hpp"

#include <algorithm>
#include <bit>

namespace redfuzz {
namespace {

// a + distance < end, in one comparison where the others are known.
Value reaches(Value a, Value distance, Value end) {
  return end.constant() && distance.constant() ? a < end - distance : a + distance < end;
}

// Whether the holder at `place` takes in the one `distance` further on, on the way to place 0.
Value takes_partner(const Stage& stage, Value place, Value distance, Value count) {
  if (!stage.ascending) return reaches(place, distance, minimum(count, distance * 2));
  return (place & (distance * 2 - 1)) == 0 && reaches(place, distance, count);
}

// The group's first warp folds the partial results, one a lane.
void join_by_shuffles(Worksite& site, const Stage& stage, const Team& team, const WarpSlots& slots,
                      const State& value) {
  Builder& b = site.b;
  b.when(team.member < site.plan.warp, [&] {
    b.when(b.let("has_partial", site.lane < slots.count), [&] {
      site.op.assign(value, site.load("partial", slots.arrays, slots.first + site.lane));
    });
    const Value mask = b.constant(Type::U32, UINT32_MAX);
    fold_down(site, stage, {site.lane, slots.count, slots.count, b.typed(1), mask}, value);
  });
  if (!stage.everyone) return;

  b.step("broadcast");
  const int partials = stage.binding.groups * stage.binding.warps;
  const Arrays arrays = site.scratch(partials + stage.binding.groups);
  b.when(team.member == 0, [&] { site.store(arrays, team.group + partials, value); });
  site.barrier();
  site.op.assign(value, site.load("total", arrays, team.group + partials));
}

Arrays stored_parts(Worksite& site) {
  // Both operators of a tuple may have a value of the same name.
  constexpr std::array kRoles{"parts0", "parts1", "parts2", "parts3", "parts4", "parts5"};
  const int slots = std::max(site.plan.layout.rows * site.plan.dealing.split, 1);
  Arrays arrays{};
  for (int i = 0; i < site.op.identity().size(); ++i) {
    arrays[i] = site.extra_buffer(site.op.name(kRoles[i], i), site.op.identity()[i].type(), slots);
  }
  return arrays;
}

}  // namespace

void for_each_distance(Worksite& site, const Stage& stage, Value width,
                       Callback<void(Value, bool)> step) {
  Builder& b = site.b;
  if (!width.constant()) {
    const Value distance = b.variable("distance", 1);
    b.loop_while(distance < width, [&] {
      step(distance, false);
      b.assign(distance, distance * 2);
    });
    return;
  }
  const int steps = static_cast<int>(std::bit_width(std::max<Bits>(*width.constant(), 1) - 1));
  for (int i = 0; i < steps; ++i) {
    step(b.typed(1 << (stage.ascending ? i : steps - 1 - i)), i == steps - 1);
  }
}

void fold_tree(Worksite& site, const Stage& stage, const Team& team, Value width,
               const State& value) {
  Builder& b = site.b;
  const Arrays slots = site.scratch();
  b.step("tree");
  site.store(slots, team.slot, value);
  for_each_distance(site, stage, width, [&](Value distance, bool last) {
    site.sync(stage, stage.ascending ? width : minimum(distance * 2, width));
    b.when(takes_partner(stage, team.member, distance, width), [&] {
      site.op.combine(value, value, site.load("other", slots, team.slot + distance));
      if (!last || stage.everyone) site.store(slots, team.slot, value);
    });
  });
  if (!stage.everyone) return;
  b.step("broadcast");
  site.sync(stage, team.size);
  site.op.assign(value, site.load("total", slots, team.group * team.size));
}

Objection why_no_lanes(const Reduction& reduction, const Binding& binding) {
  if (!binding.evenly_spaced) return "a group's threads must be evenly spaced";
  if (binding.stride >= warp_width(reduction.target))
    return "no two threads of a group share a warp";
  return {};
}

Lanes lanes_of(Worksite& site, const Stage& stage, const Team& team) {
  Builder& b = site.b;
  const int warp = site.plan.warp;
  Lanes lanes{team.member, team.size, team.size, team.stride, site.warp_mask};
  if (stage.binding.spread == Spread::Aligned) {
    lanes.place = site.lane;
    lanes.most = b.typed(warp);
    lanes.count = stage.binding.size % warp == 0
                      ? lanes.most
                      : b.let("lanes", minimum(team.size - site.warp * warp, warp));
  } else if (stage.binding.spread == Spread::Anywhere) {
    lanes.place = b.let("place", minimum(team.member, site.lane / team.stride));
    const Value from_here = (warp - 1 - site.lane) / team.stride + 1;
    lanes.count = b.let("lanes", lanes.place + minimum(team.size - team.member, from_here));
    lanes.most = b.let("most_lanes", minimum(team.size, divide_up(b.typed(warp), team.stride)));
  }
  if (stage.binding.contiguous && !is_amd(site.plan.target)) {
    const Value ones = b.constant(Type::U32, UINT32_MAX) >> (warp - lanes.count);
    const bool from_lane_0 = team.groups.constant() == 1 || lanes.count.constant() == warp;
    lanes.mask = b.let("mask", from_lane_0 ? ones : ones << (site.lane - lanes.place));
  }
  return lanes;
}

void fold_down(Worksite& site, const Stage& stage, const Lanes& lanes, const State& value) {
  Builder& b = site.b;
  for_each_distance(site, stage, lanes.most, [&](Value distance, bool /*last*/) {
    const State other =
        site.shuffle("other", ShuffleMode::Down, value, distance * lanes.stride, lanes.mask);
    b.when(b.let("has_partner", takes_partner(stage, lanes.place, distance, lanes.count)),
           [&] { site.op.combine(value, value, other); });
  });
}

void combine_with_partner(Worksite& site, const Stage& stage, const Team& team, Value distance,
                          const State& value, const State& other) {
  if (!stage.ascending) return site.op.combine(value, value, other);
  const Value is_left = site.b.let("is_left", (team.member & distance) == 0);
  site.b.when(is_left, [&] { site.op.combine(value, value, other); });
  site.b.when(!is_left, [&] { site.op.combine(value, other, value); });
}

WarpSlots publish_by_warp(Worksite& site, const Stage& stage, const Team& team, Value writes,
                          const State& value) {
  Builder& b = site.b;
  const int warp = site.plan.warp;
  b.step("partials");
  WarpSlots slots{site.scratch(stage.binding.groups * stage.binding.warps)};
  if (stage.binding.spread == Spread::Aligned) {
    slots.own = b.let("own_warp", team.member / warp);
    slots.count = b.typed(stage.partials);
  } else {
    const Value leader = b.let("leader", site.thread - team.member * team.stride);
    slots.own = b.let("own_warp", site.warp - leader / warp);
    slots.count =
        b.let("warps", (leader + (team.size - 1) * team.stride) / warp + 1 - leader / warp);
  }
  const Value first = team.group * (site.plan.dynamic ? team.size : stage.binding.warps);
  b.when(writes, [&] { site.store(slots.arrays, first + slots.own, value); });
  site.barrier();
  slots.first = b.let("first_partial", first);
  return slots;
}

void join_warps(Worksite& site, const Stage& stage, const Team& team, const Lanes& lanes,
                const State& value) {
  Builder& b = site.b;
  const WarpSlots slots = publish_by_warp(site, stage, team, lanes.place == 0, value);
  b.step("second stage");
  if (stage.binding.spread == Spread::Aligned)
    return join_by_shuffles(site, stage, team, slots, value);

  // The first warp may hold too few members to shuffle, so each receiver reads them all.
  b.when(stage.everyone ? b.boolean(true) : team.member == 0, [&] {
    site.op.assign(value, site.load("partial", slots.arrays, slots.first));
    b.repeat("from_warp", 1, slots.count, [&](Value warp) {
      site.op.combine(value, value, site.load("partial", slots.arrays, slots.first + warp));
    });
  });
}

void join_parts(Worksite& site, const Row& row, Callback<State(Value)> read) {
  Builder& b = site.b;
  b.step("join blocks");
  b.when(row.exists && is_receiver(site), [&] {
    const State total = site.op.variables("joined", read(b.typed(0)));
    b.repeat("from_part", 1, site.plan.dealing.split,
             [&](Value part) { site.op.combine(total, total, read(part)); });
    store_results(site, row, total);
  });
}

void store_part(Worksite& site, const Row& row, const State& value) {
  site.b.step("store part");
  const Arrays parts = stored_parts(site);
  site.b.when(row.exists && site.team.member == 0,
              [&] { site.store(parts, row.index * site.plan.dealing.split + row.part, value); });
}

void join_stored_parts(Worksite& site, const Row& row) {
  const Arrays parts = stored_parts(site);
  join_parts(site, row, [&](Value part) {
    return site.load("stored", parts, row.index * site.plan.dealing.split + part);
  });
}

}  // namespace redfuzz
