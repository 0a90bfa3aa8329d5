#pragma once

#include <string>

namespace redfuzz {

// A new temporary folder, removed with all that it holds. Throws CannotCheck if none can be made.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace redfuzz
