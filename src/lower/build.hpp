// From a plan to structured kernels, and from those to what an executor runs.
#pragma once

#include <vector>

#include "ir/kernel.hpp"
#include "ir/workload.hpp"
#include "lower/plan.hpp"

namespace redfuzz {

struct Lowered {
  Contract contract;
  std::vector<Kernel> kernels;  // one a launch
};

// Adds scratch to `contract`, which is contract_of() the reduction. Every name in the kernels is
// still there for an edit to use, until seal().
Lowered build_kernels(const Plan& plan, Contract contract);

// Prunes and verifies the kernels.
void seal(Lowered& lowered);

// Not trusted.
Workload flatten_all(Lowered lowered);

}  // namespace redfuzz
