// Running one workload on many inputs.
#pragma once

#include <algorithm>

#include "ir/workload.hpp"

namespace redfuzz {

// They outlive a run, so the next needs the code loaded afresh.
inline bool has_global_variables(const Workload& workload) {
  for (const Program& program : workload.programs) {
    for (const Variable& variable : program.variables) {
      if (variable.space == Space::Global) return true;
    }
  }
  return false;
}

// Whether taller grids can run many inputs side by side.
inline bool runs_instances_at_once(const Workload& workload) {
  const auto is_stride = [](const Argument& argument) {
    return argument.kind == Argument::Kind::InstanceStride;
  };
  for (const Launch& launch : workload.launches) {
    if (std::none_of(launch.arguments.begin(), launch.arguments.end(), is_stride)) return false;
  }
  return !has_global_variables(workload);
}

}  // namespace redfuzz
