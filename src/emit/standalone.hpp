// A program that shows a failure with nothing but the vendor's compiler.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ir/workload.hpp"

namespace redfuzz {

struct Reproducer {
  const Workload& workload;
  std::string comment;

  // One of these two: CUDA or HIP that is compiled with the program, or else PTX or an AMD code
  // object that it loads. Program::name is each kernel's name in it.
  std::string source;
  std::string image;

  // Where each buffer lies in one allocation of `bytes`; the rest of that is guard bytes.
  std::vector<std::size_t> offsets;
  std::size_t bytes = 0;

  Memory input;
  // For each expectation, the least and greatest value that each output element may hold.
  std::vector<std::vector<std::pair<Bits, Bits>>> allowed;
  bool must_trap = false;
};

// The statement that kernels in Reproducer::source should start with.
std::string_view standalone_opening(Target target);

// A .cu file for nvcc, or for an AMD target a .hip file for hipcc. The program exits 1 when the
// kernel is wrong, 0 when it is right, and 3 when it could not run.
std::string format_standalone(const Reproducer& reproducer);

}  // namespace redfuzz
