// Inputs for `or`, and their complements for `and`. Dense bits would give all ones whatever is
// lost, so each bit has at most one owner in a row.
#include "generators/patterns/pattern.hpp"

namespace redfuzz::patterns {

void fill_masks(const Row& row, std::span<Bits> values) {
  const bool is_and = row.expectation.op == Op::And;
  const int width = 8 * size_of(row.room.type);
  const Pattern pattern = row.input.pattern;
  std::ranges::fill(values, 0);
  if (pattern == Pattern::OneHot || pattern == Pattern::Ties) {
    row.place(values, pattern == Pattern::Ties ? 2 : 1,
              [&] { return Bits{1} << row.number % width; });
  } else {
    // Some bits stay clear, to tell rows apart and to show a false identity.
    Bits owned = row.random.next();
    owned |= pattern == Pattern::Sparse ? 0 : row.random.next() | row.random.next();
    for (owned &= low_bits(width); owned != 0; owned &= owned - 1) {
      values[row.random.below(values.size())] |= owned & -owned;
    }
  }
  const Bits flip = is_and ? ~Bits{0} : 0;
  const Bits sign = sign_bit(row.room.type);
  const Bits set = pattern == Pattern::Negative ? sign : 0;
  const Bits keep = pattern == Pattern::Positive ? ~sign : ~Bits{0};
  for (Bits& value : values) value = ((value ^ flip) | set) & keep;
}

}  // namespace redfuzz::patterns
