// LLVM lifts a load from a fixed address out of its `if`. Threads that the source kept away may
// then race on it, which LLVM allows because they drop the value. Such a load gets its condition
// back.
#include <algorithm>
#include <array>

#include "read/llvm/library.hpp"
#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace speculation {
namespace {

constexpr int kMostSteps = 200;

struct Condition {
  LLVMValueRef predicate = nullptr;
  bool holds = true;
  bool operator==(const Condition&) const = default;
};
using Conditions = std::vector<Condition>;

bool only_computes(LLVMValueRef instruction) {
  return LLVMIsABinaryOperator(instruction) != nullptr || LLVMIsACastInst(instruction) != nullptr ||
         LLVMIsACmpInst(instruction) != nullptr || LLVMIsASelectInst(instruction) != nullptr ||
         LLVMIsAExtractElementInst(instruction) != nullptr ||
         (LLVMIsACallInst(instruction) != nullptr &&
          find_element_function(base_name(name_of_value(LLVMGetCalledValue(instruction)))) !=
              nullptr);
}

// A search gives up, with the safe answer, once it has taken kMostSteps.
class Search {
 public:
  // Conditions that all hold wherever the value comes to matter.
  Conditions needed_only_if(LLVMValueRef value) {
    std::optional<Conditions> common;
    for (auto* use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use)) {
      if (++steps_ > kMostSteps) return {};
      const Conditions here = conditions_at(use);
      if (!common) common = here;
      std::erase_if(*common, [&](Condition one) { return std::ranges::count(here, one) == 0; });
    }
    return common.value_or(Conditions{});
  }

  // Whether it follows from the launch alone. A guard that read the input would cost the proof.
  bool is_positional(LLVMValueRef value) {
    if (LLVMIsAInstruction(value) == nullptr) return true;
    if (++steps_ > kMostSteps) return false;
    if (LLVMIsALoadInst(value) != nullptr) {  // of a launch size, perhaps
      auto* pointer = LLVMGetOperand(value, 0);
      return address_space_of(pointer) == ReadOnly && is_positional(pointer);
    }
    if (!only_computes(value) && LLVMIsAGetElementPtrInst(value) == nullptr) {
      if (LLVMIsACallInst(value) == nullptr) return false;
      const std::string_view name = name_of_value(LLVMGetCalledValue(value));
      constexpr std::array kKnown{"amdgcn.work", "amdgcn.mbcnt", "implicitarg.ptr", "dispatch.ptr"};
      const auto is_in_name = [&](const char* part) { return name.find(part) != name.npos; };
      if (!std::ranges::any_of(kKnown, is_in_name)) return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); ++i) {
      if (!is_positional(LLVMGetOperand(value, i))) return false;
    }
    return true;
  }

 private:
  Conditions conditions_at(LLVMUseRef use) {
    auto* user = LLVMGetUser(use);
    if (LLVMIsAPHINode(user) != nullptr) return {};
    Conditions found = only_computes(user) ? needed_only_if(user) : Conditions{};
    if (LLVMIsASelectInst(user) != nullptr && use != LLVMGetOperandUse(user, 0)) {
      found.push_back({LLVMGetOperand(user, 0), use == LLVMGetOperandUse(user, 1)});
    }
    // Up through the blocks that have one way in. A block's users are the branches to it.
    for (auto* block = LLVMGetInstructionParent(user); ++steps_ <= kMostSteps;) {
      auto* edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
      if (edge == nullptr || LLVMGetNextUse(edge) != nullptr) break;
      auto* branch = LLVMIsABranchInst(LLVMGetUser(edge));
      if (branch == nullptr) break;
      if (LLVMIsConditional(branch) != 0) {
        found.push_back({LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) == block});
      }
      block = LLVMGetInstructionParent(branch);
    }
    return found;
  }

  int steps_ = 0;
};

}  // namespace
}  // namespace speculation

// Of a pure value that may be written after the current instruction.
Value Translator::value_ahead(LLVMValueRef value) {
  if (LLVMIsAInstruction(value) == nullptr || values_.contains(value)) return value_of(value);
  std::vector<LLVMValueRef> borrowed;
  for (int i = 0; i < LLVMGetNumOperands(value); ++i) {
    auto* source = LLVMIsAInstruction(LLVMGetOperand(value, i));
    if (source == nullptr || values_.contains(source)) continue;
    values_.emplace(source, value_ahead(source));
    borrowed.push_back(source);
  }
  Value result = translate_operation(value, LLVMGetInstructionOpcode(value));
  for (auto* source : borrowed) values_.erase(source);
  return result;
}

// Absent if every thread may need the value.
Operand Translator::need_for(LLVMValueRef load) {
  using namespace speculation;
  auto* pointer = LLVMGetOperand(load, 0);
  if (LLVMIsConstant(pointer) == 0 || address_space_of(pointer) == ReadOnly ||
      LLVMGetVolatile(load) != 0 || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic) {
    return {};
  }
  Operand need;
  for (const auto [predicate, holds] : Search().needed_only_if(load)) {
    if (scalars_of(predicate).size() != 1 || !Search().is_positional(predicate)) continue;
    const Operand met =
        out_.apply(holds ? Opcode::Move : Opcode::Not, Type::Pred, value_ahead(predicate)[0]);
    need = need.present() ? out_.apply(Opcode::And, Type::Pred, need, met) : met;
  }
  return need;
}

}  // namespace redfuzz::llvm_ir
