#include "subjects/catalog.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

std::string adapter_folder() {
  const std::string program = this_program();
  const std::string folder = program.substr(0, program.rfind('/'));
  if (find_program(folder + "/adapters/install")) return folder + "/adapters";
  return folder.substr(0, folder.rfind('/')) + "/libexec/redfuzz/adapters";
}

std::string variable_or(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// Where the install script puts a compiler.
std::string home_of(const std::string& name) {
  const std::string data = variable_or("XDG_DATA_HOME", variable_or("HOME", "") + "/.local/share");
  return variable_or("REDFUZZ_ADAPTER_HOME", data + "/redfuzz/adapters") + '/' + name;
}

// The user's choice, then the environment that the install script made, then the one on PATH.
std::string python_for(const std::string& name) {
  const std::string made = home_of(name) + "/bin/python";
  return variable_or("REDFUZZ_PYTHON", find_program(made) ? made : "python3");
}

}  // namespace

std::vector<std::string> adapter_names() {
  return {"cub", "iree", "mlir", "tilelang", "triton", "tvm"};
}

Command adapter_command(const std::string& name) {
  const std::string path = fmt::format("{}/{}_adapter", adapter_folder(), name);
  if (find_program(path)) return {{path}, {"REDFUZZ_INSTALLED=" + home_of(name)}};
  return {{python_for(name), path + ".py"}};
}

std::string how_to_install(const std::string& name) {
  return fmt::format("To install what it needs, run: {}/install {}", adapter_folder(), name);
}

}  // namespace redfuzz
