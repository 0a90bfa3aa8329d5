// Float functions under LLVM's names and those of AMD's maths library. Those that no instruction
// computes exactly are worked out in double precision.
#include <array>
#include <numbers>
#include <unordered_map>

#include "read/llvm/library.hpp"

namespace redfuzz::llvm_ir {
namespace float_functions {
namespace {

using enum Opcode;
constexpr Type kDouble = Type::F64;

Operand real(double value) { return Operand::immediate(std::bit_cast<Bits>(value)); }

Operand inexact(Writer& out, Opcode opcode, Operand a, Operand b = {}) {
  return out.compute({.opcode = opcode, .type = kDouble, .flags = Inexact}, a, b);
}

template <Opcode Code, int Arguments, std::uint8_t Flags = 0>
Operand direct(Writer& out, Scalar scalar, const Value& x) {
  const std::uint8_t flags = scalar.type == Type::F32 ? Flags : Flags & ~FlushSubnormals;
  return out.compute({.opcode = Code, .type = scalar.type, .flags = flags}, x[0],
                     Arguments > 1 ? x.at(1) : Operand{}, Arguments > 2 ? x.at(2) : Operand{});
}

template <Rounding Mode>
Operand rounded(Writer& out, Scalar scalar, const Value& x) {
  return out.compute(
      {.opcode = Convert, .type = scalar.type, .from = scalar.type, .rounding = Mode}, x[0]);
}

template <Operand (*Function)(Writer&, const Value&), int Floats = 1>
Operand in_double(Writer& out, Scalar scalar, const Value& x) {
  Value wide = x;
  for (int i = 0; i < Floats; ++i) wide.at(i) = out.convert(kDouble, scalar.type, x.at(i));
  return out.convert(scalar.type, kDouble, Function(out, wide));
}

Operand exponential(Writer& out, const Value& x) {
  return inexact(out, Exp2, inexact(out, Mul, x[0], real(std::numbers::log2e)));
}
Operand power_of_ten(Writer& out, const Value& x) {
  return exponential(out, {inexact(out, Mul, x[0], real(std::numbers::ln10))});
}
Operand logarithm(Writer& out, const Value& x) {
  return inexact(out, Mul, inexact(out, Log2, x[0]), real(std::numbers::ln2));
}
Operand decimal_logarithm(Writer& out, const Value& x) {
  return inexact(out, Mul, logarithm(out, x), real(std::numbers::log10e));
}

// Where 1 + x is rounded, scaling by x over the rounded x cancels the error.
Operand logarithm_of_one_plus(Writer& out, const Value& x) {
  const Operand sum = out.apply(Add, kDouble, x[0], real(1));
  const Operand kept = out.apply(Sub, kDouble, sum, real(1));
  const Operand plain = logarithm(out, {sum});
  const Operand scaled = inexact(out, Mul, plain, inexact(out, Div, x[0], kept));
  const Operand near =
      out.select(kDouble, out.compare(Relation::Eq, kDouble, kept, real(0)), x[0], scaled);
  return out.select(kDouble, out.compare(Relation::Eq, kDouble, kept, x[0]), plain, near);
}

Operand exponential_less_one(Writer& out, const Value& x) {
  // 2t / (1 - t) with t = tanh(x / 2) keeps the digits that e^x - 1 would cancel.
  const Operand t = inexact(out, Tanh, inexact(out, Mul, x[0], real(0.5)));
  const Operand near = inexact(out, Div, inexact(out, Add, t, t), inexact(out, Sub, real(1), t));
  const Operand far = inexact(out, Sub, exponential(out, x), real(1));
  return out.select(kDouble, out.compare(Relation::Lt, kDouble, x[0], real(1)), near, far);
}

Operand truncated(Writer& out, Operand value) {
  return rounded<Rounding::Zero>(out, Scalar::of(kDouble), {value});
}

Operand round_half_away(Writer& out, const Value& x) {
  const Operand just_under_half = out.apply(CopySign, kDouble, x[0], real(0x1.fffffffffffffp-2));
  return truncated(out, out.apply(Add, kDouble, x[0], just_under_half));
}

Operand float_remainder(Writer& out, const Value& x) {
  const Operand times = out.apply(Neg, kDouble, truncated(out, inexact(out, Div, x[0], x[1])));
  return out.apply(CopySign, kDouble, x[0], out.apply(MulAdd, kDouble, times, x[1], x[0]));
}

Operand power(Writer& out, const Value& x) {
  const auto is_whole = [&](Operand value) {
    return out.compare(Relation::Eq, kDouble, truncated(out, value), value);
  };
  const Operand twos = inexact(out, Log2, out.apply(Abs, kDouble, x[0]));
  const Operand size = inexact(out, Exp2, inexact(out, Mul, twos, x[1]));
  const Operand odd = out.apply(CopySign, kDouble, x[0], size);
  const Operand negative = out.compare(Relation::Lt, kDouble, x[0], real(0));
  const Operand nan = Operand::immediate(canonical_nan(kDouble));
  Operand result = out.select(kDouble, negative, nan, size);
  result = out.select(kDouble, is_whole(x[1]), odd, result);
  result = out.select(kDouble, is_whole(out.apply(Mul, kDouble, x[1], real(0.5))), size, result);
  result = out.select(kDouble, out.compare(Relation::Eq, kDouble, x[0], real(1)), real(1), result);
  return out.select(kDouble, out.compare(Relation::Eq, kDouble, x[1], real(0)), real(1), result);
}

Operand integer_power(Writer& out, const Value& x) {
  return power(out, {x[0], out.convert(kDouble, Type::I32, x.at(1))});
}

// In three steps, since one power of two cannot span the range from the least to the greatest.
Operand scaled_by_twos(Writer& out, const Value& x) {
  Operand value = x[0];
  Operand left = x.at(1);
  for (int step = 0; step < 3; ++step) {
    const Operand capped = out.apply(Min, Type::I32, left, constant(1023));
    const Operand twos = out.apply(Max, Type::I32, capped, constant(-969));
    const Operand field =
        out.apply(MulAdd, Type::I32, twos, constant(1 << 20), constant(1023 << 20));
    value = out.apply(Mul, kDouble, value, out.apply(Pack, Type::U64, constant(0), field));
    left = out.apply(Sub, Type::I32, left, twos);
  }
  return value;
}

Operand copy_sign(Writer& out, Scalar scalar, const Value& x) {
  return out.apply(CopySign, scalar.type, x.at(1), x[0]);
}

Operand unchanged(Writer& /*out*/, Scalar /*scalar*/, const Value& x) { return x[0]; }

Operand median(Writer& out, Scalar scalar, const Value& x) {
  const Operand low = out.apply(Min, scalar.type, x[0], x[1]);
  const Operand high = out.apply(Max, scalar.type, x[0], x[1]);
  return out.apply(Max, scalar.type, low, out.apply(Min, scalar.type, high, x[2]));
}

// Bit i of the mask stands for the i-th of: signalling NaN, quiet NaN, then -inf, -normal,
// -subnormal, -0 and their opposites in rising order.
Operand in_class(Writer& out, Scalar scalar, const Value& x) {
  const Type type = unsigned_of_size(size_of(scalar.type));
  const Bits least_normal = Bits{1} << (precision_of(scalar.type) - 1);
  const Bits infinity = highest(scalar.type);
  const Operand size = out.apply(And, type, x[0], Operand::immediate(sign_bit(type) - 1));
  const auto from = [&](Bits least, Operand chosen, Operand otherwise) {
    const Operand holds = out.compare(Relation::Ge, type, size, Operand::immediate(least));
    return out.select(Type::U32, holds, chosen, otherwise);
  };
  Operand bit = from(infinity, constant(9),
                     from(least_normal, constant(8), from(1, constant(7), constant(6))));
  const Operand negative = out.compare(Relation::Ne, type, size, x[0]);
  bit = out.select(Type::U32, negative, out.apply(Sub, Type::U32, constant(11), bit), bit);
  bit = from(infinity + least_normal / 2, constant(1), from(infinity + 1, constant(0), bit));
  return out.resize(Scalar::of(Type::Pred), Scalar::of(Type::U32),
                    out.apply(ShiftRight, Type::U32, x[1], bit));
}

// The library's tests give an i32.
template <int Classes>
Operand is_one_of(Writer& out, Scalar scalar, const Value& x) {
  return out.resize(Scalar::of(Type::U32), Scalar::of(Type::Pred),
                    in_class(out, scalar, {x[0], constant(Classes)}));
}

Operand fraction_of(Writer& out, Scalar scalar, const Value& x) {
  return split_float(out, scalar.type, x[0])[0];
}
Operand exponent_of(Writer& out, Scalar scalar, const Value& x) {
  return split_float(out, scalar.type, x[0])[1];
}

}  // namespace
}  // namespace float_functions

Value split_float(Writer& out, Type type, Operand value) {
  using namespace float_functions;
  const Operand wide = out.convert(kDouble, type, value);
  const Operand tiny = out.compare(Relation::Lt, kDouble, out.apply(Abs, kDouble, wide), real(1));
  const Operand normal =
      out.select(kDouble, tiny, out.apply(Mul, kDouble, wide, real(0x1p64)), wide);
  const Operand field = out.convert(
      Type::U32, Type::U64, out.apply(BitExtract, Type::U64, normal, constant(52), constant(11)));
  const Operand bias = out.select(Type::U32, tiny, constant(1022 + 64), constant(1022));
  const Operand exponent = out.apply(Sub, Type::I32, field, bias);
  const Operand fraction =
      out.compute({BitInsert, Type::U64}, constant(1022), normal, constant(52), constant(11));
  const Operand ordinary = out.compare(
      Relation::Lt, Type::U32, out.apply(Sub, Type::U32, field, constant(1)), constant(2046));
  return {out.select(type, ordinary, out.convert(type, kDouble, fraction), value),
          out.select(Type::U32, ordinary, exponent, constant(0))};
}

ElementFunction find_float_function(std::string_view name) {
  using namespace float_functions;
  constexpr std::uint8_t kNative = Inexact | FlushSubnormals;
  static const std::unordered_map<std::string_view, ElementFunction> kFunctions{
      {"fadd", direct<Add, 2>},
      {"fmul", direct<Mul, 2>},
      {"fmin", direct<Min, 2>},
      {"fmax", direct<Max, 2>},
      {"minnum", direct<Min, 2>},
      {"maxnum", direct<Max, 2>},
      {"minimumnum", direct<Min, 2>},
      {"maximumnum", direct<Max, 2>},
      {"minimum", direct<Min, 2, PropagateNan>},
      {"maximum", direct<Max, 2, PropagateNan>},
      {"fminimum", direct<Min, 2, PropagateNan>},
      {"fmaximum", direct<Max, 2, PropagateNan>},
      {"fabs", direct<Abs, 1>},
      {"fma", direct<MulAdd, 3>},
      {"fmuladd", direct<MulAdd, 3, Inexact>},
      {"sqrt", direct<Sqrt, 1>},
      {"rsqrt", direct<ReciprocalSqrt, 1, Inexact>},
      {"exp2", direct<Exp2, 1, Inexact>},
      {"log2", direct<Log2, 1, Inexact>},
      {"sin", direct<Sin, 1, Inexact>},
      {"cos", direct<Cos, 1, Inexact>},
      {"tanh", direct<Tanh, 1, Inexact>},
      {"amdgcn.exp2", direct<Exp2, 1, kNative>},
      {"amdgcn.log", direct<Log2, 1, kNative>},
      {"amdgcn.rcp", direct<Reciprocal, 1, kNative>},
      {"amdgcn.rsq", direct<ReciprocalSqrt, 1, kNative>},
      {"amdgcn.sqrt", direct<Sqrt, 1, kNative>},
      {"amdgcn.fdiv.fast", direct<Div, 2, kNative>},
      {"floor", rounded<Rounding::Down>},
      {"ceil", rounded<Rounding::Up>},
      {"trunc", rounded<Rounding::Zero>},
      {"rint", rounded<Rounding::Nearest>},
      {"nearbyint", rounded<Rounding::Nearest>},
      {"roundeven", rounded<Rounding::Nearest>},
      {"round", in_double<round_half_away>},
      {"exp", in_double<exponential>},
      {"exp10", in_double<power_of_ten>},
      {"log", in_double<logarithm>},
      {"log10", in_double<decimal_logarithm>},
      {"log1p", in_double<logarithm_of_one_plus>},
      {"pow", in_double<power, 2>},
      {"powi", in_double<integer_power>},
      {"pown", in_double<integer_power>},
      {"expm1", in_double<exponential_less_one>},
      {"fmod", in_double<float_remainder, 2>},
      {"ldexp", in_double<scaled_by_twos>},
      {"amdgcn.ldexp", in_double<scaled_by_twos>},
      {"amdgcn.frexp.mant", fraction_of},
      {"amdgcn.frexp.exp", exponent_of},
      {"copysign", copy_sign},
      {"canonicalize", unchanged},
      {"arithmetic.fence", unchanged},
      {"amdgcn.fmed3", median},
      {"is.fpclass", in_class},
      {"amdgcn.class", in_class},
      {"isnan", is_one_of<0x003>},
      {"isinf", is_one_of<0x204>},
      {"isfinite", is_one_of<0x1F8>},
  };
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

}  // namespace redfuzz::llvm_ir
