#pragma once

#include <string>

#include "model/case.hpp"

namespace redfuzz {

// The case as one program that needs only nvcc (.cu), or hipcc for an AMD target (.hip): kernel,
// launches, input and expected values. It uses the case's input, so put a finding's there first.
// Throws UserError, or CannotCheck where there is no kernel to show.
std::string standalone_program(const Case& shown);

}  // namespace redfuzz
