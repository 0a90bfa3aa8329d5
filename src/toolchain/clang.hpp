// clang as the compiler for AMD targets. It needs no ROCm: HIP's device headers are our own.
#pragma once

#include <string>
#include <string_view>

#include "model/launch.hpp"

namespace redfuzz {

// All three are thread-safe and throw CannotCheck if clang is missing or crashes. Source that does
// not compile throws UserError with the compiler's log.

// Optimised IR with line information. `entry` lets a template's instance be named, and may be
// empty. The source may include <hip/hip_runtime.h>, <hip/hip_fp16.h> and <hip/hip_bf16.h>.
Source hip_to_llvm_ir(const Source& source, Target target, std::string_view entry);

// From HIP or LLVM IR: the ELF image that hipModuleLoadData takes.
std::string compile_code_object(const Source& source, Target target);

// "clang 22.1.8 (/usr/bin/clang-22)"
std::string clang_version();

}  // namespace redfuzz
