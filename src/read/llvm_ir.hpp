#pragma once

#include <string>

namespace redfuzz {

// Loads the optional module behind read_llvm_ir(). Throws CannotCheck, saying what to install.
std::string llvm_reader_path();

}  // namespace redfuzz
