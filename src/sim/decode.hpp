// Turns a program, once a launch, into steps whose operands are plain offsets into lane arrays.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/program.hpp"
#include "sim/alu.hpp"
#include "sim/symbolic.hpp"

namespace redfuzz::sim {

struct Slot {
  enum Bank : std::uint8_t {
    Constants,
    // Registers that live within one stretch of code in which no lane can wait or part. All warps
    // share them, and idle lanes may be overwritten.
    Temporaries,
    Registers,
  };

  Bank bank = Constants;
  std::uint32_t index = 0;  // constant 0 is zero, and stands for an absent operand

  bool present() const { return bank != Constants || index != 0; }
  bool operator==(const Slot&) const = default;
};

struct Step {
  Operation operation;
  SourceSizes sizes{};
  bool overwrites_source = false;
  bool may_give_way = false;  // a warp can be made to wait before it
  bool judges_loads = false;  // a Select that some load's `kept_by` names
  // For a Load whose value ends in Selects on one condition: the first of those steps, and the
  // values of the condition for which they take it.
  std::array<bool, 2> kept_if{};
  int kept_by = 0;
  LaneFunction function = nullptr;
  Slot guard;
  std::array<Slot, 5> sources;
  std::array<Slot, 4> results;
  const Instruction* instruction = nullptr;
};

struct Decoded {
  std::vector<Step> steps;  // one an instruction, then an Exit
  std::vector<Bits> constants;
  std::uint32_t temporaries = 0;
  std::uint32_t registers = 0;
};

// One a variable of the program.
struct BoundVariable {
  Bits address = 0;
  const Bytes* parameter = nullptr;  // its value, if it is a kernel parameter
};

Decoded decode(const Program& program, const std::vector<BoundVariable>& variables);

// For each step, the first one that every way from it to the end passes through.
std::vector<int> meeting_points(const Decoded& decoded);

}  // namespace redfuzz::sim
