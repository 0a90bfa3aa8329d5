#pragma once

#include <array>

#include "process/process.hpp"

namespace redfuzz {

struct Pipe {
  Pipe();

  Descriptor reader, writer;
};

// Starts the command on these standard streams, as the leader of a new session, and gives its id.
int spawn(const Command& command, const std::array<int, 3>& streams);

}  // namespace redfuzz
