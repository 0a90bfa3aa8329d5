#pragma once

#include <string_view>

#include "model/launch.hpp"

namespace redfuzz {

// CUDA to PTX through NVRTC, and HIP to LLVM IR through clang, both with line information; other
// languages pass unchanged. `entry` lets a template's instance be named, and may be empty. Throws
// UserError with the compiler's log, or CannotCheck if the compiler is missing.
Source compile_to_readable(const Source& source, Target target, std::string_view entry);

}  // namespace redfuzz
