// Puts a failed proof into words, with the inputs that should show the failure.
#pragma once

#include <cstdint>

#include "oracles/proof/partials.hpp"

namespace redfuzz::proof {

// For an output whose partial has a flaw, or the wrong elements.
Doubt explain(const Claim& claim, const Partials& partials, std::int64_t output);

}  // namespace redfuzz::proof
