// CUDA C++ to PTX. NVRTC compiles device code quickly; a file that it rejects, such as a whole
// program with main() and host headers, goes to nvcc.
#pragma once

#include <string>
#include <string_view>

#include "model/launch.hpp"

namespace redfuzz {

// Where `entry` names a template's instance, the PTX has a comment with this and then its symbol.
constexpr std::string_view kEntrySymbolMark = "redfuzz_entry = ";

// Thread-safe. Throws UserError with the compiler's log, or CannotCheck if NVRTC is missing.
Source cuda_to_ptx(const Source& source, Target target, std::string_view entry);

// "NVRTC 13.0 (/usr/local/cuda/lib64/libnvrtc.so.13)". Throws CannotCheck if it is missing.
std::string nvrtc_version();

}  // namespace redfuzz
