// Gives a run's outputs for other inputs by evaluating its terms, many inputs at a time. That is
// what the kernel computes as long as no input steers it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/alu.hpp"
#include "sim/simulate.hpp"

namespace redfuzz {

struct Replayed {
  Memory memory;  // as Run::memory
  bool traps = false;
  bool races = false;
};

class Replayer {
 public:
  static bool can_replay(const Run& run);

  // Both must outlive it.
  Replayer(const Contract& contract, const Run& run);

  std::vector<Replayed> replay(std::span<const Memory> inputs) const;

 private:
  // Computes one term into `slot`, from the slots of its operands.
  struct Entry {
    const Term* term;
    LaneFunction function;
    std::uint32_t slot;
    std::array<std::uint32_t, 4> operands;
  };

  const Contract& contract_;
  const Run& run_;
  std::vector<Entry> tape_;
  std::vector<std::uint32_t> slot_of_;  // by term; holds for the outputs and assertions
  std::uint32_t slots_ = 1;
};

}  // namespace redfuzz
