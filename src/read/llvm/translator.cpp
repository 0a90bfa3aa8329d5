#include "read/llvm/translator.hpp"

#include <fmt/core.h>
#include <llvm-c/DebugInfo.h>

#include <algorithm>
#include <charconv>

#include "model/error.hpp"
#include "read/llvm/flow.hpp"

namespace redfuzz::llvm_ir {
namespace {

constexpr int kMostInstructions = 2'000'000;

std::string_view string_attribute(LLVMValueRef function, std::string_view key) {
  auto* attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key.data(), key.size());
  if (attribute == nullptr) return {};
  unsigned length = 0;
  const char* text = LLVMGetStringAttributeValue(attribute, &length);
  return {text, length};
}

// What __launch_bounds__ says. MLIR writes a default bound into IR that names no processor yet, and
// there it tells nothing of the launch.
int most_threads_of(LLVMValueRef kernel) {
  const std::string_view range = string_attribute(kernel, "amdgpu-flat-work-group-size");
  int most = kMaxBlockThreads;
  if (!string_attribute(kernel, "target-cpu").empty()) {
    std::from_chars(range.data() + (range.find(',') + 1), range.data() + range.size(), most);
  }
  return most;
}

std::string_view file_of(LLVMMetadataRef place) {
  auto* file = LLVMDIScopeGetFile(LLVMDILocationGetScope(place));
  if (file == nullptr) return {};
  unsigned length = 0;
  const char* text = LLVMDIFileGetFilename(file, &length);
  return {text, length};
}

// Of a chain of inlined calls, the innermost one in the kernel's own file: users want their line,
// not one of a header.
LLVMMetadataRef users_place(LLVMValueRef instruction) {
  std::vector<LLVMMetadataRef> chain;
  for (auto* at = LLVMInstructionGetDebugLoc(instruction); at != nullptr;
       at = LLVMDILocationGetInlinedAt(at)) {
    if (std::find(chain.begin(), chain.end(), at) != chain.end()) break;
    chain.push_back(at);
  }
  for (auto* place : chain) {
    if (LLVMDILocationGetLine(place) != 0 && file_of(place) == file_of(chain.back())) return place;
  }
  return nullptr;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
  unsigned edge = 0;
  while (LLVMGetIncomingBlock(phi, edge) != block) ++edge;
  return LLVMGetIncomingValue(phi, edge);
}

}  // namespace

Translator::Translator(const Module& module, const std::string& file_name, Target target)
    : module_(module), target_(target) {
  out_.program.file_name = file_name;
}

void Translator::unsupported(std::string_view what) const {
  const Program& program = out_.program;
  const Location& place = out_.location;
  std::string message =
      fmt::format("{}:{}: unsupported {}", program.file_name, place.code_line, what);
  if (place.file >= 0)
    message += fmt::format(" (from {}:{})", program.files[place.file], place.line);
  if (current_ != nullptr) {
    const std::string text = take_message(LLVMPrintValueToString(current_));
    message += fmt::format("\n  {:.200}", text.substr(0, text.find(", !")));
  }
  throw CannotCheck(message);
}

Program Translator::translate(const std::string& symbol) && {
  auto* kernel = LLVMGetNamedFunctionWithLength(module_.get(), symbol.data(), symbol.size());
  out_.program.name = symbol;
  check_wave_size(kernel);
  out_.program.most_threads = most_threads_of(kernel);
  locate(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
  current_ = nullptr;
  read_parameters(kernel);

  const std::vector<PlacedBlock> blocks = place_blocks(kernel);
  for (const auto& [block, trap] : blocks) {
    if (trap != nullptr) certain_traps_[block] = trap;
  }
  std::unordered_map<LLVMBasicBlockRef, int> starts;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    starts[blocks[i].block] = out_.position();
    if (blocks[i].certain_trap != nullptr) {
      locate(blocks[i].certain_trap);
      out_.emit({Opcode::Trap});
    } else {
      translate_block(blocks[i].block, i + 1 < blocks.size() ? blocks[i + 1].block : nullptr);
    }
  }
  for (const auto& [position, block] : jumps_) out_.program.code[position].target = starts[block];
  return std::move(out_.program);
}

