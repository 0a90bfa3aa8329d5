#pragma once

#include <llvm-c/Core.h>

#include <string>
#include <string_view>

namespace redfuzz::llvm_ir {

// Triton and IREE bring their own, later LLVM. This respells its float literals for LLVM 22 and
// drops the function attributes that 22 does not know. Lines keep their numbers.
std::string without_newer_syntax(std::string_view text, LLVMContextRef context);

}  // namespace redfuzz::llvm_ir
