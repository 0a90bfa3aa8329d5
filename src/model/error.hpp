#pragma once

#include <stdexcept>

namespace redfuzz {

// Bad usage or input (exit 2). The message names the cause and the place.
struct UserError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Valid input that could not be checked (exit 3): an unsupported instruction, a missing or failing
// tool or device, a limit reached while running. Our own bugs throw std::logic_error.
struct CannotCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace redfuzz
