#pragma once

#include <string>
#include <vector>

namespace redfuzz {

// A library loaded at run time, so that redfuzz starts without it. It is never unloaded.
class SharedLibrary {
 public:
  // The first of these names or paths that loads. Throws CannotCheck, calling it a `what`.
  SharedLibrary(const std::string& what, const std::vector<std::string>& candidates);

  // Null if there is no such symbol.
  void* find(const char* symbol) const;

  // Throws CannotCheck if there is no such symbol.
  template <class Function>
  void bind(Function*& pointer, const char* symbol) const {
    pointer = reinterpret_cast<Function*>(require(symbol));
  }

  // The file that was loaded.
  const std::string& path() const { return path_; }

 private:
  void* require(const char* symbol) const;

  void* handle_ = nullptr;
  std::string path_;
};

// Where the CUDA toolkit's "bin" or "lib64" may be, each with a final slash: under CUDA_HOME or
// CUDA_PATH, then "" for the system's own search, then under /usr/local/cuda.
std::vector<std::string> cuda_search_folders(const std::string& part);

// The names to try for a library of the toolkit, such as "nvrtc".
std::vector<std::string> cuda_library_candidates(const std::string& name);

}  // namespace redfuzz
