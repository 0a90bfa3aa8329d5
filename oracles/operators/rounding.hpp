// The model of floating-point arithmetic from which every error bound follows.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "oracles/operators/operator.hpp"

namespace redfuzz::oracle {

// The oracle's own arithmetic is in double, and its error is part of each bound.
constexpr double kOwnUnit = 0x1p-53;

// The value of the lowest bit that is set in a positive number; infinity for 0.
inline double lowest_bit(double magnitude) {
  const auto bits = std::bit_cast<Bits>(magnitude);
  const Bits rest = (bits & low_bits(52)) == 0 ? 0 : bits & (bits - 1);
  return magnitude == 0 ? kInfinity : magnitude - std::bit_cast<double>(rest);
}

// How far `count` roundings in a row can take a value, as a share of it.
inline double growth(double count, double unit) {
  const double first_order = count * unit;
  return first_order < 0.5 ? first_order / (1 - first_order) : std::expm1(first_order);
}

struct Rounding {
  double unit;  // the relative error of one rounding to the accumulator
  // The same for the steps of one-pass algorithms, whose counts and weights need f32 or better.
  double working_unit;
  double least_normal;
  // The absolute error of one operation near zero. Atomics and .ftz flush f32's subnormals.
  double underflow;
  double largest;  // that a partial result may reach
  double depth;
  double input_roundings;  // 1 where the accumulator does not hold every input

  explicit Rounding(const Problem& problem) : depth(problem.depth) {
    const Type type = problem.expectation.accumulator;
    const auto largest_of = [](Type of) { return to_double(of, highest(of) - 1); };
    // Of f16 and bf16, one has less precision and the other less range.
    const bool crosses =
        size_of(type) == 2 && (problem.input == Type::F16 || problem.output == Type::F16);
    const Type range = crosses ? Type::F16 : type;
    unit = std::ldexp(1, -precision_of(type));
    working_unit = std::min(unit, std::ldexp(1, -precision_of(Type::F32)));
    least_normal = std::ldexp(1, 1 - max_exponent_of(range));
    underflow = range == Type::F16 ? to_double(range, 1) : least_normal;
    largest = largest_of(range);
    input_roundings = holds_exactly(type, problem.input) ? 0 : 1;
  }

  // The longest chain of roundings among this many terms.
  double chain(double terms) const { return std::min(depth, terms); }

  // Of adding `terms` numbers in any order, given the sum of their magnitudes and the greatest one.
  // An addition errs by at most `unit` of its result, and by at most its smaller operand.
  double error_of_sum(double terms, double magnitude, double greatest) const {
    const double share = std::min(terms * unit, growth(chain(terms), unit));
    const double own = 2 * terms * kOwnUnit * magnitude;
    const double of_the_rest = (magnitude - greatest + own) * (1 + 2 * share);
    return std::min(share * magnitude, of_the_rest) + own + 2 * terms * underflow;
  }
};

}  // namespace redfuzz::oracle
