#include <functional>

#include "oracles/operators/rounding.hpp"

namespace redfuzz::oracle {
namespace {

struct RealSum {
  const Rounding* rounding;
  double total = 0;
  double magnitude = 0;
  double greatest = 0;
  double quantum = kInfinity;  // every term is a multiple of it
  std::int64_t terms = 0;      // adding a zero is exact, so those do not count

  void add(double value) {
    const double size = std::abs(value);
    total += value;
    magnitude += size;
    greatest = std::max(greatest, size);
    quantum = std::min(quantum, lowest_bit(size));
    terms += size != 0 ? 1 : 0;
  }

  Allowed result() const {
    if (!(magnitude < rounding->largest)) return unbounded();
    // Every partial sum, in any order, is a multiple of the quantum that the accumulator holds.
    if (magnitude * rounding->unit < quantum && quantum >= rounding->underflow) {
      return {.value = total};
    }
    const double error = rounding->error_of_sum(terms, magnitude, greatest) +
                         2 * rounding->input_roundings * rounding->unit * magnitude;
    if (magnitude + error >= rounding->largest) return kAnything;
    return {.value = total, .error = error};
  }

  // Compensated summation turns an infinity into NaN.
  Allowed unbounded() const {
    const bool has_special = std::isinf(greatest) || std::isnan(magnitude);
    return has_special ? Allowed{.value = total, .or_nan = true} : kAnything;
  }
};

// An exclusive sum may be taken as the inclusive one less the element, and so share its error.
void allow_subtraction(const Problem& problem, const Rounding& rounding,
                       std::span<Allowed> allowed) {
  Allowed* prefix = allowed.data();
  for (int row = 0; row < problem.rows.count(); ++row, ++prefix) {
    for (const Allowed* last = prefix + problem.rows.elements(row).size(); prefix != last;
         ++prefix) {
      const Allowed& next = prefix[1];
      prefix->error = std::max(prefix->error, next.error * (2 + rounding.unit));
      prefix->or_nan |= next.or_nan;
    }
  }
}

}  // namespace

void sum(const Problem& problem, std::span<Allowed> allowed) {
  if (!problem.has_reals()) {
    fold_integers(problem, 0, std::plus{}, allowed);
    return;
  }
  const Rounding rounding(problem);
  fold_rows(problem, problem.reals, RealSum{&rounding}, allowed);
  if (problem.expectation.scan == Scan::Exclusive) allow_subtraction(problem, rounding, allowed);
}

}  // namespace redfuzz::oracle
