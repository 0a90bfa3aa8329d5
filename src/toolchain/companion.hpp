#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace redfuzz {

// A file or folder that comes with the program, under lib/redfuzz in the build folder or the
// installation.
std::optional<std::string> find_companion(std::string_view name);

}  // namespace redfuzz
