// Operators, comparisons and casts.
#include <array>

#include "read/llvm/library.hpp"
#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

Opcode opcode_of_binary(LLVMOpcode opcode) {
  switch (opcode) {
    case LLVMFNeg: return Opcode::Neg;
    case LLVMAdd:
    case LLVMFAdd: return Opcode::Add;
    case LLVMSub:
    case LLVMFSub: return Opcode::Sub;
    case LLVMMul:
    case LLVMFMul: return Opcode::Mul;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMFDiv: return Opcode::Div;
    case LLVMShl: return Opcode::ShiftLeft;
    case LLVMLShr:
    case LLVMAShr: return Opcode::ShiftRight;
    case LLVMAnd: return Opcode::And;
    case LLVMOr: return Opcode::Or;
    case LLVMXor: return Opcode::Xor;
    default: return Opcode::Rem;
  }
}

// The back end may then fuse, reorder or approximate it.
bool may_be_rewritten(LLVMValueRef user) {
  constexpr unsigned kFreedoms = LLVMFastMathAllowReassoc | LLVMFastMathAllowContract |
                                 LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc;
  return LLVMIsAInstruction(user) != nullptr && (LLVMGetFastMathFlags(user) & kFreedoms) != 0;
}

}  // namespace

Value Translator::binary(LLVMValueRef user, LLVMOpcode opcode) {
  const Scalar scalar = element_of(user);
  const Opcode code = opcode_of_binary(opcode);
  const bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr;
  const bool is_logic = code == Opcode::And || code == Opcode::Or || code == Opcode::Xor;
  Value result = operand(user, 0);
  const Value second = opcode == LLVMFNeg ? Value(result.size()) : operand(user, 1);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Operand a = result[i];
    const Operand b = second[i];
    if (opcode == LLVMFRem) {
      result[i] = find_float_function("fmod")(out_, scalar, {a, b});
    } else if (is_float(scalar.type)) {
      const std::uint8_t flags = may_be_rewritten(user) ? Inexact : 0;
      result[i] = out_.compute({.opcode = code, .type = scalar.type, .flags = flags}, a, b);
    } else if (is_logic) {
      result[i] = out_.apply(code, scalar.type, a, b);
    } else if (code == Opcode::ShiftLeft || code == Opcode::ShiftRight) {
      result[i] = shift(code, scalar, is_signed, a, b);
    } else {
      const Operand wide = out_.widen(scalar, a, is_signed);
      result[i] = out_.narrow(scalar, out_.apply(code, scalar.arithmetic(is_signed), wide,
                                                 out_.widen(scalar, b, is_signed)));
    }
  }
  return result;
}

// A shift by the width or more is poison in LLVM. `1 << lane` in a 64-lane wave is one.
Operand Translator::shift(Opcode opcode, Scalar scalar, bool is_signed, Operand value,
                          Operand amount) {
  const Operand count = out_.resize(Scalar::of(Type::U32), scalar, amount);
  const Operand shifted =
      out_.narrow(scalar, out_.apply(opcode, scalar.arithmetic(is_signed),
                                     out_.widen(scalar, value, is_signed), count));
  if (amount.kind == Operand::Kind::Immediate && amount.value < static_cast<Bits>(scalar.bits)) {
    return shifted;
  }
  const Operand fits = compare(scalar, LLVMIntULT, amount, constant(scalar.bits));
  return out_.select(scalar.type, fits, shifted, out_.undefined(scalar.type));
}

