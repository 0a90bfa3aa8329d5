// Inputs for min, max, argmin and argmax.
#include <cmath>
#include <limits>

#include "generators/patterns/pattern.hpp"

namespace redfuzz::patterns {
namespace {

constexpr int kTopRank = 100;

bool wants_least(const Row& row) {
  return row.expectation.op == Op::Min || row.expectation.op == Op::ArgMin;
}

// Ranks are small numbers that every type holds. The greatest rank wins, whatever the operator.
template <class Value>
Value of_rank(bool least, std::uint64_t rank) {
  return static_cast<Value>(static_cast<std::int64_t>(least ? kTopRank + 1 - rank : rank));
}

// The patterns that need only an order. Returns false for the others.
template <class Value>
bool fill_by_rank(const Row& row, std::span<Value> values) {
  const bool least = wants_least(row);
  const auto top = [&] { return of_rank<Value>(least, 1 + row.number % kTopRank); };
  switch (row.input.pattern) {
    case Pattern::OneHot:
      std::ranges::fill(values, of_rank<Value>(least, 0));
      row.place(values, 1, top);
      return true;
    case Pattern::Sparse:
      std::ranges::fill(values, of_rank<Value>(least, 0));
      row.place(values, 4, [&] { return of_rank<Value>(least, 1 + row.random.below(kTopRank)); });
      return true;
    case Pattern::Ties: {
      const bool is_flat = row.input.positions.empty() && row.form(3) == 2;
      const int count = row.form(3) == 0 ? 2 : 2 + static_cast<int>(values.size() / 8);
      std::ranges::fill(values, is_flat ? top() : of_rank<Value>(least, 0));
      row.place(values, count, top);
      return true;
    }
    default: return false;
  }
}

// In a scan, only an element that beats all before it shows.
template <class Value, class Less>
void order_for_scan(const Row& row, std::span<Value> values, Less less) {
  if (row.expectation.scan == Scan::None || row.input.pattern != Pattern::Distinct) return;
  std::ranges::sort(values, less);
  if (wants_least(row)) std::ranges::reverse(values);
  for (std::size_t i = 1; i < values.size(); i += 1 + row.random.below(4)) {
    std::swap(values[i], values[i - 1]);
  }
}

}  // namespace

void fill_real_extreme(const Row& row, std::span<double> values) {
  if (fill_by_rank(row, values)) return;
  const Pattern pattern = row.input.pattern;
  const double centre = pattern == Pattern::Negative ? -60 : pattern == Pattern::Positive ? 60 : 0;
  row.draw_each(values, [=](RandomBits& bits) { return centre + 50 * bits.real(); });
  order_for_scan(row, values, std::less{});

  if (pattern == Pattern::Limits || pattern == Pattern::Infinities) {
    const double end =
        pattern == Pattern::Limits ? row.room.largest : std::numeric_limits<double>::infinity();
    const double winning = wants_least(row) ? -end : end;
    const double ordinary = values[0];
    if (row.form(3) != 2) std::ranges::fill(values, -winning);
    if (row.form(3) != 0)
      row.place(values, 1, [&] { return row.form(3) == 1 ? ordinary : winning; });
  } else if (pattern == Pattern::Close && (row.form(2) == 0 || !row.input.positions.empty())) {
    const double next = 1 + std::ldexp(1, 1 - precision_of(row.room.type));
    std::ranges::fill(values, wants_least(row) ? next : 1);
    row.place(values, 1, [&] { return wants_least(row) ? 1 : next; });
  } else if (pattern == Pattern::Close) {
    std::ranges::fill(values, -0.0);
  } else if (pattern == Pattern::Nans && row.expectation.nan != NanRule::Untried) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const std::size_t run = row.form(3) == 2 ? values.size() : row.random.below(values.size());
    if (row.form(3) == 0 || !row.input.positions.empty()) {
      row.place(values, 1 + static_cast<int>(row.random.below(2)), [=] { return nan; });
    } else {
      std::ranges::fill(values.first(run), nan);
    }
  }
}

void fill_integer_extreme(const Row& row, std::span<Bits> values) {
  if (fill_by_rank(row, values)) return;
  const Type type = row.room.type;
  const Bits sign = sign_bit(type);
  const Bits mask = mask_of(type);
  switch (row.input.pattern) {
    case Pattern::Negative:
      row.draw_each(values, [=](RandomBits& bits) { return bits.next() | sign; });
      break;
    case Pattern::Positive:
      row.draw_each(values, [=](RandomBits& bits) { return bits.below(sign - 1) + 1; });
      break;
    case Pattern::Limits:
    case Pattern::Infinities: {
      const Bits losing = wants_least(row) ? highest(type) : lowest(type);
      std::ranges::fill(values, losing);
      if (row.form(3) == 1) row.place(values, 1, [=] { return losing ^ 1; });
      if (row.form(3) == 2) fill_integer_limits(row, values);
      break;
    }
    default: row.draw_each(values, [=](RandomBits& bits) { return bits.next() & mask; });
  }
  order_for_scan(row, values,
                 [low = lowest(type)](Bits a, Bits b) { return (a ^ low) < (b ^ low); });
}

}  // namespace redfuzz::patterns
