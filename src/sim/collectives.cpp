// On NVIDIA a lane waits at a collective until every live lane of its mask has reached one of the
// same kind with the same mask. On AMD there is no mask, and the active lanes go ahead at once.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "sim/amd_lanes.hpp"
#include "sim/machine.hpp"

namespace redfuzz::sim {
namespace {

constexpr int kMaskSource = 3;
constexpr std::size_t kExchangesKept = 256;

bool same_collective(const Step& a, const Step& b) {
  const Instruction& x = *a.instruction;
  const Instruction& y = *b.instruction;
  return a.operation.opcode == b.operation.opcode && x.shuffle == y.shuffle && x.vote == y.vote &&
         x.combine == y.combine;
}

// The lane that a shuffle reads, or -1 if that is out of range.
int shuffle_source(ShuffleMode mode, int lane, Bits b, Bits c, int width) {
  const int distance = static_cast<int>(b) & (width - 1);
  const int segment = static_cast<int>(c >> 8) & (width - 1);
  const int base = lane & segment;
  const int bound = base | (static_cast<int>(c) & (width - 1) & ~segment);
  if (mode == ShuffleMode::Up) return lane - distance >= bound ? lane - distance : -1;
  const int source = mode == ShuffleMode::Down        ? lane + distance
                     : mode == ShuffleMode::Butterfly ? lane ^ distance
                                                      : base | (distance & ~segment);
  return source <= bound ? source : -1;
}

Opcode opcode_of(Combine combine) {
  if (combine == Combine::Add) return Opcode::Add;
  return static_cast<Opcode>(static_cast<int>(Opcode::Min) + static_cast<int>(combine) -
                             static_cast<int>(Combine::Min));
}

}  // namespace

Value Machine::absent_lane(PoisonOrigin::Cause cause, int lane, int source) {
  const PoisonOrigin origin{cause, thread_of(lane), static_cast<std::uint32_t>(source),
                            has_lane(warp_->present, source)};
  return {kJunkByte * Bits{0x01010101}, pool_.poison(origin, 4)};
}

// Null where no race check could ask about it.
Exchange* Machine::new_exchange(LaneMask lanes, const Gathered& sent) {
  if (!warp_->read_since_barrier) return nullptr;
  auto& exchanges = warp_->exchanges;
  if (exchanges.size() == 2 * kExchangesKept)
    exchanges.erase(exchanges.begin(), exchanges.begin() + kExchangesKept);
  ordering_.tick();
  Exchange& exchange = exchanges.emplace_back(ordering_.now(), lanes);
  exchange.sent = sent.terms;
  exchange.from.fill(-1);
  return &exchange;
}

void Machine::shuffle(LaneMask lanes, StepsByLane steps, const Gathered& sent, Gathered& result,
                      Gathered& in_range) {
  Exchange* exchange = new_exchange(lanes, sent);
  const Step* step = nullptr;
  const Bits* b = nullptr;
  const Bits* c = nullptr;
  for (const int lane : EachLane(lanes)) {
    if (&steps[lane] != step) {
      step = &steps[lane];
      b = lanes_of(step->sources[1]).bits;
      c = lanes_of(step->sources[2]).bits;
    }
    const int found = shuffle_source(step->instruction->shuffle, lane, b[lane], c[lane], width_);
    const int source = found < 0 ? lane : found;
    in_range.bits[lane] = found >= 0;
    if (exchange) exchange->from[lane] = static_cast<std::int8_t>(source);
    if (has_lane(lanes, source)) {
      result.set(lane, {sent.bits[source], sent.terms[source]});
    } else {
      // AMD's hardware is documented to give zero.
      result.set(lane, lockstep_ ? Value{} : absent_lane(PoisonOrigin::Cause::Lane, lane, source));
    }
  }
}

Value Machine::vote(VoteMode mode, LaneMask lanes, const Gathered& sent) {
  const Type wide = width_ == 64 ? Type::U64 : Type::U32;
  Value ballot;
  for (const int lane : EachLane(lanes & ~sent.tracked))
    ballot.bits |= (sent.bits[lane] & 1) << lane;
  // One defined lane can settle it, whatever the others hold.
  if (mode == VoteMode::Any && ballot.bits != 0) return {1};
  if (mode == VoteMode::All && ballot.bits != (lanes & ~sent.tracked)) return {0};
  for (const int lane : EachLane(lanes & sent.tracked)) {
    const Value bit =
        compute(pool_, {Opcode::Convert, wide, Type::U8}, {sent.bits[lane] & 1, sent.terms[lane]});
    const Value in_byte =
        compute(pool_, {Opcode::ShiftLeft, wide}, bit, {static_cast<Bits>(lane % 8)});
    const Value placed = compute(pool_, {Opcode::ShiftLeft, wide},
                                 compute(pool_, {Opcode::And, wide}, in_byte, {0xff}),
                                 {static_cast<Bits>(lane / 8 * 8)});
    ballot = compute(pool_, {Opcode::Or, wide}, ballot, placed);
  }
  const auto compare = [&](Relation relation, Bits with) {
    return compute(pool_, {.opcode = Opcode::Compare, .type = wide, .relation = relation}, ballot,
                   {with});
  };
  switch (mode) {
    case VoteMode::All: return compare(Relation::Eq, lanes);
    case VoteMode::Any: return compare(Relation::Ne, 0);
    case VoteMode::Uniform:
      return compute(pool_, {Opcode::Or, Type::Pred}, compare(Relation::Eq, lanes),
                     compare(Relation::Eq, 0));
    case VoteMode::Count: return compute(pool_, {Opcode::PopCount, wide}, ballot);
    default: return ballot;
  }
}

// `lanes` take part, each at its entry of `steps`; the mask also `named` lanes that have exited.
void Machine::complete_collective(LaneMask lanes, LaneMask named, StepsByLane steps) {
  const Step& first = steps[first_lane(lanes)];
  const Opcode opcode = first.operation.opcode;
  if (opcode == Opcode::WarpBarrier) {
    return ordering_.warp_barrier(block_->clocks, first_thread_, named & warp_->present,
                                  warp_->live);
  }
  ordering_.share_observations(block_->clocks, first_thread_, lanes);
  const auto for_each_step = [&](auto visit) {
    for (LaneMask left = lanes; left != 0;) {
      const Step& step = steps[first_lane(left)];
      LaneMask same = left;
      for (const int lane : EachLane(steps.is_one() ? 0 : left))
        same ^= LaneMask{&steps[lane] != &step} << lane;
      visit(step, same);
      left &= ~same;
    }
  };

  Gathered sent;
  const int size = opcode == Opcode::Shuffle ? 4
                   : opcode == Opcode::Vote  ? 1
                                             : size_of(first.operation.type);
  for_each_step([&](const Step& step, LaneMask same) {
    const Lanes values = read(step.sources[0], same);
    for (const int lane : EachLane(same)) {
      sent.set(lane, low_bytes_of(values[lane], size));
    }
    if (opcode == Opcode::Shuffle) {
      read_steering(step.sources[1], same, "a shuffle's source lane");
      read_steering(step.sources[2], same, "a shuffle's width");
    } else if (opcode == Opcode::MatchAny || opcode == Opcode::MatchAll) {
      read_steering(step.sources[0], same, "which lanes match");
    }
  });

  for (const int lane : EachLane(block_->clocks.threads.empty() ? 0 : sent.tracked)) {
    if ((pool_[sent.terms[lane]].traits & Term::OnSchedule) == 0) continue;
    ordering_.share_acquired(block_->clocks, first_thread_, lanes);
    break;
  }

  Gathered result;
  Gathered flag;
  const auto give_all = [&](Gathered& to, Value value) {
    for (const int lane : EachLane(lanes)) to.set(lane, value);
  };
  if (opcode == Opcode::Shuffle) {
    shuffle(lanes, steps, sent, result, flag);
  } else if (opcode == Opcode::Vote) {
    give_all(result, vote(first.instruction->vote, lanes, sent));
  } else if (opcode == Opcode::Redux) {
    new_exchange(lanes, sent);
    Value total{sent.bits[first_lane(lanes)], sent.terms[first_lane(lanes)]};
    for (const int lane : EachLane(lanes & (lanes - 1))) {
      total = compute(pool_, {opcode_of(first.instruction->combine), first.operation.type}, total,
                      {sent.bits[lane], sent.terms[lane]});
    }
    give_all(result, total);
  } else {
    for (const int lane : EachLane(lanes)) {
      const LaneMask equal = lanes_equal_to(sent.bits.data(), sent.bits[lane], width_) & lanes;
      result.set(lane, {opcode == Opcode::MatchAny || equal == lanes ? equal : 0});
      flag.set(lane, {equal == lanes});
    }
  }
  for_each_step([&](const Step& step, LaneMask same) {
    write(step.results[0], same, result);
    write(step.results[1], same, flag);
  });
}

// Reports what is wrong with the lanes' masks. Returns those lanes, if any, for which it is.
LaneMask Machine::check_masks(const Step& step, LaneMask lanes) {
  const Bits* masks = lanes_of(step.sources[kMaskSource]).bits;
  const auto mask_of_lane = [&](int lane) { return masks[lane] & low_bits(width_); };
  LaneMask outside = 0;
  for (const int lane : EachLane(lanes)) outside |= ~masks[lane] & lane_bit(lane);
  if (outside != 0) {
    const int lane = first_lane(outside);
    Finding finding = narrator_.finding(
        FindingKind::Mask, "outside-own-mask", site_, thread_of(lane),
        fmt::format("passes mask {:#010x}, which leaves out its own lane {}", mask_of_lane(lane),
                    lane),
        fmt::format(
            "In warp {}, that holds for {}. It is undefined, and can be an illegal instruction.",
            warp_->index, format_lanes(outside)));
    mark_lanes(finding, Mark::Kind::Offending, first_thread_, outside & (outside - 1));
    report(std::move(finding));
    return outside;
  }
  for (const int lane : EachLane(lanes)) {
    for (const int other : EachLane(masks[lane] & lanes)) {
      if (mask_of_lane(other) == mask_of_lane(lane)) continue;
      halt(narrator_.finding(
          FindingKind::Mask, "overlapping-masks", site_, thread_of(lane),
          fmt::format("passes mask {:#010x}", mask_of_lane(lane)),
          fmt::format(
              "That names lane {}, which passes {:#010x}; lanes that meet must agree on the mask.",
              other, mask_of_lane(other))));
    }
  }
  return 0;
}

void Machine::reach_collective(const Step& step, Path& path, LaneMask lanes) {
  if (step.operation.opcode == Opcode::ActiveMask) {
    if ((path.met_by_chance || lanes != warp_->live) && !lockstep_ && !run_.steered_by_schedule)
      run_.steered_by_schedule = site_;
    Gathered result;
    result.bits.fill(lanes);
    return write(step.results[0], lanes, result);
  }
  const StepsByLane steps{&step};
  if (!step.sources[kMaskSource].present()) return complete_collective(lanes, lanes, steps);

  const Bits* masks = read_steering(step.sources[kMaskSource], lanes, "a member mask");
  for (LaneMask left = lanes; left != 0;) {
    const LaneMask mask = masks[first_lane(left)] & low_bits(width_);
    const LaneMask group = lanes_equal_to(masks, masks[first_lane(left)], width_) & left;
    // Hardware that does not trap on a bad mask just runs the lanes that are there.
    if (group != (mask & lanes) && check_masks(step, lanes) != 0)
      return complete_collective(left, left, steps);
    left &= ~group;
    if ((mask & warp_->live) == group) {
      complete_collective(group, mask, steps);
      if (group == path.lanes) path.met_by_chance = false;
    } else {
      park({group, path.pc - 1, Path::State::AtCollective});
      path.lanes &= ~group;
    }
  }
}

// Completes a collective whose lanes arrived at different times.
bool Machine::resume_collectives() {
  std::array<const Step*, kMaxWave> steps;
  std::array<LaneMask, kMaxWave> masks;
  LaneMask waiting = 0;
  for (const Path& path : warp_->paths) {
    if (path.state != Path::State::AtCollective) continue;
    waiting |= path.lanes;
    for (const int lane : EachLane(path.lanes)) {
      steps[lane] = &decoded_.steps[path.pc];
      masks[lane] = lanes_of(steps[lane]->sources[kMaskSource]).bits[lane] & low_bits(width_);
    }
  }
  bool resumed = false;
  for (LaneMask left = waiting; left != 0;) {
    const int leader = first_lane(left);
    const LaneMask members = masks[leader] & warp_->live;
    LaneMask agreeing = 0;
    for (const int lane : EachLane(members & left)) {
      agreeing |=
          LaneMask{masks[lane] == masks[leader] && same_collective(*steps[lane], *steps[leader])}
          << lane;
    }
    left &= ~agreeing;
    if (agreeing != members) continue;
    set_pc(static_cast<int>(steps[leader] - decoded_.steps.data()));
    complete_collective(members, masks[leader], {nullptr, steps.data()});
    resumed = true;
    for (std::size_t i = 0, count = warp_->paths.size(); i < count; ++i) {
      const Path path = warp_->paths[i];
      if (path.state != Path::State::AtCollective || (path.lanes & members) == 0) continue;
      if ((members & ~path.lanes) != 0 && steps[leader]->operation.opcode != Opcode::WarpBarrier) {
        note(SplitCollective, [&] {
          return fmt::format(
              "Lanes meet at {} from different instructions. PTX allows that from sm_70; the CUDA "
              "guide asks for one.",
              narrator_.place(site_));
        });
      }
      warp_->paths[i].lanes &= ~members;
      park({path.lanes & members, path.pc + 1});
    }
  }
  if (resumed) std::erase_if(warp_->paths, [](const Path& path) { return path.lanes == 0; });
  return resumed;
}

void Machine::execute_lane_move(const Step& step, LaneMask lanes) {
  const Lanes values = read(step.sources[0], lanes);
  const Lanes old = read(step.sources[1], lanes);
  std::array<const Bits*, 3> controls{};
  for (int i = 0; i < 3; ++i)
    controls[i] = read_steering(step.sources[2 + i], lanes, "a source lane");
  Gathered sent;
  for (const int lane : EachLane(lanes)) sent.set(lane, low_bytes_of(values[lane], 4));
  Exchange* exchange = new_exchange(lanes, sent);
  ordering_.share_observations(block_->clocks, first_thread_, lanes);

  Gathered result;
  for (const int lane : EachLane(lanes)) {
    const auto [kind, source] =
        amd_lane_source(workload_.target, step.operation, lane, lanes,
                        {controls[0][lane], controls[1][lane], controls[2][lane]});
    if (exchange)
      exchange->from[lane] =
          static_cast<std::int8_t>(kind == LaneSource::Kind::Lane ? source : lane);
    switch (kind) {
      case LaneSource::Kind::Lane:
        result.set(lane, has_lane(lanes, source)
                             ? Value{sent.bits[source], sent.terms[source]}
                             : absent_lane(PoisonOrigin::Cause::Lane, lane, source));
        break;
      case LaneSource::Kind::Old:
        result.set(lane, step.sources[1].present()
                             ? low_bytes_of(old[lane], 4)
                             : absent_lane(PoisonOrigin::Cause::Explicit, lane, lane));
        break;
      case LaneSource::Kind::Zero: result.set(lane, {}); break;
      case LaneSource::Kind::Disputed:
        result.set(lane, absent_lane(PoisonOrigin::Cause::Disputed, lane, lane));
        break;
    }
  }
  write(step.results[0], lanes, result);
}

}  // namespace redfuzz::sim
