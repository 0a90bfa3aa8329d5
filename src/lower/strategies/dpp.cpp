// AMD's data-parallel primitives move values within a row of 16 lanes, and a few other moves join
// the rows. Whole clusters of a power of two lanes use mirrors, as MLIR does. A mirror would read
// absent lanes anywhere else, so there a prefix scan runs, which looks only at lower lanes.
#include <algorithm>
#include <bit>

#include "lower/steps.hpp"

namespace redfuzz {
namespace dpp {
namespace {

constexpr int kRow = 16;
constexpr int kHalf = 32;

constexpr std::array kMirrors{0xB1, 0x4E, 0x141, 0x140};  // of 2, 4, 8 and 16 lanes
constexpr int kRowShiftRight = 0x110;                     // plus the distance
constexpr int kRowBroadcast15 = 0x142;
constexpr int kRowBroadcast31 = 0x143;
constexpr int kSwizzleFromLane31 = 0x3E0;
constexpr int kAllRows = 0xF;
constexpr int kOddRows = 0xA;
constexpr int kUpperRows = 0xC;
constexpr int kAllBanks = 0xF;

// A lane that is not written keeps `old`, which may be empty.
State move_state(Worksite& site, const char* role, Operation how, const State& value,
                 const State& old, std::initializer_list<Value> controls) {
  State moved;
  for (int i = 0; i < value.size(); ++i) {
    const Value kept = old.size() == 0 ? Value() : old[i];
    moved.push_back(site.b.move_lanes(site.op.name(role, i), how, value[i], kept, controls));
  }
  return moved;
}

State move_by_dpp(Worksite& site, const State& value, const State& old, int control, int rows,
                  std::uint8_t flags = 0) {
  return move_state(site, "other", {.opcode = Opcode::Dpp, .flags = flags}, value, old,
                    {control, rows, kAllBanks});
}

State read_lane(Worksite& site, const char* role, const State& value, Value lane) {
  return move_state(site, role, {Opcode::ReadLane}, value, {}, {lane});
}

// From the last lane of the other row in this half.
State cross_rows(Worksite& site, const State& value, const State& old) {
  const Value last = site.b.constant(Type::U32, UINT32_MAX);
  return move_state(site, "other", {Opcode::PermlaneX16}, value, old, {last, last});
}

// On CDNA only the last row of the cluster ends with the total. The other lanes combine what they
// happen to hold, unless the combiner could notice.
void join_rows_on_cdna(Worksite& site, int width, const State& value) {
  Builder& b = site.b;
  const bool asserts = site.plan.combiner_asserts();
  const auto take = [&](const State& earlier, int row_bit) {
    b.when(asserts ? (site.lane & row_bit) != 0 : b.boolean(true),
           [&] { site.op.combine(value, earlier, value); });
  };
  take(move_by_dpp(site, value, value, kRowBroadcast15, kOddRows), kRow);
  if (width > kHalf) {
    take(move_by_dpp(site, value, value, kRowBroadcast31, kAllRows, BoundControl), kHalf);
  }
  b.step("dpp total");
  site.op.assign(value, width > kHalf ? read_lane(site, "total", value, width - 1)
                                      : move_state(site, "total", {Opcode::Swizzle}, value, {},
                                                   {kSwizzleFromLane31}));
}

// Each lane of a whole cluster of `width` lanes ends with its total.
void fold_by_mirrors(Worksite& site, const Stage& stage, const Team& team, int width,
                     const State& value) {
  const auto exchange = [&](int distance, const State& other) {
    combine_with_partner(site, stage, team, distance, value, other);
  };
  site.b.step("dpp rows");
  for (int step = 0; 1 << step < std::min(width, kRow); ++step) {
    exchange(1 << step, move_by_dpp(site, value, value, kMirrors[step], kAllRows, BoundControl));
  }
  if (width <= kRow) return;
  site.b.step("dpp across rows");
  if (is_cdna(site.plan.target)) return join_rows_on_cdna(site, width, value);
  exchange(kRow, cross_rows(site, value, value));
  if (width <= kHalf) return;
  if (site.plan.target != Target::Gfx1030W64) {
    return exchange(kHalf, move_state(site, "other", {Opcode::Permlane64}, value, {}, {}));
  }
  const State lower = read_lane(site, "lower", value, 0);
  site.op.combine(value, lower, read_lane(site, "upper", value, kHalf));
}

// Each of the lanes ends with their total. `alone` says that they are all that their warp holds.
void fold_by_prefixes(Worksite& site, const Lanes& lanes, bool alone, const State& value) {
  Builder& b = site.b;
  const Plan& plan = site.plan;
  const State& identity = site.op.identity();
  const Value always = b.boolean(true);
  const auto take = [&](const State& earlier, Value wanted) {
    b.when(wanted, [&] { site.op.combine(value, earlier, value); });
  };
  const int most = static_cast<int>(lanes.most.constant().value_or(plan.warp));
  if (most == 1) return;
  b.step("dpp rows");
  for (int distance = 1; distance < std::min(most, kRow); distance *= 2) {
    take(move_by_dpp(site, value, identity, kRowShiftRight + distance, kAllRows),
         alone ? always : lanes.place >= distance);
  }

  b.step("dpp across rows");
  const int present = plan.dynamic ? plan.warp : std::min<int>(plan.block.count(), plan.warp);
  const auto began_before = [&](int span) {
    return alone ? always : lanes.place > site.lane % span;
  };
  if (is_cdna(plan.target)) {
    if (present > kRow) {
      take(move_by_dpp(site, value, identity, kRowBroadcast15, kOddRows), began_before(kRow));
    }
    if (present > kHalf) {
      take(move_by_dpp(site, value, identity, kRowBroadcast31, kUpperRows), began_before(kHalf));
    }
  } else {
    if (present > kRow) {
      take(cross_rows(site, value, identity), (site.lane & kRow) != 0 && began_before(kRow));
    }
    if (present > kHalf) {
      take(read_lane(site, "other", value, kHalf - 1), site.lane >= kHalf && began_before(kHalf));
    }
  }

  b.step("dpp total");
  if (alone && plan.warp == wave_width(plan.target)) {
    return site.op.assign(value, read_lane(site, "total", value, lanes.count - 1));
  }
  const Value last = b.let("last_lane", site.lane - lanes.place + (lanes.count - 1));
  site.op.assign(value, site.shuffle("total", ShuffleMode::Index, value, last, lanes.mask));
}

Objection why_no_dpp(const Reduction& reduction, const Binding& binding) {
  if (!is_amd(reduction.target)) return "it needs an AMD target";
  if (!binding.contiguous) return "a group's threads must be consecutive";
  return {};
}

Objection why_not_wave(const Reduction& reduction, const Binding& binding) {
  if (const auto why = why_no_dpp(reduction, binding)) return why;
  if (binding.spread == Spread::InWarp && binding.groups > 1 &&
      binding.size < warp_width(reduction.target)) {
    return "several groups share a wave, which is for dpp-cluster";
  }
  return {};
}

void reduce_by_wave(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  const Plan& plan = site.plan;
  const Binding& binding = stage.binding;
  if (!plan.dynamic && binding.size == wave_width(plan.target)) {
    return fold_by_mirrors(site, stage, team, binding.size, value);
  }
  site.b.step("dpp rows");
  const Lanes lanes = lanes_of(site, stage, team);
  if (!plan.dynamic && binding.size % plan.warp == 0) {
    fold_by_mirrors(site, stage, team, plan.warp, value);
  } else {
    fold_by_prefixes(site, lanes, !plan.dynamic && binding.groups == 1, value);
  }
  if (binding.spread != Spread::InWarp) join_warps(site, stage, team, lanes, value);
}

Objection why_not_cluster(const Reduction& reduction, const Binding& binding) {
  if (const auto why = why_no_dpp(reduction, binding)) return why;
  if (binding.spread != Spread::InWarp) return "each group must lie within one warp";
  return {};
}

void reduce_by_cluster(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  if (!site.plan.dynamic && std::has_single_bit<unsigned>(stage.binding.size)) {
    return fold_by_mirrors(site, stage, team, stage.binding.size, value);
  }
  site.b.step("dpp rows");
  fold_by_prefixes(site, lanes_of(site, stage, team), false, value);
}

}  // namespace
}  // namespace dpp

extern const Strategy kDppWave{.name = "dpp-wave",
                               .why_not = dpp::why_not_wave,
                               .by_lanes = true,
                               .reduce = dpp::reduce_by_wave};
extern const Strategy kDppCluster{.name = "dpp-cluster",
                                  .why_not = dpp::why_not_cluster,
                                  .by_lanes = true,
                                  .reduce = dpp::reduce_by_cluster};

}  // namespace redfuzz
