// Where the adapters that ship with redfuzz are, in a build tree and in an installation.
#pragma once

#include <string>

#include "process/process.hpp"

namespace redfuzz {

// `name` is one of adapter_names().
Command adapter_command(const std::string& name);
std::string how_to_install(const std::string& name);

}  // namespace redfuzz
