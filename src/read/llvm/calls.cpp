// Calls that inlining leaves: generic intrinsics and library functions.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "read/llvm/library.hpp"
#include "read/llvm/newer_syntax.hpp"
#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

constexpr std::int64_t kMostUnrolledBytes = 512;

bool is_hint(std::string_view name) {
  constexpr std::array kPrefixes{
      "llvm.assume",      "llvm.lifetime.",  "llvm.invariant.",
      "llvm.dbg.",        "llvm.sideeffect", "llvm.donothing",
      "llvm.prefetch",    "llvm.fake.use",   "llvm.experimental.noalias.",
      "llvm.stackrestore"};
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); });
}

std::int64_t argument_alignment(LLVMValueRef call, int index) {
  auto* attribute =
      LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
  return attribute == nullptr ? 1 : static_cast<std::int64_t>(LLVMGetEnumAttributeValue(attribute));
}

}  // namespace

Value Translator::call(LLVMValueRef instruction) {
  auto* callee = LLVMGetCalledValue(instruction);
  if (LLVMIsAInlineAsm(callee) != nullptr) return inline_assembly(instruction);
  if (LLVMIsAFunction(callee) == nullptr) unsupported("call through a pointer");
  const std::string_view symbol = name_of_value(callee);
  const std::string_view name = base_name(symbol);
  const auto after = [&](std::string_view prefix) {
    return name.starts_with(prefix) ? name.substr(prefix.size()) : std::string_view();
  };

  if (is_hint(name) || is_printing(name)) return zeros_like(instruction);
  if (auto result = element_call(instruction, name)) return *result;
  if (name == kMakeResourceAlias && LLVMGetNumArgOperands(instruction) == 4 &&
      LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMPointerTypeKind) {
    return make_resource(instruction);
  }
  // The verifier has checked the arguments of only the intrinsics that LLVM knows.
  if (LLVMGetIntrinsicID(callee) != 0) {
    if (const auto rest = after("llvm.amdgcn."); !rest.empty()) {
      if (auto result = amdgcn_call(instruction, rest)) return *result;
    }
    if (const auto rest = after("llvm.vector.reduce."); !rest.empty()) {
      return reduce_vector(instruction, rest);
    }
    if (const auto rest = after("llvm.masked."); !rest.empty()) {
      return masked_access(instruction, rest);
    }
    if (auto result = vector_call(instruction, name)) return *result;
    if (name == "llvm.is.constant" || name == "llvm.stacksave") return zeros_like(instruction);
    if (name.starts_with("llvm.fpto") && name.ends_with("i.sat") &&
        element_of(instruction).fills_register()) {  // the flat program's conversions saturate
      return cast(instruction, name[9] == 's' ? LLVMFPToSI : LLVMFPToUI);
    }
    if (name.ends_with(".with.overflow")) return with_overflow(instruction, name.substr(5, 4));
    if (const auto rest = after("llvm.mem").substr(0, after("llvm.mem").find(".inline"));
        rest == "cpy" || rest == "move" || rest == "set") {
      fill_or_copy(instruction, rest);
      return {};
    }
    if (name == "llvm.frexp" && scalars_of(instruction).size() == 2) {
      return split_float(out_, scalars_of(instruction)[0].type, operand(instruction, 0)[0]);
    }
    if ((name == "llvm.scmp" || name == "llvm.ucmp") && scalars_of(instruction).size() == 1) {
      const Scalar scalar = element_of(instruction);
      const bool is_signed = name == "llvm.scmp";
      const Operand below = comparison(instruction, is_signed ? LLVMIntSLT : LLVMIntULT)[0];
      const Operand differs =
          out_.resize(scalar, Scalar::of(Type::Pred), comparison(instruction, LLVMIntNE)[0]);
      return {out_.select(scalar.type, below, Operand::immediate(low_bits(scalar.bits)), differs)};
    }
  }
  if (const auto rest = after("__ockl_"); !rest.empty()) {
    if (auto result = kernel_library_call(instruction, rest)) return *result;
  }
  const bool is_defined = LLVMIsDeclaration(callee) == 0;
  unsupported(
      fmt::format("call of {}{}", symbol, is_defined ? ", which is recursive or too large" : ""));
}

