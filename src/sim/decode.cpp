#include "sim/decode.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace redfuzz::sim {
namespace {

bool may_wait(Opcode opcode) {
  return (opcode >= Opcode::Barrier && opcode <= Opcode::MatchAll) || is_amd_lane_move(opcode);
}

bool talks_across_warps(const Instruction& instruction) {
  const Opcode opcode = instruction.operation.opcode;
  return opcode == Opcode::Atomic ||
         ((opcode == Opcode::Load || opcode == Opcode::Store) && instruction.order != Order::Weak &&
          instruction.space != Space::Shared);
}

// Numbers the stretches of code that lanes enter at the top and leave at the bottom, together.
std::vector<int> stretches_of(const Program& program) {
  std::vector<int> stretch(program.code.size() + 1);
  for (std::size_t pc = 0; pc < program.code.size(); ++pc) {
    const Instruction& instruction = program.code[pc];
    if (instruction.operation.opcode == Opcode::Branch) {
      stretch[instruction.target] = stretch[pc + 1] = 1;
    } else if (may_wait(instruction.operation.opcode)) {
      stretch[pc] = stretch[pc + 1] = 1;
    } else if (talks_across_warps(instruction)) {
      stretch[pc] = 1;
    }
  }
  for (std::size_t pc = 1; pc < stretch.size(); ++pc) stretch[pc] += stretch[pc - 1];
  return stretch;
}

template <class Visit>
void for_each_read(const Instruction& instruction, Visit visit) {
  if (instruction.guard != kNoRegister) visit(instruction.guard);
  for (const Operand& source : instruction.sources) {
    if (source.kind == Operand::Kind::InRegister) visit(static_cast<Register>(source.value));
  }
}

class Decoder {
 public:
  Decoder(const Program& program, const std::vector<BoundVariable>& variables)
      : program_(program), variables_(variables), uses_(program.registers.size()) {}

  Decoded decode() && {
    find_temporaries();
    decoded_.constants = {0};
    decoded_.steps.reserve(program_.code.size() + 1);
    for (const Instruction& instruction : program_.code) add_step(instruction);
    static constexpr Instruction kEnd{.operation = {Opcode::Exit}};
    add_step(kEnd);
    for (const int pc : speculable_) find_keeper(pc);
    return std::move(decoded_);
  }

 private:
  struct Use {
    int stretch = -1;
    int last = 0;
    bool temporary = false;
    bool released = false;
    Slot slot;
  };

  void find_temporaries() {
    const std::vector<int> stretch = stretches_of(program_);
    for (int pc = 0; pc < std::ssize(program_.code); ++pc) {
      const Instruction& instruction = program_.code[pc];
      const auto note = [&](Register number, bool defines) {
        Use& use = uses_[number];
        use.temporary = use.stretch < 0 ? defines : use.temporary && use.stretch == stretch[pc];
        use.stretch = stretch[pc];
        use.last = pc;
      };
      for_each_read(instruction, [&](Register number) { note(number, false); });
      for (const Register result : instruction.results) {
        if (result != kNoRegister) note(result, instruction.guard == kNoRegister);
      }
    }
  }

  Slot constant(Bits value) {
    const auto [entry, fresh] = constant_slots_.try_emplace(value, decoded_.constants.size());
    if (fresh) decoded_.constants.push_back(value);
    return {Slot::Constants, entry->second};
  }

  Slot slot_of(Register number) {
    if (number == kNoRegister) return {};
    Use& use = uses_[number];
    if (use.slot.present()) return use.slot;
    if (!use.temporary) return use.slot = {Slot::Registers, decoded_.registers++};
    if (free_.empty()) return use.slot = {Slot::Temporaries, decoded_.temporaries++};
    use.slot = free_.back();
    free_.pop_back();
    return use.slot;
  }

  Slot slot_of(const Operand& operand) {
    switch (operand.kind) {
      case Operand::Kind::InRegister: return slot_of(static_cast<Register>(operand.value));
      case Operand::Kind::Immediate: return constant(operand.value);
      case Operand::Kind::Address: return constant(variables_[operand.value].address);
      default: return {};
    }
  }

  // Makes the load of a parameter a move of its value.
  void fold_parameter(const Instruction& load, Step& step) {
    if (load.sources[0].kind != Operand::Kind::Address || load.elements != 1) return;
    const Bytes* value = variables_[load.sources[0].value].parameter;
    const int size = size_of(load.operation.type);
    if (!value || load.offset < 0 || load.offset + size > std::ssize(*value)) return;
    step.operation = {Opcode::Move, unsigned_of_size(size)};
    step.sources[0] =
        constant(load_element(std::span(*value).subspan(load.offset), load.operation.type, 0));
  }

