// Before gfx950 no instruction rounds to bfloat16, so compilers and headers do it with integers:
//   isnan(f) ? NaN : (bits + 0x7fff + (bits >> 16 & 1)) >> 16
// Read as the conversion that it is, it keeps a reduction within reach of the proof.
#include <algorithm>

#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace bfloat_rounding {
namespace {

bool is_instruction(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) != nullptr && LLVMGetInstructionOpcode(value) == opcode;
}

// Of a scalar, or of each element of a vector.
bool is_number(LLVMValueRef value, Bits number) {
  auto* type = LLVMTypeOf(value);
  if (LLVMIsConstant(value) == 0 || LLVMIsAConstantExpr(value) != nullptr) return false;
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
    return LLVMIsAConstantInt(value) != nullptr && LLVMConstIntGetZExtValue(value) == number;
  }
  for (unsigned i = 0; i < LLVMGetVectorSize(type); ++i) {
    if (!is_number(LLVMGetAggregateElement(value, i), number)) return false;
  }
  return true;
}

// The x of `opcode x, number`, or null. It passes null on.
LLVMValueRef operand_beside(LLVMValueRef value, LLVMOpcode opcode, Bits number) {
  const bool matches = value != nullptr && is_instruction(value, opcode) &&
                       is_number(LLVMGetOperand(value, 1), number);
  return matches ? LLVMGetOperand(value, 0) : nullptr;
}

LLVMValueRef without_bit_casts(LLVMValueRef value) {
  while (is_instruction(value, LLVMBitCast)) value = LLVMGetOperand(value, 0);
  return value;
}

void add_terms(LLVMValueRef sum, int depth, std::vector<LLVMValueRef>& terms) {
  if (depth == 0 || !is_instruction(sum, LLVMAdd)) return terms.push_back(sum);
  for (const unsigned i : {0, 1}) add_terms(LLVMGetOperand(sum, i), depth - 1, terms);
}

bool adds_the_rounding_bias(LLVMValueRef sum, LLVMValueRef real) {
  if (sum == nullptr) return false;
  std::vector<LLVMValueRef> terms;
  add_terms(sum, 2, terms);
  const auto is_bits = [&](LLVMValueRef term) {
    return term != nullptr && without_bit_casts(term) == without_bit_casts(real);
  };
  const auto is_half = [](LLVMValueRef term) { return is_number(term, 0x7FFF); };
  const auto is_last_bit = [&](LLVMValueRef term) {
    return is_bits(operand_beside(operand_beside(term, LLVMAnd, 1), LLVMLShr, 16));
  };
  return terms.size() == 3 && std::ranges::any_of(terms, is_bits) &&
         std::ranges::any_of(terms, is_half) && std::ranges::any_of(terms, is_last_bit);
}

}  // namespace
}  // namespace bfloat_rounding

std::optional<Value> Translator::rounding_to_bfloat(LLVMValueRef select) {
  using namespace bfloat_rounding;
  auto* test = LLVMGetOperand(select, 0);
  if (!is_instruction(test, LLVMFCmp)) return std::nullopt;
  const bool nan_first = LLVMGetFCmpPredicate(test) == LLVMRealUNO;
  auto* real = LLVMGetOperand(test, 0);
  auto* other = LLVMGetOperand(test, 1);
  auto* fallback = LLVMGetOperand(select, nan_first ? 1 : 2);
  if ((!nan_first && LLVMGetFCmpPredicate(test) != LLVMRealORD) ||
      (other != real && LLVMIsNull(other) == 0) || LLVMIsConstant(fallback) == 0 ||
      element_of(real).type != Type::F32 || scalars_of(real).size() != scalars_of(select).size()) {
    return std::nullopt;
  }

  auto* kept = without_bit_casts(LLVMGetOperand(select, nan_first ? 2 : 1));
  const bool is_cut = is_instruction(kept, LLVMTrunc);
  if (is_cut) kept = LLVMGetOperand(kept, 0);
  const Scalar scalar = scalars_of(select)[0];
  auto* in_place = is_cut ? nullptr : operand_beside(kept, LLVMAnd, 0xFFFF0000);
  if (scalar.bits != (is_cut ? 16 : 32) || scalars_of(kept).size() != scalars_of(real).size() ||
      !adds_the_rounding_bias(in_place != nullptr ? in_place : operand_beside(kept, LLVMLShr, 16),
                              real)) {
    return std::nullopt;
  }
  for (const Operand nan : value_of(fallback)) {
    const Bits bits =
        std::rotr(static_cast<std::uint32_t>(nan.value), in_place != nullptr ? 16 : 0);
    if (nan.kind != Operand::Kind::Immediate || bits > 0xFFFF || !is_nan(Type::BF16, bits)) {
      return std::nullopt;
    }
  }

  Value result = value_of(real);
  for (Operand& element : result) {
    element = out_.convert(Type::BF16, Type::F32, element);
    element = in_place != nullptr
                  ? out_.apply(Opcode::Pack, Type::U32, constant(0), element)
                  : out_.resize(Scalar::integer(scalar.bits), Scalar::of(Type::U16), element);
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