std::optional<Value> Translator::element_call(LLVMValueRef call, std::string_view name) {
  const ElementFunction function = find_element_function(name);
  if (function == nullptr) return std::nullopt;
  const bool is_checked = LLVMGetIntrinsicID(LLVMGetCalledValue(call)) != 0;
  const unsigned count = LLVMGetNumArgOperands(call);
  if (count == 0 || (!is_checked && !is_float(element_of(LLVMGetOperand(call, 0)).type))) {
    return std::nullopt;
  }
  std::vector<Value> arguments;
  for (unsigned i = 0; i < count; ++i) {
    element_of(LLVMGetOperand(call, i));
    arguments.push_back(operand(call, static_cast<int>(i)));
  }
  Value result;
  for (std::size_t i = 0; i < arguments[0].size(); ++i) {
    // A library function that is declared with too few arguments reads undefined ones.
    Value elements(std::max(count, 3U),
                   count < 3 && !is_checked ? out_.undefined(Type::U64) : Operand{});
    for (unsigned k = 0; k < count; ++k) elements[k] = broadcast(arguments[k], i);
    result.push_back(function(out_, element_of(LLVMGetOperand(call, 0)), elements));
  }
  return result;
}

Value Translator::reduce_vector(LLVMValueRef call, std::string_view name) {
  const Scalar scalar = element_of(call);
  const ElementFunction combine =
      is_float(scalar.type) ? find_float_function(name) : find_integer_function(name);
  if (combine == nullptr) unsupported("vector reduction");
  Operand result;
  for (int i = 0; i < static_cast<int>(LLVMGetNumArgOperands(call)); ++i) {
    for (const Operand element : operand(call, i)) {
      result = result.present() ? combine(out_, scalar, {result, element}) : element;
    }
  }
  return {result};
}

std::optional<Value> Translator::vector_call(LLVMValueRef call, std::string_view name) {
  if (name == "llvm.stepvector") {
    Value steps = zeros_like(call);
    for (Bits i = 0; Operand& step : steps) step.value = i++ & low_bits(element_of(call).bits);
    return steps;
  }
  if (!name.starts_with("llvm.vector.")) return std::nullopt;
  name.remove_prefix(12);
  Value first = operand(call, 0);
  if (name == "reverse") return Value(first.rbegin(), first.rend());
  if (name == "extract") {
    const auto start = first.begin() + static_cast<std::ptrdiff_t>(operand(call, 1)[0].value);
    return Value(start, start + std::ssize(scalars_of(call)));
  }
  if (name == "insert") {
    const Value part = operand(call, 1);
    std::copy(part.begin(), part.end(), &first[operand(call, 2)[0].value]);
    return first;
  }
  Value result;
  if (name == "deinterleave2") {
    for (const std::size_t start : {0, 1}) {
      for (std::size_t i = start; i < first.size(); i += 2) result.push_back(first[i]);
    }
    return result;
  }
  if (name != "interleave2") return std::nullopt;
  const Value second = operand(call, 1);
  for (std::size_t i = 0; i < first.size(); ++i) result.insert(result.end(), {first[i], second[i]});
  return result;
}

// Loads take (pointer, mask, other) and stores (value, pointer, mask).
Value Translator::masked_access(LLVMValueRef call, std::string_view name) {
  const bool loads = name == "load" || name == "gather";
  const bool is_contiguous = name == "load" || name == "store";
  if (!loads && !is_contiguous && name != "scatter") unsupported("masked access");
  const int pointer = loads ? 0 : 1;
  auto* data = LLVMGetOperand(call, loads ? 2 : 0);
  auto* type = LLVMGetElementType(LLVMTypeOf(data));
  const Scalar scalar = element_of(data);
  if (!scalar.fills_register()) unsupported("masked access to a packed vector");
  const Value mask = operand(call, pointer + 1);
  Value value = value_of(data);
  for (int i = 0; i < std::ssize(value); ++i) {
    Access access = access_through(LLVMGetOperand(call, pointer), is_contiguous ? 0 : i);
    access.alignment = needed_alignment(argument_alignment(call, pointer), data);
    access.mask = out_.copy(Type::Pred, mask[i]);
    const std::int64_t offset = is_contiguous ? i * LLVMABISizeOfType(module_.layout(), type) : 0;
    if (loads) {
      Operand loaded;
      emit_access({Opcode::Load, scalar.type}, access, offset, {}, &loaded);
      value[i] = out_.select(scalar.type, mask[i], loaded, value[i]);
    } else {
      emit_access({Opcode::Store, scalar.type}, access, offset, {value[i]}, nullptr);
    }
  }
  return loads ? value : Value{};
}

