// The order in which a function's blocks are laid out, which decides where a wave reconverges.
#pragma once

#include <llvm-c/Core.h>

#include <vector>

namespace redfuzz::llvm_ir {

struct PlacedBlock {
  LLVMBasicBlockRef block = nullptr;
  // A trap that cannot be escaped from here on. The code before it only prints a message.
  LLVMValueRef certain_trap = nullptr;
};

// The reachable blocks in reverse post-order, with each loop contiguous. Loops must be reducible.
std::vector<PlacedBlock> place_blocks(LLVMValueRef function);

}  // namespace redfuzz::llvm_ir
