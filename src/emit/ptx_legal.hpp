#pragma once

#include "ir/program.hpp"

namespace redfuzz {

// The same computation in instructions that PTX has, with each register and constant of the kind
// and width that ptxas wants. This is what append_ptx_kernel() prints and read_ptx() gives back.
// Throws CannotCheck for what PTX cannot do: AMD lane moves and f64 transcendentals.
Program legal_for_ptx(const Program& program);

}  // namespace redfuzz
