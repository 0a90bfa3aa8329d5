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

  // How many inputs to pass at once.
  std::size_t batch_size() const;
  std::vector<Replayed> replay(std::span<const Memory> inputs) const;

 private:
  const Contract& contract_;
  const Run& run_;
  std::vector<std::uint32_t> slot_of_;  // by term; 0 for one that nothing needs
  std::uint32_t slots_ = 1;
};

}  // namespace redfuzz
