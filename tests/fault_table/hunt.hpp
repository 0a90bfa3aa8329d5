// One cold start against one planted fault: fuzz until it shows, then shrink it.
#pragma once

#include <cstdint>
#include <optional>

#include "faults/faults.hpp"
#include "generators/cases.hpp"
#include "judge/judge.hpp"
#include "shrink/shrink.hpp"

namespace redfuzz::fault_table {

// The cases of `redfuzz fuzz` for one choice of --target.
struct Ground {
  explicit Ground(std::optional<Target> target);

  CaseSpace space;
  CaseGenerator generator;
};

struct Hunt {
  std::optional<int> cases;  // until the first finding, which counts
  FindingKind kind = FindingKind::WrongValue;
  int unchecked = 0;  // cases before it, such as those that the simulator kept from the GPU
  std::optional<Shrunk> shrunk;
};

Hunt hunt(const Fault& fault, const Ground& ground, std::uint64_t seed, int most_cases,
          bool shrinks, Judge& judge);

// What `sweep` is given to try other blocks for this reduction.
FieldValues sweep_options(const Reduction& reduction);
// The fewest threads with which `sweep` fails, if that is under `limit`; otherwise `limit`.
int least_failing_threads(const Fault& fault, const FieldValues& options, int limit, Judge& judge);

}  // namespace redfuzz::fault_table