// `name` is "cpy", "move" or "set". A short one is unrolled, and any other is a loop over bytes.
void Translator::fill_or_copy(LLVMValueRef call, std::string_view name) {
  const bool fills = name == "set";
  const Operand length =
      out_.resize(Scalar::of(Type::U64), element_of(LLVMGetOperand(call, 2)), operand(call, 2)[0]);
  Access to = access_through(LLVMGetOperand(call, 0));
  Access from = fills ? to : access_through(LLVMGetOperand(call, 1));
  if (to.room.present() || from.room.present()) unsupported("copy through a buffer pointer");
  if (length.kind == Operand::Kind::Immediate && length.value <= kMostUnrolledBytes) {
    if (length.value == 0) return;
    const int bytes = 1 << std::countr_zero(length.value | 4);
    auto* word = LLVMIntTypeInContext(module_.context(), 8 * bytes);
    auto* type = LLVMArrayType2(word, length.value / bytes);
    const Value value = fills ? out_.repack(shape_of(type).scalars,
                                            std::vector<Scalar>(length.value, Scalar::of(Type::U8)),
                                            Value(length.value, operand(call, 1)[0]))
                              : load(type, from);
    store(type, value, to);
    return;
  }
  if (name == "move") unsupported("memmove that is long or of a variable length");
  const Operand done = out_.copy(Type::U64, constant(0));
  const int start = out_.position();
  const Operand more = out_.compare(Relation::Lt, Type::U64, done, length);
  for (Access* access : {&to, &from}) {
    access->address = out_.apply(Opcode::Add, Type::U64, access->address, done);
    access->mask = more;
  }
  auto* byte = LLVMInt8TypeInContext(module_.context());
  store(byte, fills ? operand(call, 1) : load(byte, from), to);
  out_.move(Type::U64, done, out_.apply(Opcode::Add, Type::U64, done, constant(1)));
  Instruction& again = out_.emit({Opcode::Branch});
  again.target = start;
  Writer::guard(again, more);
}

// OCKL, for IR that has not been linked with AMD's device libraries.
std::optional<Value> Translator::kernel_library_call(LLVMValueRef call, std::string_view name) {
  if (scalars_of(call).size() != 1) return std::nullopt;
  const auto returned = [&](Operand word) {
    return Value{out_.resize(element_of(call), Scalar::of(Type::U32), word)};
  };
  if (name == "lane_u32") return returned(out_.special(Special::Lane));
  if (LLVMGetNumArgOperands(call) != 1) return std::nullopt;
  auto* argument = LLVMGetOperand(call, 0);
  const Type type = element_of(argument).type;
  const Operand given = value_of(argument)[0];
  if (name.starts_with("wfred_") && name.size() > 10) {
    const std::string_view op = name.substr(6, name.rfind('_') - 6);
    const bool is_unsigned = name[name.rfind('_') + 1] == 'u' && op.starts_with('m');
    return reduce_wave(argument, (is_unsigned ? "u" : "") + std::string(op));
  }
  if (name == "wfany_i32" || name == "wfall_i32") {
    const Relation sought = name == "wfany_i32" ? Relation::Ne : Relation::Eq;
    const Operand lanes = out_.ballot(out_.compare(sought, type, given, constant(0)), Type::U64);
    return Value{out_.resize(element_of(call), Scalar::of(Type::Pred),
                             out_.compare(sought, Type::U64, lanes, constant(0)))};
  }

  if (given.kind != Operand::Kind::Immediate || given.value > 2) return std::nullopt;
  const auto along = [&](Special x) {
    return out_.special(static_cast<Special>(static_cast<Bits>(x) + given.value));
  };
  if (name == "get_local_id") return returned(along(Special::ThreadX));
  if (name == "get_group_id") return returned(along(Special::BlockX));
  if (name == "get_local_size") return returned(along(Special::BlockDimX));
  if (name == "get_num_groups") return returned(along(Special::GridDimX));
  if (name != "get_global_id" && name != "get_global_size") return std::nullopt;
  const bool is_size = name == "get_global_size";
  const Operand blocks = along(is_size ? Special::GridDimX : Special::BlockX);
  const Operand threads = is_size ? constant(0) : along(Special::ThreadX);
  return returned(
      out_.apply(Opcode::MulAdd, Type::U32, blocks, along(Special::BlockDimX), threads));
}

}  // namespace redfuzz::llvm_ir
