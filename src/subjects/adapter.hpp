// A compiler behind child processes that speak protocol.hpp: one for each thread that is building.
#pragma once

#include <memory>
#include <string>

#include "process/process.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {

// Throws CannotCheck if the program does not start or does not declare itself.
std::unique_ptr<Subject> start_adapter(const std::string& name, const Command& command);

}  // namespace redfuzz
