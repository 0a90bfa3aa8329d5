#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "generators/space.hpp"

namespace redfuzz {

// The combination of plan decisions and geometry class that a reduction falls in, as words:
// "two-stage several-groups | warp-multiple contiguous". Other subjects than the built-in lowering
// have their knobs for decisions. Thread-safe.
std::string coverage_cell(const CaseSpace& space, const Reduction& reduction);

// Cases by coverage_cell(). Runs merge by adding counts.
using Coverage = std::map<std::string, std::int64_t>;

// A short table: cases and combinations for each strategy, and cases for each geometry class.
std::string coverage_report(const Coverage& coverage);

}  // namespace redfuzz
