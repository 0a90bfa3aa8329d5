// Inputs for sums, means and variances. Most are whole numbers whose total stays exact, so that
// the oracle allows no error at all.
#include <cmath>
#include <limits>

#include "generators/patterns/pattern.hpp"

namespace redfuzz::patterns {
namespace {

constexpr int kSparseElements = 6;
constexpr std::uint64_t kSmallWeight = 61;

// Positive weights with a total within `budget`; where that is too tight, ones among zeros.
template <class Value>
void fill_weights(const Row& row, std::span<Value> values, std::uint64_t budget,
                  std::uint64_t heaviest) {
  const std::uint64_t most = std::min(budget / values.size(), heaviest);
  if (most > 0) {
    row.draw_each(values, [=](RandomBits& bits) {
      return static_cast<Value>(static_cast<std::int64_t>(bits.below(most) + 1));
    });
    return;
  }
  std::ranges::fill(values, 0);
  for (std::uint64_t i = 0; i < budget; ++i) values[row.random.below(values.size())] = 1;
}

template <class Value>
void fill_one_hot(const Row& row, std::span<Value> values, std::uint64_t budget) {
  const std::uint64_t share = budget / std::max<std::size_t>(row.input.positions.size(), 1);
  const std::uint64_t hot = 1 + row.number % std::clamp<std::uint64_t>(share, 1, kSmallWeight);
  std::ranges::fill(values, 0);
  row.place(values, 1, [&] { return static_cast<Value>(hot); });
}

// The total that a row may have, with room for the initial value.
std::uint64_t budget_of(const Row& row) {
  return row.room.exact_total / (row.expectation.initial ? 2 : 1);
}

// The magnitude up to which no partial result of this many elements overflows.
double ceiling_of(const Row& row, double length) {
  const double share = row.room.largest / (8 * length);
  return row.expectation.op == Op::Var ? std::sqrt(share) : share;
}

void scale_all(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

}  // namespace

void fill_real_sum(const Row& row, std::span<double> values) {
  const double length = values.size();
  const double ceiling = ceiling_of(row, length);
  const std::uint64_t budget = budget_of(row);
  const auto heaviest = static_cast<std::uint64_t>(
      std::clamp(ceiling, 1.0, static_cast<double>(row.room.exact_value)));
  const double modest = std::min(ceiling, 8.0);
  switch (row.input.pattern) {
    case Pattern::OneHot: fill_one_hot(row, values, budget); return;
    case Pattern::Sparse: {
      const auto most = std::clamp<std::uint64_t>(budget / kSparseElements, 1, kSmallWeight);
      std::ranges::fill(values, 0);
      row.place(values, kSparseElements,
                [&] { return std::copysign(1.0 + row.random.below(most), row.random.real()); });
      return;
    }
    case Pattern::Positive:
      row.draw_each(values, [=](RandomBits& bits) { return modest * (0.5 + 0.25 * bits.real()); });
      return;
    case Pattern::Random:
    case Pattern::Nans:
      row.draw_each(values, [=](RandomBits& bits) { return modest * bits.real(); });
      return;
    case Pattern::Ties: fill_weights(row, values, budget, 1); return;
    default: fill_weights(row, values, budget, heaviest);
  }
  switch (row.input.pattern) {
    case Pattern::Negative: scale_all(values, -1); break;
    case Pattern::Limits: {
      // Scaled exactly, to the top of the range or else to near its bottom.
      const double top = ceiling / std::max(std::ranges::max(values), 1.0);
      const double factors[] = {top, -top, 1 / ceiling_of(row, 1)};
      const double factor = factors[row.form(3)];
      if (is_float(row.room.type)) {
        scale_all(values, std::copysign(std::ldexp(1, std::ilogb(factor)), factor));
      }
      break;
    }
    case Pattern::Infinities:
      row.place(values, 1, [] { return std::numeric_limits<double>::infinity(); });
      break;
    case Pattern::Cancellation:
      for (std::size_t i = 1; 2 * i < values.size(); ++i) values[values.size() - i] = -values[i];
      break;
    default: break;
  }
}

void fill_integer_sum(const Row& row, std::span<Bits> values) {
  const auto small = [](RandomBits& bits) { return bits.below(kSmallWeight) + 1; };
  switch (row.input.pattern) {
    case Pattern::OneHot: fill_one_hot(row, values, ~Bits{0}); break;
    case Pattern::Sparse:
      std::ranges::fill(values, 0);
      row.place(values, kSparseElements, [&] { return row.random.next(); });
      break;
    case Pattern::Positive: row.draw_each(values, small); break;
    case Pattern::Negative:
      row.draw_each(values, [&](RandomBits& bits) { return -small(bits); });
      break;
    case Pattern::Ties: std::ranges::fill(values, 1 + row.number % kSmallWeight); break;
    case Pattern::Limits: fill_integer_limits(row, values); break;
    case Pattern::Distinct:  // every bit in use, and never 0
      row.draw_each(values, [mask = mask_of(row.room.type)](RandomBits& bits) {
        return bits.below(mask) + 1;
      });
      break;
    default: row.draw_each(values, [](RandomBits& bits) { return bits.next(); });
  }
  if (row.input.pattern != Pattern::Cancellation) return;
  for (std::size_t i = 1; 2 * i < values.size(); ++i) values[values.size() - i] = -values[i];
}

// No partial sum may reach the sign bit. Negative is the tripwire: it adds one negative element to
// each row, at a place that some result needs.
void fill_checked_sum(const Row& row, std::span<Bits> values) {
  const Pattern pattern = row.input.pattern;
  if (pattern == Pattern::OneHot || pattern == Pattern::Sparse) {
    fill_one_hot(row, values, budget_of(row));
    return;
  }
  const bool is_small = pattern == Pattern::Positive || pattern == Pattern::Negative;
  const std::uint64_t heaviest = pattern == Pattern::Ties ? 1
                                 : is_small               ? kSmallWeight
                                                          : row.room.exact_value;
  fill_weights(row, values, budget_of(row), heaviest);
  const auto used = values.first(values.size() - (row.expectation.scan == Scan::Exclusive));
  const bool can_be_negative =
      is_signed(row.room.type) || size_of(row.room.type) >= size_of(row.expectation.accumulator);
  if (pattern == Pattern::Negative && used.size() >= 2 && can_be_negative) {
    row.place(used, 1, [] { return ~Bits{0}; });
  }
}

}  // namespace redfuzz::patterns
