// The pure operations that need only integer arithmetic, for one lane. They have no branches on
// data and take the type as loop-invariant masks, so one vector loop serves every width.
#pragma once

#include <algorithm>

#include "ir/operation.hpp"

namespace redfuzz::alu {

struct Format {
  Bits mask;
  Bits sign;
  Bits bias;      // the sign bit of a signed integer, else 0; x ^ bias orders as unsigned
  Bits infinity;  // of a float
  int width;

  [[gnu::always_inline]] constexpr explicit Format(Type type)
      : mask(mask_of(type)),
        sign(sign_bit(type)),
        bias(is_signed(type) ? sign : 0),
        infinity(is_float(type) ? highest(type) : 0),
        width(8 * size_of(type)) {}

  constexpr Bits rank(Bits x) const { return (x & mask) ^ bias; }
  constexpr Bits extend(Bits x) const { return rank(x) - bias; }
  constexpr Bits magnitude(Bits x) const { return x & (sign - 1); }
  constexpr bool is_nan(Bits x) const { return magnitude(x) > infinity; }
  // Orders floats as unsigned numbers, with -0 below +0.
  constexpr Bits float_rank(Bits x) const { return (x ^ ((x & sign) != 0 ? mask : sign)) & mask; }
};

// What a loop computes once from its operation.
struct Setup {
  Format type;
  Format from;
  Bits less, equal, greater, unordered;  // a comparison's result for each outcome
  Bits propagate_nan;

  [[gnu::always_inline]] constexpr explicit Setup(Operation operation)
      : type(operation.type),
        from(operation.from),
        less(static_cast<Bits>(operation.relation) & 1),
        equal(static_cast<Bits>(operation.relation) >> 1 & 1),
        greater(static_cast<Bits>(operation.relation) >> 2 & 1),
        unordered(static_cast<Bits>(operation.relation) >> 3 & 1),
        propagate_nan(operation.has(PropagateNan) ? ~Bits{0} : 0) {}

  constexpr Bits compare(Bits x, Bits y) const { return x < y ? less : x == y ? equal : greater; }
};

// Also moves, selects and packs floats, as bits.
template <Opcode Code>
[[gnu::always_inline]] constexpr Bits integer_result(const Setup& setup, Bits a, Bits b, Bits c) {
  using enum Opcode;
  const Format& type = setup.type;
  const Bits count = b & 0xffffffff;
  Bits result = a;
  if constexpr (Code == Add) result = a + b;
  if constexpr (Code == Sub) result = a - b;
  if constexpr (Code == Mul) result = a * b;
  if constexpr (Code == MulAdd) result = a * b + c;
  if constexpr (Code == Neg) result = -a;
  if constexpr (Code == Abs) result = (a & type.bias) != 0 ? -a : a;
  if constexpr (Code == Min) result = type.rank(a) < type.rank(b) ? a : b;
  if constexpr (Code == Max) result = type.rank(a) < type.rank(b) ? b : a;
  if constexpr (Code == And) result = a & b;
  if constexpr (Code == Or) result = a | b;
  if constexpr (Code == Xor) result = a ^ b;
  if constexpr (Code == Not) result = ~a;
  if constexpr (Code == ShiftLeft) result = (a << (count & 63)) & (count < 64 ? ~Bits{0} : 0);
  if constexpr (Code == ShiftRight) {
    const Bits fill = (a & type.bias) != 0 ? ~Bits{0} : 0;
    result = ((((a ^ fill) & type.mask) >> (count & 63)) & (count < 64 ? ~Bits{0} : 0)) ^ fill;
  }
  if constexpr (Code == Compare) result = setup.compare(type.rank(a), type.rank(b));
  if constexpr (Code == Select) result = (c & 1) != 0 ? a : b;
  if constexpr (Code == Convert) result = setup.from.extend(a);
  if constexpr (Code == Pack) result = (a & type.mask >> type.width / 2) | b << type.width / 2;
  if constexpr (Code == Unpack) result = a >> (b * type.width & 63);
  return result & type.mask;
}

template <Opcode Code>
[[gnu::always_inline]] constexpr Bits float_bits_result(const Setup& setup, Bits a, Bits b,
                                                        Bits /*c*/) {
  using enum Opcode;
  const Format& type = setup.type;
  const Bits a_nan = type.is_nan(a) ? ~Bits{0} : 0;
  const Bits b_nan = type.is_nan(b) ? ~Bits{0} : 0;
  Bits result = 0;
  if constexpr (Code == Neg) result = a ^ type.sign;
  if constexpr (Code == Abs) result = type.magnitude(a);
  if constexpr (Code == CopySign) result = (a & type.sign) | type.magnitude(b);
  if constexpr (Code == Min || Code == Max) {
    result = (type.float_rank(a) < type.float_rank(b)) == (Code == Min) ? a : b;
    result = a_nan != 0 ? b : b_nan != 0 ? a : result;
    const Bits nan = (a_nan & b_nan) | ((a_nan | b_nan) & setup.propagate_nan);
    result = nan != 0 ? type.sign - 1 : result;
  }
  if constexpr (Code == Compare) {
    result = setup.compare(type.float_rank(a), type.float_rank(b));
    result = type.magnitude(a | b) == 0 ? setup.equal : result;
    result = (a_nan | b_nan) != 0 ? setup.unordered : result;
  }
  return result & type.mask;
}

// The operations that have no vector loop, one lane at a time.
Bits rare_integer_result(Operation operation, Bits a, Bits b, Bits c, Bits d);
Bits rare_float_result(Operation operation, Bits a, Bits b, Bits c, Bits d);

}  // namespace redfuzz::alu
