// The pure operations, over arrays of lanes.
#pragma once

#include "ir/operation.hpp"

namespace redfuzz {

constexpr int kLaneGroup = 8;

// Computes `lanes` results, a multiple of kLaneGroup. All four sources point at that many
// values, used or not, and `out` overlaps none. Any bits are safe: idle lanes hold junk.
using LaneFunction = void (*)(Operation operation, Bits* out, const Bits* a, const Bits* b,
                              const Bits* c, const Bits* d, int lanes);

// Picks the widest vector code that this processor runs. Throws CannotCheck for an operation that
// has no meaning for its type.
LaneFunction lane_function(Operation operation);

Bits evaluate(Operation operation, Bits a, Bits b = 0, Bits c = 0, Bits d = 0);

}  // namespace redfuzz
