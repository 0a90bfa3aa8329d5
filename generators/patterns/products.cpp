// Inputs for products and for the composition of affine maps.
#include <cmath>
#include <limits>

#include "generators/patterns/pattern.hpp"

namespace redfuzz::patterns {
namespace {

// How many powers of two a partial product may stray from 1, with room for an initial value.
int exponent_budget(const Row& row) { return std::max(std::ilogb(row.room.largest) - 6, 0); }

// Factors so near 1 that the product stays in range, yet so far that losing one shows through the
// rounding. Returns false where the types leave no such distance.
bool fill_near_one(const Row& row, std::span<double> values) {
  const double length = values.size();
  const double distance = std::min(0.5, 0.3 * exponent_budget(row) / length);
  const double noise = std::ldexp(length, -row.room.precision) + 1.0 / row.room.exact_value;
  if (distance < 16 * noise || !is_float(row.room.type)) return false;
  row.draw_each(values, [=](RandomBits& bits) {
    const double real = bits.real();
    return std::copysign(1 + distance * (0.5 + 0.5 * std::abs(real)), real);
  });
  return true;
}

// Multiplies a few elements by powers of two, and one by 3, all of which is exact.
void sprinkle_factors(const Row& row, std::span<double> values) {
  const auto any = [&]() -> double& { return values[row.random.below(values.size())]; };
  const auto count = std::min<std::int64_t>(exponent_budget(row) - 2, std::ssize(values));
  for (std::int64_t i = 0; i < count; ++i) any() *= i % 3 == 2 && is_float(row.room.type) ? 0.5 : 2;
  any() *= 3;
}

}  // namespace

void fill_real_product(const Row& row, std::span<double> values) {
  const Pattern pattern = row.input.pattern;
  if ((pattern == Pattern::Distinct || pattern == Pattern::Random) && fill_near_one(row, values)) {
    return;
  }
  std::ranges::fill(values, pattern == Pattern::Negative || pattern == Pattern::Ties ? -1 : 1);
  switch (pattern) {
    case Pattern::OneHot: row.place(values, 1, [&] { return 2.0 + row.number % 5; }); break;
    case Pattern::Sparse: row.place(values, 3, [&] { return -2.0 - row.random.below(3); }); break;
    case Pattern::Ties: break;
    case Pattern::Limits:
      values[row.random.below(values.size())] = std::ldexp(1, exponent_budget(row));
      values[row.random.below(values.size())] = std::ldexp(1, -exponent_budget(row));
      break;
    case Pattern::Infinities:
      row.place(values, 1, [] { return std::numeric_limits<double>::infinity(); });
      break;
    case Pattern::Negative:
    case Pattern::Positive: sprinkle_factors(row, values); break;
    default:
      row.draw_each(values, [](RandomBits& bits) { return std::copysign(1, bits.real()); });
      sprinkle_factors(row, values);
  }
}

// Odd factors, since a few even ones would take the product to 0 and hide everything else.
void fill_integer_product(const Row& row, std::span<Bits> values) {
  const auto small = [](RandomBits& bits) { return 3 + 2 * bits.below(7); };
  switch (row.input.pattern) {
    case Pattern::OneHot:
      std::ranges::fill(values, 1);
      row.place(values, 1, [&] { return 3 + 2 * (row.number % 61); });
      break;
    case Pattern::Sparse:
      std::ranges::fill(values, 1);
      row.place(values, 3, [&] { return 2 + row.random.below(5); });
      break;
    case Pattern::Positive: row.draw_each(values, small); break;
    case Pattern::Negative:
      row.draw_each(values, [&](RandomBits& bits) { return -small(bits); });
      break;
    case Pattern::Ties: std::ranges::fill(values, 3); break;
    case Pattern::Limits:
      fill_integer_limits(row, values);
      for (Bits& value : values) value |= 1;
      break;
    default: row.draw_each(values, [](RandomBits& bits) { return bits.next() | 1; });
  }
}

// Odd slopes, so that each map keeps all that came before it.
void fill_affine(const Row& row, std::span<Bits> values) {
  const int half = 4 * size_of(row.room.type);
  const Bits identity = Bits{1} << half;
  Bits offset = row.number % 61;
  const auto next_small = [&] { return Bits{3} << half | ++offset; };
  switch (row.input.pattern) {
    case Pattern::OneHot:
    case Pattern::Sparse:
    case Pattern::Ties:
      std::ranges::fill(values, identity);
      row.place(values, row.input.pattern == Pattern::OneHot ? 1 : 3, next_small);
      break;
    default: row.draw_each(values, [=](RandomBits& bits) { return bits.next() | identity; });
  }
}

}  // namespace redfuzz::patterns
