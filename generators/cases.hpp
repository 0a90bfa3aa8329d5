// Random cases, and the cases of a sweep. Neither knows of faults: the caller sets Case::subject
// and Case::fault.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "generators/space.hpp"
#include "model/case.hpp"

namespace redfuzz {

class CaseGenerator {
 public:
  // Throws UserError if the space holds no case, with the reason.
  explicit CaseGenerator(CaseSpace space);
  ~CaseGenerator();

  // Depends only on the seed, the number and the space. Thread-safe.
  Case at(std::uint64_t seed, std::uint64_t number) const;

 private:
  class Plan;
  std::unique_ptr<const Plan> plan_;
};

constexpr int kBlockShapes = 25670;

// Every legal block, from the fewest threads up.
Dim3 block_shape(int index);

// The case with block_shape(index), the space's pins, and defaults for the rest; nothing where the
// space does not hold it. Thread-safe.
std::optional<Case> swept_case(const CaseSpace& space, std::uint64_t seed, int index);

}  // namespace redfuzz
