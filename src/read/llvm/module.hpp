// A parsed and verified LLVM module, with its calls inlined and its loops in simple form.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/launch.hpp"

namespace redfuzz::llvm_ir {

class Module {
 public:
  // Throws UserError for text that is not valid IR for an AMD GPU.
  explicit Module(const Source& source);

  std::vector<std::string> kernels() const;
  LLVMModuleRef get() const { return module_; }
  LLVMContextRef context() const { return context_.get(); }
  LLVMTargetDataRef layout() const { return LLVMGetModuleDataLayout(module_); }
  // In the text that was read, or 0 for an instruction that a pass made.
  int line_of(LLVMValueRef instruction) const;

 private:
  void parse(const Source& source);
  void tag_lines(std::string_view text);
  void simplify();

  std::unique_ptr<LLVMOpaqueContext, decltype(&LLVMContextDispose)> context_;
  LLVMModuleRef module_ = nullptr;  // its context owns it
  unsigned line_kind_;
};

std::string_view name_of_value(LLVMValueRef value);
std::string_view assembly_text(LLVMValueRef assembly);
// Of metadata that is, or holds nothing but, an integer. Otherwise 0.
int integer_in(LLVMValueRef metadata);
// Frees the message, and gives its text without the blanks around it.
std::string take_message(char* message);
std::vector<LLVMBasicBlockRef> blocks_of(LLVMValueRef function);
std::vector<LLVMValueRef> instructions_of(LLVMBasicBlockRef block);

}  // namespace redfuzz::llvm_ir