// `predicate` is an LLVMIntPredicate or an LLVMRealPredicate; their numbers do not overlap.
Operand Translator::compare(Scalar scalar, unsigned predicate, Operand a, Operand b) {
  using enum Relation;
  if (predicate == LLVMRealPredicateFalse) return constant(0);
  if (predicate == LLVMRealPredicateTrue) return constant(1);
  if (predicate < LLVMRealPredicateTrue) {
    constexpr std::array kReal{Eq, Gt, Ge, Lt, Le, Ne, Num, Nan, Equ, Gtu, Geu, Ltu, Leu, Neu};
    return out_.compare(kReal[predicate - LLVMRealOEQ], scalar.type, a, b);
  }
  if (predicate < LLVMIntEQ || predicate > LLVMIntSLE) unsupported("comparison");
  constexpr std::array kInteger{Eq, Ne, Gt, Ge, Lt, Le, Gt, Ge, Lt, Le};
  const bool is_signed = predicate >= LLVMIntSGT;
  const Operand wide = out_.widen(scalar, a, is_signed);
  return out_.compare(kInteger[predicate - LLVMIntEQ], scalar.arithmetic(is_signed), wide,
                      out_.widen(scalar, b, is_signed));
}

Value Translator::comparison(LLVMValueRef instruction, unsigned predicate) {
  const Scalar scalar = element_of(LLVMGetOperand(instruction, 0));
  Value result = operand(instruction, 0);
  const Value second = operand(instruction, 1);
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = compare(scalar, predicate, result[i], second[i]);
  }
  return result;
}

Value Translator::select(LLVMValueRef instruction) {
  if (auto rounded = rounding_to_bfloat(instruction)) return *rounded;
  const Value condition = operand(instruction, 0);
  Value result = operand(instruction, 1);
  const Value otherwise = operand(instruction, 2);
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] =
        out_.select(scalars_of(instruction)[i].type,
                    condition[i * condition.size() / result.size()], result[i], otherwise[i]);
  }
  return result;
}

Value Translator::cast(LLVMValueRef user, LLVMOpcode opcode) {
  auto* source = LLVMGetOperand(user, 0);
  Value result = value_of(source);
  if (opcode == LLVMBitCast) return out_.repack(scalars_of(user), scalars_of(source), result);
  const Scalar to = element_of(user);
  const Scalar from = element_of(source);
  const bool is_signed = opcode == LLVMSExt || opcode == LLVMSIToFP || opcode == LLVMFPToSI;
  for (Operand& element : result) {
    if (is_float(to.type)) {
      element =
          out_.convert(to.type, from.arithmetic(is_signed), out_.widen(from, element, is_signed));
    } else if (is_float(from.type)) {
      element = out_.narrow(
          to, out_.convert(to.arithmetic(is_signed), from.type, element, Rounding::Zero));
    } else {
      element = out_.resize(to, from, element, is_signed);
    }
  }
  return result;
}

// `name` is one of sadd, uadd, ssub, usub, smul and umul.
Value Translator::with_overflow(LLVMValueRef call, std::string_view name) {
  const Scalar scalar = element_of(LLVMGetOperand(call, 0));
  if (!scalar.fills_register() || scalars_of(call).size() != 2) unsupported("overflow test");
  const bool is_signed = name[0] == 's';
  const Type type = scalar.arithmetic(is_signed);
  const Operand a = operand(call, 0)[0];
  const Operand b = operand(call, 1)[0];
  if (name.ends_with("mul")) {
    const Operand low = out_.apply(Opcode::Mul, type, a, b);
    const Operand high = out_.apply(Opcode::MulHigh, type, a, b);
    const Operand fitting = out_.apply(Opcode::ShiftRight, type, low, constant(scalar.bits));
    return {low, out_.compare(Relation::Ne, type, high, fitting)};
  }
  const bool adds = name.ends_with("add");
  const Operand result = out_.apply(adds ? Opcode::Add : Opcode::Sub, type, a, b);
  const Operand went_back = out_.compare(adds ? Relation::Lt : Relation::Gt, type, result, a);
  const Operand negative = out_.compare(Relation::Lt, type, b, constant(0));
  return {result, out_.apply(Opcode::Xor, Type::Pred, went_back, negative)};
}

}  // namespace redfuzz::llvm_ir
