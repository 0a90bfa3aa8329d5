#pragma once

#include <string_view>

#include "ir/program.hpp"
#include "model/launch.hpp"

namespace redfuzz {

// `entry` is a symbol or a C++ name, or empty for the only kernel. Malformed text throws UserError
// with the line and a caret; an unsupported instruction throws CannotCheck with its name and line.
Program read_ptx(const Source& source, std::string_view entry);
Program read_llvm_ir(const Source& source, std::string_view entry, Target target);

}  // namespace redfuzz
