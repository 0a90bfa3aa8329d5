#include "read/llvm/module.hpp"

#include <fmt/core.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "model/error.hpp"
#include "read/llvm/library.hpp"
#include "read/llvm/newer_syntax.hpp"

namespace redfuzz::llvm_ir {
namespace {

constexpr std::size_t kMostTextBytes = std::size_t{64} << 20;
constexpr int kMostNesting = 200;
constexpr std::int64_t kMostInlined = 200'000;  // instructions

// As LLVM 22's AMDGPU target has it. MLIR's output may carry no layout.
constexpr const char* kDataLayout =
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
    "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
    "v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

std::string_view stripped(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

// Each line, without its comment and the contents of its strings.
std::vector<std::string> bare_lines(std::string_view text) {
  std::vector<std::string> lines(1);
  bool in_string = false;
  bool in_comment = false;
  for (const char letter : text) {
    if (letter == '\n') {
      lines.emplace_back();
      in_comment = false;
    } else if (!in_comment) {
      in_string ^= letter == '"';
      in_comment = letter == ';' && !in_string;
      if (!in_string && !in_comment) lines.back() += letter;
    }
  }
  return lines;
}

// LLVM's parser recurses without a limit.
void check_limits(const Source& source) {
  if (source.text.size() > kMostTextBytes) {
    throw UserError(fmt::format("{}: larger than {} MiB", source.name, kMostTextBytes >> 20));
  }
  int depth = 0;
  int number = 0;
  for (const std::string& line : bare_lines(source.text)) {
    ++number;
    for (const char letter : line) {
      depth += letter == '(' || letter == '[' || letter == '{' || letter == '<';
      depth -= depth > 0 && (letter == ')' || letter == ']' || letter == '}' || letter == '>');
      if (depth > kMostNesting) {
        throw UserError(
            fmt::format("{}:{}: nested more than {} deep", source.name, number, kMostNesting));
      }
    }
  }
}

// For each function that the text defines: the line of `define`, then those of its instructions.
std::unordered_map<std::string, std::vector<int>> instruction_lines(std::string_view text) {
  std::unordered_map<std::string, std::vector<int>> functions;
  std::vector<int>* open = nullptr;
  bool in_switch = false;
  int number = 0;
  for (const std::string& bare : bare_lines(text)) {
    ++number;
    const std::string_view line = stripped(bare);
    const auto at = line.find('@');
    if (line.starts_with("define ") && at != std::string_view::npos) {
      open = &functions[std::string(line.substr(at + 1, line.find('(', at) - at - 1))];
      open->push_back(number);
    } else if (line == "}") {
      open = nullptr;
    } else if (in_switch) {
      in_switch = line.find(']') == std::string_view::npos;
    } else if (open != nullptr && !line.empty() && !line.ends_with(':') &&
               !line.starts_with("#dbg_") && line.find("@llvm.dbg.") == std::string_view::npos) {
      open->push_back(number);
      in_switch = line.ends_with('[');
    }
  }
  return functions;
}

std::vector<LLVMValueRef> definitions_of(LLVMModuleRef module) {
  std::vector<LLVMValueRef> functions;
  for (auto* at = LLVMGetFirstFunction(module); at != nullptr; at = LLVMGetNextFunction(at)) {
    if (LLVMIsDeclaration(at) == 0) functions.push_back(at);
  }
  return functions;
}

std::vector<LLVMValueRef> body_of(LLVMValueRef function) {
  std::vector<LLVMValueRef> body;
  for (auto* block : blocks_of(function)) {
    for (auto* instruction : instructions_of(block)) body.push_back(instruction);
  }
  return body;
}

unsigned attribute_kind(std::string_view name) {
  return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

bool is_kernel(LLVMValueRef function) {
  return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv;
}

// Chooses the calls to inline: all but those of functions that the reader knows by name, and those
// that recurse or would make their caller too large.
class Inlining {
 public:
  explicit Inlining(LLVMContextRef context)
      : always_(LLVMCreateEnumAttribute(context, attribute_kind("alwaysinline"), 0)) {}

  // Gives the function's size once that is done.
  std::int64_t mark_calls_of(LLVMValueRef function, int depth = 0) {
    if (depth > kMostNesting) return kMostInlined;
    if (const auto [known, fresh] = sizes_.try_emplace(function, kMostInlined); !fresh) {
      return known->second;
    }
    for (const char* name : {"noinline", "optnone", "alwaysinline"}) {
      LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
    }
    std::int64_t size = 0;
    for (auto* instruction : body_of(function)) {
      ++size;
      if (LLVMIsACallInst(instruction) == nullptr) continue;
      for (const char* name : {"noinline", "alwaysinline"}) {
        LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex,
                                        attribute_kind(name));
      }
      auto* callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
      if (callee == nullptr || LLVMIsDeclaration(callee) != 0) continue;
      if (is_known_library_function(name_of_value(callee))) continue;
      const std::int64_t added = mark_calls_of(callee, depth + 1);
      if (size + added >= kMostInlined) continue;
      size += added;
      LLVMAddCallSiteAttribute(instruction, LLVMAttributeFunctionIndex, always_);
    }
    return sizes_[function] = size;
  }

 private:
  LLVMAttributeRef always_;
  std::unordered_map<LLVMValueRef, std::int64_t> sizes_;
};

}  // namespace

std::string_view name_of_value(LLVMValueRef value) {
  std::size_t length = 0;
  const char* name = LLVMGetValueName2(value, &length);
  return {name, length};
}

std::string_view assembly_text(LLVMValueRef assembly) {
  std::size_t length = 0;
  const char* text = LLVMGetInlineAsmAsmString(assembly, &length);
  return {text, length};
}

int integer_in(LLVMValueRef metadata) {
  if (LLVMIsAMDNode(metadata) == nullptr || LLVMGetMDNodeNumOperands(metadata) != 1) return 0;
  LLVMValueRef number = nullptr;
  LLVMGetMDNodeOperands(metadata, &number);
  if (LLVMIsAConstantInt(number) == nullptr) return 0;
  return static_cast<int>(LLVMConstIntGetZExtValue(number));
}

std::string take_message(char* message) {
  std::string text(stripped(message == nullptr ? "" : message));
  LLVMDisposeMessage(message);
  return text;
}

std::vector<LLVMBasicBlockRef> blocks_of(LLVMValueRef function) {
  std::vector<LLVMBasicBlockRef> blocks(LLVMCountBasicBlocks(function));
  LLVMGetBasicBlocks(function, blocks.data());
  return blocks;
}

std::vector<LLVMValueRef> instructions_of(LLVMBasicBlockRef block) {
  std::vector<LLVMValueRef> instructions;
  for (auto* at = LLVMGetFirstInstruction(block); at != nullptr; at = LLVMGetNextInstruction(at)) {
    instructions.push_back(at);
  }
  return instructions;
}

Module::Module(const Source& source)
    : context_(LLVMContextCreate(), LLVMContextDispose),
      line_kind_(LLVMGetMDKindIDInContext(context(), "redfuzz.line", 12)) {
  check_limits(source);
  parse(source);
  tag_lines(source.text);
  simplify();
}

void Module::parse(const Source& source) {
  // By default, an invalid module with debug information and any error diagnostic end the process.
  static std::once_flag configured;
  std::call_once(configured, [] {
    const std::array words{"redfuzz", "-disable-auto-upgrade-debug-info"};
    LLVMParseCommandLineOptions(words.size(), words.data(), nullptr);
  });
  LLVMContextSetDiagnosticHandler(context(), [](LLVMDiagnosticInfoRef, void*) {}, nullptr);

  std::string_view text = source.text;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("BC\xC0\xDE")) {
    throw UserError(fmt::format("{}: this is bitcode; llvm-dis turns it into text", source.name));
  }
  char* message = nullptr;
  const auto parses = [&](std::string_view spelled) {
    auto* buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(spelled.data(), spelled.size(),
                                                             source.name.c_str());
    const bool failed = LLVMParseIRInContext2(context(), buffer, &module_, &message) != 0;
    LLVMDisposeMemoryBuffer(buffer);
    return !failed;
  };
  if (text.find(kMakeResource) != std::string_view::npos || !parses(text)) {
    LLVMDisposeMessage(message);
    if (!parses(without_newer_syntax(text, context()))) throw UserError(take_message(message));
  }