  // Follows a load's value through the pure steps after it, which is how LLVM leaves a short `if`.
  void find_keeper(int load) {
    constexpr int kLongestSpeculation = 16;
    std::vector<Register> holders;
    int last_use = load;
    const auto hold = [&](const Instruction& instruction) {
      for (const Register result : instruction.results) {
        if (result == kNoRegister) continue;
        holders.push_back(result);
        last_use = std::max(
            last_use, uses_[result].temporary ? uses_[result].last : load + kLongestSpeculation);
      }
    };
    const auto holds = [&](const Operand& operand) {
      return operand.kind == Operand::Kind::InRegister &&
             std::ranges::count(holders, static_cast<Register>(operand.value)) > 0;
    };
    int keeper = 0;
    std::array<bool, 2> kept_if{};
    hold(program_.code[load]);
    for (int pc = load + 1; pc <= last_use; ++pc) {
      if (last_use >= load + kLongestSpeculation) return;
      const Instruction& user = program_.code[pc];
      if (std::ranges::count(holders, user.guard) > 0) return;
      if (std::ranges::none_of(user.sources, holds)) continue;
      if (!is_pure(user.operation.opcode) || user.guard != kNoRegister) return;
      const auto& [a, b, condition, d, e] = user.sources;
      if (user.operation.opcode != Opcode::Select) {
        hold(user);
        continue;
      }
      if (keeper == 0) keeper = pc;
      if (condition != program_.code[keeper].sources[2]) return;
      kept_if[true] |= holds(a);
      kept_if[false] |= holds(b);
    }
    if (keeper == 0) return;
    decoded_.steps[load].kept_by = keeper;
    decoded_.steps[load].kept_if = kept_if;
    decoded_.steps[keeper].judges_loads = true;
  }

  void add_step(const Instruction& instruction) {
    const int pc = static_cast<int>(decoded_.steps.size());
    Step step{.operation = instruction.operation,
              .guard = slot_of(instruction.guard),
              .instruction = &instruction};
    step.may_give_way = talks_across_warps(instruction);
    for (int i = 0; i < 5; ++i) step.sources[i] = slot_of(instruction.sources[i]);
    for (int i = 0; i < 4; ++i) step.results[i] = slot_of(instruction.results[i]);
    if (step.operation.opcode == Opcode::Load) fold_parameter(instruction, step);
    if (step.operation.opcode == Opcode::Load && instruction.order == Order::Weak &&
        instruction.guard == kNoRegister && step.results[0].bank == Slot::Temporaries) {
      speculable_.push_back(pc);
    }
    if (is_pure(step.operation.opcode)) {
      step.function = lane_function(step.operation);
      step.sizes = source_sizes(step.operation);
      for (int i = 0; i < 4; ++i) {
        if (step.sizes[i] == 0) step.sources[i] = {};
      }
      step.overwrites_source = std::ranges::count(step.sources, step.results[0]) > 0;
    }
    decoded_.steps.push_back(step);

    const auto release = [&](Register number) {
      if (number == kNoRegister || !uses_[number].temporary || uses_[number].last != pc) return;
      if (std::exchange(uses_[number].released, true)) return;
      free_.push_back(uses_[number].slot);
    };
    for_each_read(instruction, release);
    for (const Register result : instruction.results) release(result);
  }

  const Program& program_;
  const std::vector<BoundVariable>& variables_;
  std::vector<Use> uses_;
  std::vector<Slot> free_;
  std::vector<int> speculable_;
  std::unordered_map<Bits, std::uint32_t> constant_slots_;
  Decoded decoded_;
};

}  // namespace

Decoded decode(const Program& program, const std::vector<BoundVariable>& variables) {
  return Decoder(program, variables).decode();
}

// Post-dominators, by Cooper, Harvey and Kennedy's iteration on the reversed graph.
std::vector<int> meeting_points(const Decoded& decoded) {
  const int end = static_cast<int>(decoded.steps.size()) - 1;
  std::vector<std::vector<int>> successors(end + 1);
  std::vector<std::vector<int>> predecessors(end + 1);
  for (int pc = 0; pc < end; ++pc) {
    const Step& step = decoded.steps[pc];
    const Opcode opcode = step.operation.opcode;
    const bool jumps = opcode == Opcode::Branch || opcode == Opcode::Exit || opcode == Opcode::Trap;
    if (jumps) successors[pc].push_back(opcode == Opcode::Branch ? step.instruction->target : end);
    if (!jumps || step.guard.present()) successors[pc].push_back(pc + 1);
    for (const int next : successors[pc]) predecessors[next].push_back(pc);
  }

  std::vector<int> post_order;
  std::vector<int> rank(end + 1, -1);
  std::vector<bool> seen(end + 1);
  for (std::vector<int> stack{end}; !stack.empty();) {
    std::vector<int>& waiting = predecessors[stack.back()];
    while (!waiting.empty() && seen[waiting.back()]) waiting.pop_back();
    if (waiting.empty()) {
      rank[stack.back()] = static_cast<int>(post_order.size());
      post_order.push_back(stack.back());
      stack.pop_back();
    } else {
      seen[waiting.back()] = true;
      stack.push_back(waiting.back());
    }
  }

  std::vector<int> meets(end + 1, -1);
  meets[end] = end;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto pc = post_order.rbegin() + 1; pc != post_order.rend(); ++pc) {
      int common = -1;
      for (int next : successors[*pc]) {
        if (meets[next] < 0) continue;
        while (common >= 0 && common != next) {
          int& lower = rank[common] < rank[next] ? common : next;
          lower = meets[lower];
        }
        common = next;
      }
      changed |= std::exchange(meets[*pc], common) != common;
    }
  }
  std::ranges::replace(meets, -1, end);
  return meets;
}

}  // namespace redfuzz::sim
