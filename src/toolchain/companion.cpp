#include "toolchain/companion.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "process/process.hpp"

namespace redfuzz {

std::optional<std::string> find_companion(std::string_view name) {
  const std::string program = this_program();
  const std::string folder = program.substr(0, program.rfind('/'));
  for (const char* root : {"", "/.."}) {
    std::string path = fmt::format("{}{}/lib/redfuzz/{}", folder, root, name);
    if (access(path.c_str(), R_OK) == 0) return path;
  }
  return std::nullopt;
}

}  // namespace redfuzz
