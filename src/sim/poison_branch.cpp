// Compilers branch on undefined values in lanes whose results are dropped. Such a lane runs both
// sides up to where they meet; whatever either assigns becomes poison, and any effect beyond the
// thread is a finding.
#include <algorithm>
#include <utility>

#include "model/error.hpp"
#include "sim/machine.hpp"

namespace redfuzz::sim {

struct Machine::Assignments {
  struct Overwritten {
    Slot slot;
    LaneMask lanes;
    Gathered before;
    LaneMask unwritten;
  };
  struct Stored {
    Place place;
    int size;
    int lane;
    Value before;
  };

  std::array<TermId, kMaxWave> cause{};
  std::vector<Overwritten> registers;
  std::vector<Stored> locals;
  std::vector<int> open_branches;
};

void Machine::explore(int pc, int end, LaneMask lanes, int branch, Assignments& assigned) {
  const int program_end = static_cast<int>(decoded_.steps.size()) - 1;
  while (pc != end && pc != program_end && lanes != 0) {
    const Step& step = decoded_.steps[pc];
    const Opcode opcode = step.operation.opcode;
    const int first = first_lane(lanes);
    if (std::ranges::count(assigned.open_branches, pc) > 0 || ++block_->steps > work_limit_) {
      set_pc(branch);
      halt_on_poison(assigned.cause[first], first, "when a loop ends");
    }
    set_pc(pc++);
    const Guard guard = guard_of(step, lanes);
    // A nested condition that data decides could go either way, too.
    const LaneMask maybe = guard.on | guard.poison | guard.symbolic;
    if (maybe == 0) continue;

    if (opcode == Opcode::Branch || opcode == Opcode::Exit) {
      const int target = opcode == Opcode::Exit ? program_end : step.instruction->target;
      const LaneMask open = guard.poison | guard.symbolic;
      if (open == 0 && guard.on == lanes) {
        pc = target;
        continue;
      }
      const int meeting = meeting_points_[pc - 1];
      if (open != 0) assigned.open_branches.push_back(pc - 1);
      explore(target, meeting, maybe, branch, assigned);
      explore(pc, meeting, (lanes & ~guard.on) | open, branch, assigned);
      if (open != 0) assigned.open_branches.pop_back();
      pc = meeting;
      continue;
    }
    if (opcode > Opcode::Exit) {
      halt_on_poison(
          assigned.cause[first_lane(maybe)], first_lane(maybe),
          opcode == Opcode::Trap ? "an assertion" : "whether it joins a barrier or collective");
    }
    for (const int lane : EachLane(maybe)) {
      const int size = size_of(step.operation.type);
      for (const Place place : local_targets(step, lane, assigned.cause[lane])) {
        assigned.locals.push_back({place, size, lane, load_at(place, size, lane)});
      }
    }
    for (const Slot result : step.results) {
      if (result.bank != Slot::Registers) continue;
      const Lanes old = lanes_of(result);
      auto& saved = assigned.registers.emplace_back(result, maybe);
      saved.unwritten = old.shadow->unwritten & maybe;
      for (const int lane : EachLane(maybe & ~saved.unwritten)) saved.before.set(lane, old[lane]);
    }
    if (opcode != Opcode::Fence) execute_guarded(step, guard);
  }
}

int Machine::run_both_sides(int pc, LaneMask lanes) {
  if (meeting_points_.empty()) meeting_points_ = meeting_points(decoded_);
  const Step& step = decoded_.steps[pc];
  const int meeting = meeting_points_[pc];
  Assignments assigned{.open_branches = {pc}};
  for (const int lane : EachLane(lanes)) assigned.cause[lane] = lanes_of(step.guard).terms[lane];

  if (step.operation.opcode == Opcode::Branch) {
    explore(step.instruction->target, meeting, lanes, pc, assigned);
  }
  // The other side must start from the same state.
  for (auto saved = assigned.registers.rbegin(); saved != assigned.registers.rend(); ++saved) {
    write(saved->slot, saved->lanes & ~saved->unwritten, saved->before);
  }
  for (auto saved = assigned.locals.rbegin(); saved != assigned.locals.rend(); ++saved) {
    saved->place.allocation->write(saved->place.offset, saved->size, saved->before);
  }
  explore(pc + 1, meeting, lanes, pc, assigned);

  set_pc(pc);
  for (const auto& saved : assigned.registers) {
    // The bits stay, so that a pointer to one of two locals still says which memory it is in.
    Gathered undefined;
    for (const int lane : EachLane(saved.lanes)) {
      undefined.set(
          lane, {lanes_of(saved.slot).bits[lane], pool_.spread_poison(assigned.cause[lane], 8)});
    }
    write(saved.slot, saved.lanes, undefined);
  }
  for (const auto& [place, size, lane, before] : assigned.locals) {
    place.allocation->write(
        place.offset, size,
        {load_at(place, size, lane).bits, pool_.spread_poison(assigned.cause[lane], size)});
  }
  return meeting;
}

}  // namespace redfuzz::sim
