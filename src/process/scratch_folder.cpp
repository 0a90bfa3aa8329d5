#include "process/scratch_folder.hpp"

#include <cstdlib>
#include <filesystem>

#include "model/error.hpp"

namespace redfuzz {

ScratchFolder::ScratchFolder() {
  std::error_code error;
  path_ = std::filesystem::temp_directory_path(error) / "redfuzz-XXXXXX";
  if (error) throw CannotCheck("TMPDIR is no folder: " + error.message());
  if (mkdtemp(path_.data()) == nullptr) throw CannotCheck("cannot make " + path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace redfuzz
