// A program that shows a failure with nothing but the vendor's compiler.
#pragma once

#include <string>
#include <vector>

#include "ir/workload.hpp"

namespace redfuzz {

// What one element of an output may hold. An integer must equal `low`. A float must lie between
// `low` and `high`, or be NaN if `low` is.
struct Allowed {
  int buffer = 0;
  std::int64_t element = 0;  // row-major
  Bits low = 0, high = 0;
};

struct Reproducer {
  std::string comment;
  const Workload& workload;
  // CUDA or HIP is compiled with the program. PTX is embedded, and loaded when it runs.
  Source code;
  Memory input;
  std::vector<Allowed> allowed;
  bool must_trap = false;
};

// A .cu file for nvcc, or for an AMD target a .hip file for hipcc. The program exits 1 when the
// kernel is wrong, 0 when it is right, and 3 when it could not run.
std::string format_standalone(const Reproducer& reproducer);

}  // namespace redfuzz
