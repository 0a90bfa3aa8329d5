// Words for a finding of wrong values, whose mismatches are already filled in.
#pragma once

#include "ir/workload.hpp"
#include "oracles/proof.hpp"
#include "oracles/reference.hpp"
#include "sim/simulate.hpp"

namespace redfuzz {

// From the run that gave them.
void explain_wrong_value(Finding& finding, const Workload& workload, const Reference& reference,
                         const Run& run, const Memory& input);

// From the doubt whose witness gave them.
void explain_by_doubt(Finding& finding, const Workload& workload, const Doubt& doubt);

}  // namespace redfuzz
