// Number formats: the only arithmetic that the oracles share with the simulator.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/names.hpp"

namespace redfuzz {

// A value of any type, zero-extended. A predicate is 0 or 1.
using Bits = std::uint64_t;

enum class Type : std::uint8_t { I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64, Pred };

constexpr auto enum_names(Type /*tag*/) {
  return name_list("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32",
                   "f64", "pred");
}

constexpr int size_of(Type type) {
  return static_cast<int>(0x1842288442211ULL >> (4 * static_cast<int>(type)) & 15);
}
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::F64; }
constexpr bool is_integer(Type type) { return type <= Type::U64; }
constexpr bool is_signed(Type type) { return is_integer(type) && static_cast<int>(type) % 2 == 0; }

constexpr Type signed_of_size(int bytes) {
  return static_cast<Type>(2 * std::countr_zero(static_cast<unsigned>(bytes)));
}
constexpr Type unsigned_of_size(int bytes) {
  return static_cast<Type>(static_cast<int>(signed_of_size(bytes)) + 1);
}

constexpr Bits low_bits(int count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }
constexpr Bits mask_of(Type type) { return type == Type::Pred ? 1 : low_bits(8 * size_of(type)); }
constexpr Bits sign_bit(Type type) { return Bits{1} << (8 * size_of(type) - 1); }
constexpr std::int64_t sign_extend(Type type, Bits value) {
  const int unused = 64 - 8 * size_of(type);
  return static_cast<std::int64_t>(value << unused) >> unused;
}

// An integer as 64 bits, by its type's signedness.
constexpr Bits extended(Type type, Bits value) {
  return is_signed(type) ? static_cast<Bits>(sign_extend(type, value)) : value & mask_of(type);
}

// Bits of a float's significand, the hidden one included.
constexpr int precision_of(Type type) {
  return type == Type::F16 ? 11 : type == Type::BF16 ? 8 : type == Type::F32 ? 24 : 53;
}
// The exponent of a float's largest finite value; 1 minus this is that of the least normal one.
constexpr int max_exponent_of(Type type) {
  return (1 << (8 * size_of(type) - precision_of(type) - 1)) - 1;
}

// The ends of a type's order: infinities for floats.
constexpr Bits highest(Type type) {
  if (is_float(type)) return (sign_bit(type) - 1) & ~low_bits(precision_of(type) - 1);
  return is_signed(type) ? sign_bit(type) - 1 : mask_of(type);
}
constexpr Bits lowest(Type type) {
  if (is_float(type)) return sign_bit(type) | highest(type);
  return is_signed(type) ? sign_bit(type) : 0;
}
constexpr bool is_nan(Type type, Bits value) {
  return is_float(type) && (value & (sign_bit(type) - 1)) > highest(type);
}
constexpr Bits canonical_nan(Type type) { return sign_bit(type) - 1; }

// Whether every value of `narrow` is also one of `wide`.
constexpr bool holds_exactly(Type wide, Type narrow) {
  if (wide == narrow) return true;
  if (is_float(narrow)) return is_float(wide) && size_of(wide) > size_of(narrow);
  if (is_float(wide)) return precision_of(wide) >= 8 * size_of(narrow);
  return size_of(wide) > size_of(narrow) && (is_signed(wide) || !is_signed(narrow));
}

// Exact, except for 64-bit integers past 2^53.
double to_double(Type type, Bits value);
// Rounds to the nearest even float. `type` must be a float type.
Bits from_double(Type type, double value);
// Wraps for integer types, rounds for floats.
Bits from_integer(Type type, std::int64_t value);

// Short text that parse_value() reads back to the same bits, NaN payloads aside.
std::string format_value(Type type, Bits value);
// Decimal, 0x hexadecimal integers, inf or nan. Throws UserError if it does not fit the type.
Bits parse_value(Type type, std::string_view text);

}  // namespace redfuzz