  const std::string_view triple = LLVMGetTarget(module_);
  if (!triple.empty() && !triple.starts_with("amdgcn") && !triple.starts_with("amdgpu")) {
    throw UserError(fmt::format("{}: the IR is for {}, not for an AMD GPU", source.name, triple));
  }
  LLVMSetTarget(module_, "amdgcn-amd-amdhsa");
  LLVMSetDataLayout(module_, kDataLayout);
  const bool invalid = LLVMVerifyModule(module_, LLVMReturnStatusAction, &message) != 0;
  const std::string complaint = take_message(message);
  if (invalid) throw UserError(fmt::format("{}: invalid IR: {}", source.name, complaint));
}

// LLVM keeps no positions, so instructions are paired with lines by counting. Where the counts
// differ, as after an upgrade of old IR, all get the line of their function.
void Module::tag_lines(std::string_view text) {
  auto functions = instruction_lines(text);
  for (auto* function : definitions_of(module_)) {
    const std::vector<int>& lines = functions[std::string(name_of_value(function))];
    if (lines.empty()) continue;
    const auto body = body_of(function);
    for (std::size_t i = 0; i < body.size(); ++i) {
      const int line = lines[lines.size() == body.size() + 1 ? i + 1 : 0];
      auto* number = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context()), line, 0));
      auto* node = LLVMMDNodeInContext2(context(), &number, 1);
      LLVMSetMetadata(body[i], line_kind_, LLVMMetadataAsValue(context(), node));
    }
  }
}

int Module::line_of(LLVMValueRef instruction) const {
  return integer_in(LLVMGetMetadata(instruction, line_kind_));
}

// Nothing here optimises: the code that is checked stays the code that was given.
void Module::simplify() {
  Inlining inlining(context());
  for (auto* function : definitions_of(module_)) inlining.mark_calls_of(function);
  auto* options = LLVMCreatePassBuilderOptions();
  auto* error = LLVMRunPasses(
      module_,
      "always-inline,function(sroa<preserve-cfg>,lower-switch,fix-irreducible,loop-simplify)",
      nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  if (error == nullptr) return;
  char* message = LLVMGetErrorMessage(error);
  const std::string text = message;
  LLVMDisposeErrorMessage(message);
  throw CannotCheck(fmt::format("LLVM could not simplify the module: {}", text));
}

std::vector<std::string> Module::kernels() const {
  std::vector<std::string> symbols;
  for (auto* function : definitions_of(module_)) {
    if (is_kernel(function)) symbols.emplace_back(name_of_value(function));
  }
  return symbols;
}

}  // namespace redfuzz::llvm_ir
