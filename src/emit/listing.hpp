#pragma once

#include <string>

#include "ir/workload.hpp"

namespace redfuzz {

// Each launch with its flat program, as the simulator runs it: numbered, and headed by steps.
std::string format_listing(const Workload& workload);

}  // namespace redfuzz
