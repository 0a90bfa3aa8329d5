// Types, constants, variables and aggregates.
#include <fmt/core.h>

#include <algorithm>

#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

constexpr std::size_t kMostScalars = 4096;
constexpr std::uint64_t kMostVariableBytes = std::uint64_t{64} << 20;

bool is_composite(LLVMTypeRef type) {
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

std::uint64_t member_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    default: return 1;
  }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                     : LLVMGetElementType(type);
}

std::int64_t member_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index) {
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMOffsetOfElement(layout, type, index);
  return index * LLVMABISizeOfType(layout, LLVMGetElementType(type));
}

// None for a type that registers cannot hold.
std::vector<Scalar> scalars_of_simple(LLVMTypeRef type) {
  constexpr Scalar kWord = Scalar::of(Type::U32);
  constexpr Scalar kLong = Scalar::of(Type::U64);
  switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return {Scalar::of(Type::F16)};
    case LLVMBFloatTypeKind: return {Scalar::of(Type::BF16)};
    case LLVMFloatTypeKind: return {Scalar::of(Type::F32)};
    case LLVMDoubleTypeKind: return {Scalar::of(Type::F64)};
    case LLVMIntegerTypeKind: {
      const unsigned bits = LLVMGetIntTypeWidth(type);
      std::vector<Scalar> words(bits / 64, kLong);
      if (bits % 64 != 0) words.push_back(Scalar::integer(static_cast<int>(bits % 64)));
      return words;
    }
    case LLVMPointerTypeKind:
      switch (LLVMGetPointerAddressSpace(type)) {
        case Flat:
        case Global:
        case ReadOnly: return {kLong};
        case Lds:
        case Private: return {kWord};
        case Resource: return {kLong, kLong};
        case FatPointer: return {kLong, kLong, kWord};
        default: return {};
      }
    default: return {};
  }
}

}  // namespace

const Translator::Shape& Translator::shape_of(LLVMTypeRef type) {
  if (const auto known = shapes_.find(type); known != shapes_.end()) return known->second;
  const auto refuse = [&] { unsupported("type " + take_message(LLVMPrintTypeToString(type))); };
  Shape shape;
  if (is_composite(type)) {
    if (member_count(type) > kMostScalars || LLVMTypeIsSized(type) == 0) refuse();
    for (unsigned i = 0; i < member_count(type) && shape.scalars.size() <= kMostScalars; ++i) {
      const Shape& member = shape_of(member_type(type, i));
      const std::int64_t start = member_offset(module_.layout(), type, i);
      shape.scalars.insert(shape.scalars.end(), member.scalars.begin(), member.scalars.end());
      for (const std::int64_t offset : member.offsets) shape.offsets.push_back(start + offset);
    }
  } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
    shape.scalars = scalars_of_simple(type);
    if (shape.scalars.empty()) refuse();
    for (int i = 0; i < std::ssize(shape.scalars); ++i) shape.offsets.push_back(8 * i);
  }
  if (shape.scalars.size() > kMostScalars) refuse();
  return shapes_[type] = std::move(shape);
}

const std::vector<Scalar>& Translator::scalars_of(LLVMValueRef value) {
  return shape_of(LLVMTypeOf(value)).scalars;
}

Scalar Translator::element_of(LLVMValueRef value) {
  const std::vector<Scalar>& scalars = scalars_of(value);
  if (scalars.empty() || scalars.size() != member_count(LLVMTypeOf(value))) {
    unsupported("operation on " + take_message(LLVMPrintTypeToString(LLVMTypeOf(value))));
  }
  return scalars[0];
}

Value Translator::value_of(LLVMValueRef value) {
  if (LLVMIsConstant(value) != 0) return constant_value(value);
  const auto known = values_.find(value);
  if (known == values_.end()) unsupported("operand");
  return known->second;
}

Value Translator::zeros_like(LLVMValueRef value) {
  return Value(scalars_of(value).size(), constant(0));
}

// Evaluated at each use, since no one place dominates them all.
Value Translator::constant_value(LLVMValueRef value) {
  const std::vector<Scalar>& scalars = scalars_of(value);
  Value result;
  if (LLVMIsUndef(value) != 0) {
    for (const Scalar scalar : scalars) result.push_back(out_.undefined(scalar.type));
    return result;
  }
  if (LLVMIsNull(value) != 0) return zeros_like(value);
  if (LLVMIsAGlobalVariable(value) != nullptr) return {address_of_global(value)};
  if (LLVMIsAConstantExpr(value) != nullptr) {
    return translate_operation(value, LLVMGetConstOpcode(value));
  }
  if (is_composite(LLVMTypeOf(value))) {
    for (unsigned i = 0; i < member_count(LLVMTypeOf(value)); ++i) {
      const Value member = constant_value(LLVMGetAggregateElement(value, i));
      result.insert(result.end(), member.begin(), member.end());
    }
    return result;
  }
  if (LLVMIsAConstantFP(value) != nullptr) {
    value = LLVMConstBitCast(value, LLVMIntTypeInContext(module_.context(), scalars[0].bits));
  }
  if (LLVMIsAConstantInt(value) == nullptr || scalars.size() != 1) unsupported("constant");
  return {Operand::immediate(LLVMConstIntGetZExtValue(value))};
}

