// Float arithmetic in any format and rounding mode. Formats narrower than a double are computed in
// double precision, in a way that makes the second rounding harmless.
#include <bit>
#include <cfenv>
#include <cmath>
#include <stdexcept>

#include "sim/alu_bits.hpp"

namespace redfuzz::alu {
namespace {

// Rounds magnitude * 2^exponent, with its sign, to `type`.
Bits round_scaled(Type type, Rounding rounding, bool negative, Bits magnitude, int exponent) {
  const Bits sign = negative ? sign_bit(type) : 0;
  if (magnitude == 0) return sign;
  const int zeros = std::countl_zero(magnitude);
  magnitude <<= zeros;
  const int biased = exponent + 63 - zeros + max_exponent_of(type);
  const int dropped = 64 - precision_of(type) + std::max(0, 1 - biased);
  const Bits kept = dropped < 64 ? magnitude >> dropped : 0;
  const Bits rest = dropped <= 64 ? magnitude << (64 - dropped) : 1;  // a half is the top bit
  const bool nearest = rounding == Rounding::Nearest;
  const bool outward = rounding == (negative ? Rounding::Down : Rounding::Up);
  const bool up = nearest ? rest > (Bits{1} << 63) - (kept & 1) : outward && rest != 0;
  const Bits scale = static_cast<Bits>(std::max(biased, 1) - 1) << (precision_of(type) - 1);
  return sign | std::min(scale + kept + (up ? 1 : 0), highest(type) - (nearest || outward ? 0 : 1));
}

Bits round_double(Type type, Rounding rounding, double value) {
  if (std::isnan(value)) return canonical_nan(type);
  if (std::isinf(value)) return value < 0 ? lowest(type) : highest(type);
  const Bits bits = std::bit_cast<Bits>(value);
  const int biased = static_cast<int>(bits >> 52 & 0x7ff);
  return round_scaled(type, rounding, std::signbit(value),
                      (bits & low_bits(52)) | (biased != 0 ? Bits{1} << 52 : 0),
                      std::max(biased, 1) - 1075);
}

// An inexact sum is made odd, so that it never sits on a narrower format's value or tie.
double sum_to_odd(double x, double y, Rounding rounding) {
  const double sum = x + y;
  if (sum == 0) return rounding == Rounding::Down ? -(-x - y) : sum;
  const double y_part = sum - x;
  const double error = (x - (sum - y_part)) + (y - y_part);
  if (!std::isfinite(sum) || error == 0) return sum;
  const Bits toward_zero = std::bit_cast<Bits>(sum) - ((error < 0) != (sum < 0) ? 1 : 0);
  return std::bit_cast<double>(toward_zero | 1);
}

double in_double_precision(Opcode opcode, double x, double y, double z) {
  switch (opcode) {
    case Opcode::Add: return x + y;
    case Opcode::Sub: return x - y;
    case Opcode::Mul: return x * y;
    case Opcode::MulAdd: return std::fma(x, y, z);
    case Opcode::Div: return x / y;
    case Opcode::Sqrt: return std::sqrt(x);
    case Opcode::ReciprocalSqrt: return 1 / std::sqrt(x);
    case Opcode::Reciprocal: return 1 / x;
    case Opcode::Exp2: return std::exp2(x);
    case Opcode::Log2: return std::log2(x);
    case Opcode::Sin: return std::sin(x);
    case Opcode::Cos: return std::cos(x);
    case Opcode::Tanh: return std::tanh(x);
    default: throw std::logic_error("not a rare float operation");
  }
}

double arithmetic(Operation operation, double x, double y, double z) {
  const Rounding rounding = operation.rounding;
  if (operation.type != Type::F64) {
    // Products are exact here, and a quotient or root lands on a narrow value only if it is one.
    if (operation.opcode == Opcode::Add) return sum_to_odd(x, y, rounding);
    if (operation.opcode == Opcode::Sub) return sum_to_odd(x, -y, rounding);
    if (operation.opcode == Opcode::MulAdd) return sum_to_odd(x * y, z, rounding);
  } else if (rounding != Rounding::Nearest) {
    constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    volatile double value = x;  // keeps the arithmetic between the two changes of mode
    std::fesetround(kModes[static_cast<int>(rounding)]);
    value = in_double_precision(operation.opcode, value, y, z);
    std::fesetround(FE_TONEAREST);
    return value;
  }
  return in_double_precision(operation.opcode, x, y, z);
}

double round_to_integral(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::Zero: return std::trunc(x);
    case Rounding::Down: return std::floor(x);
    case Rounding::Up: return std::ceil(x);
    default: return std::nearbyint(x);
  }
}

Bits float_to_integer(Operation operation, double x) {
  const Type type = operation.type;
  if (std::isnan(x)) return operation.from == Type::F64 || size_of(type) == 8 ? sign_bit(type) : 0;
  x = round_to_integral(x, operation.rounding);
  if (x <= to_double(type, lowest(type))) return lowest(type);
  if (x >= to_double(type, highest(type))) return highest(type);
  return (x < 0 ? -static_cast<Bits>(-x) : static_cast<Bits>(x)) & mask_of(type);
}

Bits flushed(Type type, Bits x) { return (x & highest(type)) == 0 ? x & sign_bit(type) : x; }

Bits convert(Operation operation, Bits a) {
  const auto [opcode, type, from, relation, rounding, flags] = operation;
  if (is_integer(from)) {
    const Bits value = Format(from).extend(a);
    const bool negative = is_signed(from) && (a & sign_bit(from)) != 0;
    return round_scaled(type, rounding, negative, negative ? -value : value, 0);
  }
  const bool flush = operation.has(FlushSubnormals);
  const double x = to_double(from, flush && from == Type::F32 ? flushed(from, a) : a);
  if (is_integer(type)) return float_to_integer(operation, x);
  const Bits result =
      round_double(type, rounding, type == from ? round_to_integral(x, rounding) : x);
  return flush && type == Type::F32 ? flushed(type, result) : result;
}

Bits unflushed_result(Operation operation, Bits a, Bits b, Bits c) {
  const Type type = operation.type;
  switch (operation.opcode) {
    case Opcode::Neg: return float_bits_result<Opcode::Neg>(Setup(operation), a, b, c);
    case Opcode::Abs: return float_bits_result<Opcode::Abs>(Setup(operation), a, b, c);
    case Opcode::Min: return float_bits_result<Opcode::Min>(Setup(operation), a, b, c);
    case Opcode::Max: return float_bits_result<Opcode::Max>(Setup(operation), a, b, c);
    case Opcode::CopySign: return float_bits_result<Opcode::CopySign>(Setup(operation), a, b, c);
    default: break;
  }
  const double value =
      arithmetic(operation, to_double(type, a), to_double(type, b), to_double(type, c));
  // Hardware flushes what is below the normal range once rounded to full precision.
  if (operation.has(FlushSubnormals) && (round_double(type, operation.rounding, 2 * value) &
                                         highest(type)) <= Bits{1} << (precision_of(type) - 1)) {
    return std::signbit(value) ? sign_bit(type) : 0;
  }
  return round_double(type, operation.rounding, value);
}

}  // namespace

Bits rare_float_result(Operation operation, Bits a, Bits b, Bits c, Bits /*d*/) {
  const Type type = operation.type;
  const auto flush = [&](Bits x) { return operation.has(FlushSubnormals) ? flushed(type, x) : x; };
  if (operation.opcode == Opcode::Compare) {
    return float_bits_result<Opcode::Compare>(Setup(operation), flush(a), flush(b), c);
  }
  const Bits result = operation.opcode == Opcode::Convert
                          ? convert(operation, a)
                          : flush(unflushed_result(operation, flush(a), flush(b), flush(c)));
  if (!operation.has(Saturate) || !is_float(type)) return result;
  // As unsigned numbers, NaNs and all negative values lie above infinity.
  return result > highest(type) ? 0 : std::min(result, from_double(type, 1));
}

}  // namespace redfuzz::alu
