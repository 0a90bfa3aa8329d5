#pragma once

#include <llvm-c/Core.h>

#include <string>
#include <string_view>

namespace redfuzz::llvm_ir {

// The type of its size argument changes with the release, so it is read as an ordinary function.
constexpr std::string_view kMakeResource = "@llvm.amdgcn.make.buffer.rsrc";
constexpr std::string_view kMakeResourceAlias = "redfuzz.make.buffer.rsrc";

// Triton and IREE bring their own, later LLVM. This respells its float literals for LLVM 22 and
// drops the function attributes that 22 does not know. Lines keep their numbers.
std::string without_newer_syntax(std::string_view text, LLVMContextRef context);

}  // namespace redfuzz::llvm_ir