Operand Translator::add_variable(Variable variable) {
  if (static_cast<std::uint64_t>(variable.size) > kMostVariableBytes) {
    unsupported(fmt::format("variable of more than {} MiB", kMostVariableBytes >> 20));
  }
  out_.program.variables.push_back(std::move(variable));
  return Operand::address_of(static_cast<int>(out_.program.variables.size()) - 1);
}

Operand Translator::address_of_global(LLVMValueRef global) {
  const unsigned address_space = address_space_of(global);
  const Space space = address_space == Lds        ? Space::Shared
                      : address_space == ReadOnly ? Space::Constant
                                                  : Space::Global;
  if (!globals_.contains(global)) {
    auto* type = LLVMGlobalGetValueType(global);
    auto* initial = LLVMGetInitializer(global);
    const std::string name(name_of_value(global));
    if (address_space > ReadOnly || (initial == nullptr && space != Space::Shared)) {
      unsupported(fmt::format("use of @{}, which the module does not lay out", name));
    }
    const auto size = static_cast<std::int64_t>(LLVMABISizeOfType(module_.layout(), type));
    const auto alignment =
        std::max(LLVMGetAlignment(global), LLVMABIAlignmentOfType(module_.layout(), type));
    const Operand address = add_variable({.name = name,
                                          .space = space,
                                          .size = size,
                                          .alignment = static_cast<int>(std::min(alignment, 256U)),
                                          .dynamic = space == Space::Shared && size == 0});
    globals_[global] = address;
    if (space != Space::Shared) {
      Bytes bytes;
      write_initial(bytes, initial, 0);
      out_.program.variables[address.value].initial = std::move(bytes);
    }
  }
  return space == Space::Constant ? out_.to_generic(space, globals_[global]) : globals_[global];
}

void Translator::write_initial(Bytes& bytes, LLVMValueRef value, std::int64_t offset) {
  auto* type = LLVMTypeOf(value);
  if (LLVMIsNull(value) != 0 || LLVMIsUndef(value) != 0) return;
  if (LLVMIsAConstantExpr(value) != nullptr || LLVMIsAGlobalValue(value) != nullptr) {
    unsupported("variable that starts out holding an address");
  }
  if (is_composite(type)) {
    for (unsigned i = 0; i < member_count(type); ++i) {
      write_initial(bytes, LLVMGetAggregateElement(value, i),
                    offset + member_offset(module_.layout(), type, i));
    }
    return;
  }
  const Type stored = element_of(value).type;
  bytes.resize(offset + size_of(stored));
  store_element(std::span(bytes).subspan(offset), stored, 0, constant_value(value)[0].value);
}

Value Translator::access_member(LLVMValueRef instruction, bool inserts) {
  auto* type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  Value whole = operand(instruction, 0);
  auto first = whole.begin();
  for (const unsigned index :
       std::span(LLVMGetIndices(instruction), LLVMGetNumIndices(instruction))) {
    for (unsigned i = 0; i < index; ++i)
      first += std::ssize(shape_of(member_type(type, i)).scalars);
    type = member_type(type, index);
  }
  if (!inserts) return {first, first + std::ssize(shape_of(type).scalars)};
  const Value member = operand(instruction, 1);
  std::copy(member.begin(), member.end(), first);
  return whole;
}

Value Translator::access_element(LLVMValueRef user, bool inserts) {
  const Type type = element_of(LLVMGetOperand(user, 0)).type;
  auto* index_value = LLVMGetOperand(user, inserts ? 2 : 1);
  const Operand index =
      out_.resize(Scalar::of(Type::U64), element_of(index_value), value_of(index_value)[0]);
  Value vector = operand(user, 0);
  const bool is_known = index.kind == Operand::Kind::Immediate && index.value < vector.size();
  const auto is_at = [&](std::size_t i) {
    return out_.compare(Relation::Eq, Type::U64, index, Operand::immediate(i));
  };
  if (!inserts) {
    if (is_known) return {vector[index.value]};
    Operand element = out_.undefined(type);
    for (std::size_t i = 0; i < vector.size(); ++i) {
      element = out_.select(type, is_at(i), vector[i], element);
    }
    return {element};
  }
  const Operand element = operand(user, 1)[0];
  if (is_known) vector[index.value] = element;
  for (std::size_t i = 0; i < vector.size() && !is_known; ++i) {
    vector[i] = out_.select(type, is_at(i), element, vector[i]);
  }
  return vector;
}

Value Translator::shuffle_vector(LLVMValueRef user) {
  if (LLVMIsAShuffleVectorInst(user) == nullptr) unsupported("constant");
  const Type type = element_of(user).type;
  Value both = operand(user, 0);
  const Value second = operand(user, 1);
  both.insert(both.end(), second.begin(), second.end());
  Value result;
  for (unsigned i = 0; i < LLVMGetNumMaskElements(user); ++i) {
    const int source = LLVMGetMaskValue(user, i);
    result.push_back(source < 0 ? out_.undefined(type) : both[source]);
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