// Code is compiled for one wave size, and a verdict for another would be about a different kernel.
void Translator::check_wave_size(LLVMValueRef kernel) const {
  const std::string_view processor = string_attribute(kernel, "target-cpu");
  if (!processor.starts_with("gfx")) return;
  const bool is_wide = !processor.starts_with("gfx1") ||
                       string_attribute(kernel, "target-features").find("+wavefrontsize64") !=
                           std::string_view::npos;
  if (is_wide == (wave_width(target_) == 64)) return;
  throw UserError(fmt::format("{}: {} was compiled for {} with {} lanes, but the target {} has {}",
                              out_.program.file_name, out_.program.name, processor,
                              is_wide ? 64 : 32, name_of(target_), wave_width(target_)));
}

void Translator::read_parameters(LLVMValueRef kernel) {
  const unsigned by_reference = LLVMGetEnumAttributeKindForName("byref", 5);
  std::vector<std::pair<LLVMValueRef, LLVMTypeRef>> parameters;
  for (unsigned i = 0; i < LLVMCountParams(kernel); ++i) {
    auto* parameter = LLVMGetParam(kernel, i);
    auto* attribute = LLVMGetEnumAttributeAtIndex(kernel, i + 1, by_reference);
    auto* type =
        attribute == nullptr ? LLVMTypeOf(parameter) : LLVMGetTypeAttributeValue(attribute);
    shape_of(type);
    const std::string_view name = name_of_value(parameter);
    add_variable({.name = name.empty() ? fmt::format("param{}", i) : std::string(name),
                  .space = Space::Param,
                  .size = static_cast<std::int64_t>(LLVMABISizeOfType(module_.layout(), type)),
                  .alignment = static_cast<int>(LLVMABIAlignmentOfType(module_.layout(), type))});
    parameters.emplace_back(parameter, type);
  }
  for (int i = 0; i < std::ssize(parameters); ++i) {
    const auto [parameter, type] = parameters[i];
    if (LLVMGetFirstUse(parameter) == nullptr) continue;
    Variable variable = out_.program.variables[i];
    Value value = load(type, {Space::Param, Operand::address_of(i), variable.alignment});
    if (type != LLVMTypeOf(parameter)) {
      variable.space = Space::Local;
      variable.alignment = std::max(variable.alignment, 16);
      const Operand copy = add_variable(variable);
      store(type, value, {Space::Local, copy});
      value = {out_.to_generic(Space::Local, copy)};
    }
    values_[parameter] = value;
  }
}

// An instruction with no place of its own keeps that of the one before.
void Translator::locate(LLVMValueRef instruction) {
  current_ = instruction;
  if (const int line = module_.line_of(instruction); line != 0) out_.location.code_line = line;
  auto* place = users_place(instruction);
  if (place == nullptr) return;
  std::vector<std::string>& files = out_.program.files;
  const auto known = std::find(files.begin(), files.end(), file_of(place));
  out_.location.file = static_cast<int>(known - files.begin());
  out_.location.line = static_cast<int>(LLVMDILocationGetLine(place));
  if (known == files.end()) files.emplace_back(file_of(place));
}

void Translator::translate_block(LLVMBasicBlockRef block, LLVMBasicBlockRef next) {
  for (auto* instruction : instructions_of(block)) {
    locate(instruction);
    switch (const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction)) {
      case LLVMPHI: phi_registers(instruction); break;
      case LLVMBr: branch(instruction, next); break;
      case LLVMRet: out_.emit({Opcode::Exit}); break;
      case LLVMUnreachable: out_.emit({Opcode::Trap}); break;
      default: {
        Value result = translate_operation(instruction, opcode);
        if (result.size() != scalars_of(instruction).size()) unsupported("result type");
        values_[instruction] = std::move(result);
      }
    }
    if (out_.position() > kMostInstructions) {
      unsupported(fmt::format("kernel of more than {} instructions", kMostInstructions));
    }
  }
}

const Value& Translator::phi_registers(LLVMValueRef phi) {
  const auto [known, fresh] = values_.try_emplace(phi);
  Value& registers = known->second;
  if (!fresh) return registers;
  for (const Scalar scalar : scalars_of(phi)) registers.push_back(out_.fresh(scalar.type));
  return registers;
}

