#include "sim/decode.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace redfuzz::sim {
namespace {

bool may_wait(Opcode opcode) {
  return (opcode >= Opcode::Barrier && opcode <= Opcode::MatchAll) || is_amd_lane_move(opcode);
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
    return std::move(decoded_);
  }

 private:
  struct Use {
    int stretch = -1;
    int last = 0;
    bool temporary = false;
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

  void add_step(const Instruction& instruction) {
    const int pc = static_cast<int>(decoded_.steps.size());
    Step step{.operation = instruction.operation,
              .guard = slot_of(instruction.guard),
              .instruction = &instruction};
    for (int i = 0; i < 5; ++i) step.sources[i] = slot_of(instruction.sources[i]);
    for (int i = 0; i < 4; ++i) step.results[i] = slot_of(instruction.results[i]);
    if (step.operation.opcode == Opcode::Load) fold_parameter(instruction, step);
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
      uses_[number].last = -1;
      free_.push_back(uses_[number].slot);
    };
    for_each_read(instruction, release);
    for (const Register result : instruction.results) release(result);
  }

  const Program& program_;
  const std::vector<BoundVariable>& variables_;
  std::vector<Use> uses_;
  std::vector<Slot> free_;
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
