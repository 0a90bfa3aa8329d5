#include <functional>

#include "oracles/operators/rounding.hpp"

namespace redfuzz::oracle {
namespace {

struct RealProduct {
  const Rounding* rounding;
  double total = 1;
  // Every partial product of the finite, non-zero factors lies between these.
  double greatest = 1;
  double least = 1;
  double odd_part = 1;
  std::int64_t roundings = 0;  // multiplying by a power of two is exact

  void add(double value) {
    total *= value;
    const double size = std::abs(value);
    if (size == 0 || !std::isfinite(size)) return;
    greatest *= std::max(size, 1.0);
    least *= std::min(size, 1.0);
    roundings += (std::bit_cast<Bits>(size) & low_bits(52)) != 0 ? 1 : 0;
    if (odd_part * rounding->unit < 1) odd_part *= size / lowest_bit(size);
  }

  // The errors of all the multiplications compound, however shallow the tree.
  Allowed result() const {
    const double count = roundings * (1 + rounding->input_roundings);
    const double share =
        odd_part * rounding->unit < 1 ? 0 : growth(count, rounding->unit + 2 * kOwnUnit);
    if (greatest * (1 + share) > rounding->largest ||
        least * (1 - share) < rounding->least_normal) {
      return kAnything;
    }
    return {.value = total, .error = std::isfinite(total) ? std::abs(total) * share : 0};
  }
};

}  // namespace

void product(const Problem& problem, std::span<Allowed> allowed) {
  if (!problem.has_reals()) {
    fold_integers(problem, 1, std::multiplies{}, allowed);
    return;
  }
  const Rounding rounding(problem);
  fold_rows(problem, problem.reals, RealProduct{&rounding}, allowed);
}

}  // namespace redfuzz::oracle