// The moves of both edges come before the branch, each under its own guard, so that they add no
// block at which lanes could wait. They happen at once: every source is read before any is written.
void Translator::branch(LLVMValueRef instruction, LLVMBasicBlockRef next) {
  struct Copy {
    Type type;
    Operand to, from;
    bool on_false_edge;
  };
  const bool is_conditional = LLVMIsConditional(instruction) != 0;
  std::vector<Copy> copies;
  for (unsigned edge = 0; edge < LLVMGetNumSuccessors(instruction); ++edge) {
    for (auto* phi = LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, edge));
         LLVMIsAPHINode(phi) != nullptr; phi = LLVMGetNextInstruction(phi)) {
      const Value to = phi_registers(phi);
      const Value from = value_of(incoming_from(phi, LLVMGetInstructionParent(instruction)));
      for (std::size_t i = 0; i < to.size(); ++i) {
        copies.push_back({scalars_of(phi)[i].type, to[i], from[i], edge == 1});
      }
    }
  }
  std::vector<Bits> written;
  written.reserve(copies.size());
  for (const Copy& copy : copies) written.push_back(copy.to.value);
  std::sort(written.begin(), written.end());
  const auto is_overwritten = [&](Operand source) {
    return source.kind == Operand::Kind::InRegister &&
           std::binary_search(written.begin(), written.end(), source.value);
  };

  Operand condition;
  if (is_conditional) {
    condition = value_of(LLVMGetCondition(instruction))[0];
    if (condition.kind != Operand::Kind::InRegister || is_overwritten(condition)) {
      condition = out_.copy(Type::Pred, condition);
    }
  }
  for (Copy& copy : copies) {
    if (is_overwritten(copy.from)) copy.from = out_.copy(copy.type, copy.from);
  }
  for (const Copy& copy : copies) {
    Writer::guard(out_.move(copy.type, copy.to, copy.from), condition, copy.on_false_edge);
  }

  auto* taken = LLVMGetSuccessor(instruction, 0);
  auto* other = is_conditional ? LLVMGetSuccessor(instruction, 1) : taken;
  // A trap stops the whole wave, so the other lanes may not run ahead of those bound for one.
  const bool taken_traps = certain_traps_.contains(taken);
  if (taken != other && (taken_traps || certain_traps_.contains(other))) {
    locate(certain_traps_[taken_traps ? taken : other]);
    Writer::guard(out_.emit({Opcode::Trap}), condition, !taken_traps);
    taken = other = taken_traps ? other : taken;
  }
  if (taken == next && other != next) {
    jump(other, condition, true);
    return;
  }
  if (taken != other) jump(taken, condition, false);
  if (other != next) jump(other, {}, false);
}

void Translator::jump(LLVMBasicBlockRef to, Operand condition, bool negated) {
  jumps_.emplace_back(out_.position(), to);
  Writer::guard(out_.emit({Opcode::Branch}), condition, negated);
}

// `user` is an instruction or a constant expression.
Value Translator::translate_operation(LLVMValueRef user, LLVMOpcode opcode) {
  if (opcode == LLVMFNeg || (opcode >= LLVMAdd && opcode <= LLVMXor)) return binary(user, opcode);
  if (opcode == LLVMPtrToAddr || (opcode >= LLVMTrunc && opcode <= LLVMBitCast)) {
    return cast(user, opcode);
  }
  switch (opcode) {
    case LLVMICmp: return comparison(user, LLVMGetICmpPredicate(user));
    case LLVMFCmp: return comparison(user, LLVMGetFCmpPredicate(user));
    case LLVMSelect: return select(user);
    // A frozen undefined value is still one that no output may rest on.
    case LLVMFreeze: return operand(user, 0);
    case LLVMExtractValue: return access_member(user, false);
    case LLVMInsertValue: return access_member(user, true);
    case LLVMExtractElement: return access_element(user, false);
    case LLVMInsertElement: return access_element(user, true);
    case LLVMShuffleVector: return shuffle_vector(user);
    case LLVMAlloca: return allocate(user);
    case LLVMGetElementPtr: return element_pointer(user);
    case LLVMAddrSpaceCast: return cast_space(user);
    case LLVMLoad: {
      Access access = access_of(user, 0);
      access.mask = need_for(user);
      return load(LLVMTypeOf(user), access);
    }
    case LLVMStore: {
      const Value value = operand(user, 0);
      store(LLVMTypeOf(LLVMGetOperand(user, 0)), value, access_of(user, 1));
      return {};
    }
    case LLVMAtomicRMW:
      return update(LLVMGetAtomicRMWBinOp(user), LLVMGetOperand(user, 1), access_of(user, 0),
                    LLVMGetFirstUse(user) != nullptr);
    case LLVMAtomicCmpXchg: {
      auto* expected = LLVMGetOperand(user, 1);
      const Operand old = compare_exchange(expected, LLVMGetOperand(user, 2), access_of(user, 0));
      return {old, compare(element_of(expected), LLVMIntEQ, old, value_of(expected)[0])};
    }
    case LLVMFence: fence(user); return {};
    case LLVMCall: return call(user);
    default: unsupported("instruction");
  }
}

}  // namespace redfuzz::llvm_ir
