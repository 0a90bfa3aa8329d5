#pragma once

#include <optional>
#include <vector>

#include "ir/program.hpp"
#include "model/contract.hpp"
#include "model/launch.hpp"

namespace redfuzz {

// What a subject makes of a case, and an executor runs.
struct Workload {
  Target target = Target::Sm90;
  Contract contract;
  std::vector<Launch> launches;   // run one after another
  std::vector<Program> programs;  // one a launch
  // What a device runs, where that is not the programs printed as PTX: the PTX that they were read
  // from, or for AMD the HIP or LLVM IR. Program::name is the kernel's symbol in it.
  std::optional<Source> device_code;
  // False for planted faults and foreign code, which the simulator screens before any launch.
  bool trusted = false;
};

}  // namespace redfuzz
