// What each Pattern means for each family of operators. A filler writes one row: doubles where a
// float type is involved, which are then cut down to the input's type, and bits otherwise.
#pragma once

#include <algorithm>
#include <span>

#include "generators/random.hpp"
#include "model/contract.hpp"
#include "model/input.hpp"

namespace redfuzz::patterns {

// What the types of one expectation leave room for.
struct Room {
  Type type;                  // of the input
  std::uint64_t exact_value;  // integers up to this are inputs
  std::uint64_t exact_total;  // and up to this, partial results
  double largest;             // that inputs and partial results hold
  int precision;              // of partial results
};

struct Row {
  const Expectation& expectation;
  const Room& room;
  const Input& input;
  std::uint64_t number;
  RandomBits& random;

  // Patterns with several forms take turns by row and by seed.
  std::uint64_t form(int forms) const { return (number + input.seed % 256) % forms; }

  // Sets each of the input's positions to `give()`, or else `otherwise` random ones.
  template <class Value, class Give>
  void place(std::span<Value> values, int otherwise, Give give) const {
    const auto length = std::ssize(values);
    for (const auto position : input.positions)
      values[(position % length + length) % length] = give();
    for (int i = 0; i < otherwise && input.positions.empty(); ++i) {
      values[random.below(length)] = give();
    }
  }

  // Sets every value to `draw(bits)`.
  template <class Value, class Draw>
  void draw_each(std::span<Value> values, Draw draw) const {
    RandomBits bits = random;  // a copy stays in a register
    for (Value& value : values) value = draw(bits);
    random = bits;
  }
};

// Rows are never empty.
void fill_real_sum(const Row& row, std::span<double> values);
void fill_integer_sum(const Row& row, std::span<Bits> values);
void fill_checked_sum(const Row& row, std::span<Bits> values);
void fill_exponents(const Row& row, std::span<double> values);
void fill_real_product(const Row& row, std::span<double> values);
void fill_integer_product(const Row& row, std::span<Bits> values);
void fill_affine(const Row& row, std::span<Bits> values);
void fill_masks(const Row& row, std::span<Bits> values);
void fill_real_extreme(const Row& row, std::span<double> values);
void fill_integer_extreme(const Row& row, std::span<Bits> values);

// The ends of an integer type, and their neighbours.
inline void fill_integer_limits(const Row& row, std::span<Bits> values) {
  const Bits low = lowest(row.room.type);
  const Bits high = highest(row.room.type);
  const Bits limits[] = {low, low + 1, high, high - 1, ~Bits{0}, 0, 1, high / 2 + 1};
  row.draw_each(values, [&](RandomBits& bits) { return limits[bits.next() >> 61]; });
}

}  // namespace redfuzz::patterns
