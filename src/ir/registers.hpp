#pragma once

#include "ir/program.hpp"

namespace redfuzz {

// Lets values whose lives do not overlap share a register, since the simulator's memory and cache
// misses grow with the count. Loops must be contiguous, and a value that a loop carries must be
// written before it.
void share_registers(Program& program);

}  // namespace redfuzz
