#include "toolchain/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>

#include "model/error.hpp"

namespace redfuzz {

SharedLibrary::SharedLibrary(const std::string& what, const std::vector<std::string>& candidates) {
  std::string first_error;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) {
      link_map* map = nullptr;
      path_ =
          dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : candidate;
      return;
    }
    if (first_error.empty()) first_error = dlerror();
  }
  throw CannotCheck(fmt::format("{} was not found ({})", what, first_error));
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  if (void* address = find(symbol)) return address;
  throw CannotCheck(fmt::format("{} is too old: it lacks {}", path_, symbol));
}

std::vector<std::string> cuda_search_folders(const std::string& part) {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable))
      folders.push_back(fmt::format("{}/{}/", root, part));
  }
  folders.emplace_back();
  folders.push_back(fmt::format("/usr/local/cuda/{}/", part));
  return folders;
}

std::vector<std::string> cuda_library_candidates(const std::string& name) {
  std::vector<std::string> candidates;
  for (const std::string& folder : cuda_search_folders("lib64")) {
    for (const char* version : {".13", ".12", ""}) {
      candidates.push_back(fmt::format("{}lib{}.so{}", folder, name, version));
    }
  }
  return candidates;
}

}  // namespace redfuzz
