#include "model/type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "model/error.hpp"

namespace redfuzz {
namespace {

double half_to_double(Bits value) {
  const auto magnitude = static_cast<std::uint32_t>(value & 0x7fff);
  const auto sign = static_cast<std::uint32_t>(value & 0x8000) << 16;
  if (magnitude >= 0x7c00) return std::bit_cast<float>(sign | 0x7f800000 | magnitude << 13);
  // The fields line up with a float's once shifted; the product corrects the exponent's bias.
  return static_cast<double>(std::bit_cast<float>(sign | magnitude << 13)) * 0x1p112;
}

// One rounding, straight from the double: going through float would round twice.
Bits round_to_16_bits(Type type, double value) {
  if (std::isnan(value)) return canonical_nan(type);
  const Bits bits = std::bit_cast<Bits>(value);
  const Bits sign = bits >> 63 << 15;
  const int fraction_bits = precision_of(type) - 1;
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + max_exponent_of(type);
  const int dropped = 52 - fraction_bits + std::max(0, 1 - exponent);
  if (dropped > 53) return sign;
  const Bits significand = (bits & low_bits(52)) | Bits{1} << 52;
  const Bits rounded =
      (significand + low_bits(dropped - 1) + (significand >> dropped & 1)) >> dropped;
  const Bits magnitude = (static_cast<Bits>(std::max(exponent, 1) - 1) << fraction_bits) + rounded;
  return sign | std::min(magnitude, highest(type));
}

template <class Number, class... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && end == text.end();
}

}  // namespace

double to_double(Type type, Bits value) {
  switch (type) {
    case Type::F16: return half_to_double(value);
    case Type::BF16: return std::bit_cast<float>(static_cast<std::uint32_t>(value << 16));
    case Type::F32: return std::bit_cast<float>(static_cast<std::uint32_t>(value));
    case Type::F64: return std::bit_cast<double>(value);
    default:
      return is_signed(type) ? static_cast<double>(sign_extend(type, value))
                             : static_cast<double>(value);
  }
}

Bits from_double(Type type, double value) {
  if (type == Type::F64) return std::bit_cast<Bits>(value);
  if (type == Type::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return round_to_16_bits(type, value);
}

Bits from_integer(Type type, std::int64_t value) {
  if (is_float(type)) return from_double(type, static_cast<double>(value));
  return static_cast<Bits>(value) & mask_of(type);
}

std::string format_value(Type type, Bits value) {
  if (is_nan(type, value)) return "nan";
  if (type == Type::F64) return fmt::format("{}", to_double(type, value));
  if (is_float(type)) return fmt::format("{}", static_cast<float>(to_double(type, value)));
  return is_signed(type) ? std::to_string(sign_extend(type, value)) : std::to_string(value);
}

Bits parse_value(Type type, std::string_view text) {
  std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  if (is_float(type)) {
    double number = 0;
    if (read_whole(digits, number)) {
      const Bits value = from_double(type, number);
      if (std::isinf(number) || !std::isinf(to_double(type, value))) return value;
    }
  } else if (Bits number = 0; digits.starts_with("0x") || digits.starts_with("0X")) {
    if (read_whole(digits.substr(2), number, 16) && number <= mask_of(type)) return number;
  } else {
    const bool negative = digits.starts_with('-');
    digits.remove_prefix(negative ? 1 : 0);
    if (read_whole(digits, number) && number <= (negative ? lowest(type) : highest(type))) {
      return (negative ? -number : number) & mask_of(type);
    }
  }
  throw UserError(fmt::format("'{}' is not a value of type {}", text, name_of(type)));
}

}  // namespace redfuzz
