#include <algorithm>
#include <numeric>

#include "sim/addresses.hpp"
#include "sim/machine.hpp"

namespace redfuzz::sim {

void Machine::poison_unwritten(Lanes target, LaneMask lanes) {
  for (const int lane : EachLane(target.shadow->unwritten & lanes)) {
    target.bits[lane] = kJunkByte * Bits{0x0101010101010101};
    target.terms[lane] = pool_.poison({PoisonOrigin::Cause::Register, thread_of(lane)}, 8);
  }
  target.shadow->unwritten &= ~lanes;
}

void Machine::write(Slot slot, LaneMask lanes, const Gathered& values) {
  if (!slot.present()) return;
  const Lanes target = lanes_of(slot);
  copy_lanes(target.bits, values.bits.data(), lanes);
  for (const int lane : EachLane(values.tracked & lanes)) target.terms[lane] = values.terms[lane];
  target.shadow->tracked = (target.shadow->tracked & ~lanes) | (values.tracked & lanes);
  target.shadow->unwritten &= ~lanes;
  if (options_.observer) observe(slot, lanes);
}

void Machine::observe(Slot slot, LaneMask lanes) {
  const Lanes values = lanes_of(slot);
  TraceEvent event{site_, block_->number, warp_->index, lanes, values.bits, {}, &pool_.all()};
  for (const int lane : EachLane(lanes)) event.terms[lane] = values.term(lane);
  options_.observer(event);
}

void Machine::poison_results(const Step& step, LaneMask lanes, const Lanes& cause) {
  Gathered undefined;
  for (const int lane : EachLane(lanes)) {
    undefined.set(lane, {kJunkByte, pool_.spread_poison(cause.terms[lane], 8)});
  }
  for (const Slot result : step.results) write(result, lanes, undefined);
}

void Machine::note_steering(TermId term) {
  const std::uint8_t traits = pool_[term].traits;
  if (traits & Term::OnInput && !run_.steered_by_input) run_.steered_by_input = site_;
  if (traits & Term::OnSchedule && !run_.steered_by_schedule) run_.steered_by_schedule = site_;
}

const Bits* Machine::read_steering(Slot slot, LaneMask lanes, const char* role) {
  const Lanes source = read(slot, lanes);
  for (const int lane : EachLane(source.shadow->tracked & lanes)) {
    const TermId term = source.terms[lane];
    if (pool_[term].poison) halt_on_poison(term, lane, role);
    note_steering(term);
    data_steers_unsafely_ |= (pool_[term].traits & Term::OnInput) != 0;
  }
  return source.bits;
}

Machine::Guard Machine::guard_of(const Step& step, LaneMask lanes) {
  if (!step.guard.present()) return {lanes};
  const Lanes predicate = read(step.guard, lanes);
  Guard guard{.symbolic = predicate.shadow->tracked & lanes};
  for (const int lane : EachLane(guard.symbolic)) {
    if (pool_[predicate.terms[lane]].poison) guard.poison |= lane_bit(lane);
  }
  guard.symbolic &= ~guard.poison;
  const LaneMask off = lanes_equal_to(predicate.bits, 0, width_);
  guard.on = (step.instruction->guard_negated ? off : ~off) & lanes & ~guard.poison;
  return guard;
}

void Machine::execute_pure(const Step& step, LaneMask lanes) {
  if (!step.results[0].present()) return;
  const std::array sources{read(step.sources[0], lanes), read(step.sources[1], lanes),
                           read(step.sources[2], lanes), read(step.sources[3], lanes)};
  const Lanes target = lanes_of(step.results[0]);
  // The other lanes' old bits can go if they are dead, never written, or a temporary's.
  const bool in_place = !step.overwrites_source &&
                        ((warp_->live & ~lanes & ~target.shadow->unwritten) == 0 ||
                         (step.results[0].bank == Slot::Temporaries && !step.guard.present()));
  std::array<Bits, kMaxWave> result;
  const int first = first_lane(lanes) / kLaneGroup * kLaneGroup;
  const int end = (last_lane(lanes) / kLaneGroup + 1) * kLaneGroup;
  step.function(step.operation, (in_place ? target.bits : result.data()) + first,
                sources[0].bits + first, sources[1].bits + first, sources[2].bits + first,
                sources[3].bits + first, end - first);

  LaneMask tracked = 0;
  for (const Lanes& source : sources) tracked |= source.shadow->tracked & lanes;
  if (tracked != 0)
    tracked = terms_of_lanes(pool_, step.operation, step.sizes, sources, tracked, target.terms);
  if (!in_place) copy_lanes(target.bits, result.data(), lanes);
  target.shadow->tracked = (target.shadow->tracked & ~lanes) | tracked;
  target.shadow->unwritten &= ~lanes;
  if (options_.observer) observe(step.results[0], lanes);
}

void Machine::execute_special(const Step& step, LaneMask lanes) {
  const auto special = step.instruction->special;
  const int axis = static_cast<int>(special) % 3;
  Gathered result;
  const auto fill = [&](Bits value) { result.bits.fill(value); };
  if (special <= Special::ThreadZ) {
    std::copy_n(&thread_indices_[axis][warp_->index * width_], width_, result.bits.begin());
  } else if (special <= Special::BlockDimZ) {
    fill(launch_->block[axis]);
  } else if (special <= Special::BlockZ) {
    fill(block_->index[axis]);
  } else if (special <= Special::GridDimZ) {
    fill(launch_->grid[axis]);
  } else if (special == Special::Lane) {
    std::iota(result.bits.begin(), result.bits.end(), 0);
  } else if (special == Special::Warp) {
    fill(warp_->index);
  } else if (special == Special::ClusterRank) {
    fill(block_->number % launch_->cluster);
  } else {
    fill(special == Special::ClusterSize ? launch_->cluster : launch_->shared_bytes);
  }
  write(step.results[0], lanes, result);
}

void Machine::execute_address_cast(const Step& step, LaneMask lanes) {
  const Space space = step.instruction->space;
  const Bits base = generic_base(space);
  const Lanes addresses = read(step.sources[0], lanes);
  const Lanes ranks = read(step.sources[1], lanes);
  const auto with = [&](Opcode opcode, Value a, Bits b) {
    return compute(pool_, {opcode, Type::U64}, a, {b});
  };
  Gathered result;
  for (const int lane : EachLane(lanes)) {
    Value address = addresses[lane];
    if (step.operation.opcode == Opcode::IsInSpace) {
      const Operation test{.opcode = Opcode::Compare,
                           .type = Type::U64,
                           .relation = base ? Relation::Eq : Relation::Gt};
      address = compute(pool_, test, with(Opcode::ShiftRight, address, 32),
                        {(base ? base : generic_base(Space::Local)) >> 32});
    } else if (step.operation.opcode == Opcode::MapShared) {
      const Value rank = with(Opcode::ShiftLeft,
                              with(Opcode::And, with(Opcode::Add, ranks[lane], 1), 15), kRankShift);
      address = compute(pool_, {Opcode::Or, Type::U64},
                        with(Opcode::And, address, ~(Bits{15} << kRankShift)), rank);
    } else if (base != 0) {
      address = with(Opcode::And, address, low_bits(32));
      if (step.operation.opcode == Opcode::ToGeneric) address = with(Opcode::Or, address, base);
    }
    result.set(lane, address);
  }
  write(step.results[0], lanes, result);
}

void Machine::execute(const Step& step, LaneMask lanes) {
  if (step.judges_loads) check_speculated_loads(step, lanes);
  if (step.function) return execute_pure(step, lanes);
  const Instruction& instruction = *step.instruction;
  switch (step.operation.opcode) {
    case Opcode::Special: return execute_special(step, lanes);
    case Opcode::Load: return execute_load(step, lanes);
    case Opcode::Store: return execute_store(step, lanes);
    case Opcode::Atomic: return execute_atomic(step, lanes);
    case Opcode::Fence:
      for (const int lane : EachLane(lanes)) {
        ordering_.fence(block_->clocks, thread_of(lane), instruction.order, instruction.scope);
      }
      return;
    case Opcode::Undefined: {
      Gathered result;
      for (const int lane : EachLane(lanes)) {
        result.set(lane,
                   {kJunkByte, pool_.poison({PoisonOrigin::Cause::Explicit, thread_of(lane)}, 8)});
      }
      return write(step.results[0], lanes, result);
    }
    default: return execute_address_cast(step, lanes);
  }
}

void Machine::execute_guarded(const Step& step, const Guard& guard) {
  if ((guard.symbolic | guard.poison) == 0) {
    if (guard.on != 0) execute(step, guard.on);
    return;
  }
  // Copied, since the step may write its own guard.
  Gathered predicate;
  for (const int lane : EachLane(guard.symbolic | guard.poison))
    predicate.set(lane, lanes_of(step.guard)[lane]);

  std::uint8_t traits = 0;
  for (const int lane : EachLane(guard.symbolic)) traits |= pool_[predicate.terms[lane]].traits;
  if (step.function && traits & Term::OnInput) {
    // Under a predicate on input data, the result is a choice between the new value and the old.
    Gathered old;
    const Lanes target = read(step.results[0], guard.symbolic);
    for (const int lane : EachLane(guard.symbolic)) old.set(lane, target[lane]);
    execute_pure(step, guard.on | guard.symbolic);
    const Operation select{Opcode::Select, unsigned_of_size(size_of(step.operation.result_type()))};
    Gathered chosen;
    for (const int lane : EachLane(guard.symbolic)) {
      std::array arms{target[lane], Value{old.bits[lane], old.terms[lane]}};
      if (step.instruction->guard_negated) std::swap(arms[0], arms[1]);
      chosen.set(lane, compute(pool_, select, arms[0], arms[1],
                               {predicate.bits[lane], predicate.terms[lane]}));
    }
    write(step.results[0], guard.symbolic, chosen);
  } else {
    for (const int lane : EachLane(guard.symbolic)) note_steering(predicate.terms[lane]);
    if (guard.on != 0) execute(step, guard.on);
  }

  for (const int lane : EachLane(guard.poison)) {
    const int size = size_of(step.operation.type);
    for (const Place place : local_targets(step, lane, predicate.terms[lane])) {
      place.allocation->write(place.offset, size,
                              {0, pool_.spread_poison(predicate.terms[lane], size)});
    }
  }
  if (guard.poison != 0) poison_results(step, guard.poison, {nullptr, predicate.terms.data()});
}

void Machine::execute_trap(const Step& step, const Guard& guard) {
  const Lanes predicate = lanes_of(step.guard);
  if (guard.poison != 0) {
    halt_on_poison(predicate.terms[first_lane(guard.poison)], first_lane(guard.poison),
                   "an assertion");
  }
  if (guard.on != 0) {
    halt(narrator_.finding(FindingKind::Trap, "assertion", site_, thread_of(first_lane(guard.on)),
                           "fails an assertion or traps"));
  }
  for (const int lane : EachLane(guard.symbolic)) {
    Value trips = predicate[lane];
    if (pool_[trips.term].traits & (Term::OnSchedule | Term::MayBePoison))
      note_steering(trips.term);
    if (step.instruction->guard_negated) trips = compute(pool_, {Opcode::Not, Type::Pred}, trips);
    run_.assertions.push_back(trips.term);
  }
}

}  // namespace redfuzz::sim
