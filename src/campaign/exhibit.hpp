#pragma once

#include <string>

#include "ir/workload.hpp"
#include "model/case.hpp"
#include "report/html.hpp"

namespace redfuzz {

// Throws UserError, or CannotCheck where the subject gives no kernel.
Workload workload_of_case(const Case& built);

// One a line, so that line N is what a finding calls instruction N.
std::string instructions_of(const Program& program);

// The lanes' data step by step, on the case's input.
std::string trace_of(const Case& traced);

// Builds the finding's stored case again. Where that fails, the trace says why.
Exhibit exhibit_of(const Reported& reported);

}  // namespace redfuzz
