// What the oracle knows of an operator: a function from rows of inputs to allowed results.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "model/contract.hpp"
#include "model/rows.hpp"

namespace redfuzz::oracle {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// What one result may be.
struct Allowed {
  Bits bits = 0;     // for an integer output, which may lie up to `error` above this
  double value = 0;  // for a float output, before it is rounded to the output's type
  double error = 0;
  bool or_nan = false;
};
// For inputs on which right kernels may differ without bound, as when a partial result overflows.
constexpr Allowed kAnything{.error = kInfinity, .or_nan = true};

// One expectation on one input.
struct Problem {
  const Expectation& expectation;
  const Rows& rows;
  Type input;
  Type output;
  double depth;  // the longest chain of roundings, or infinity if it is not known
  // The elements, row after row: as reals if either type is a float, else extended to 64 bits.
  std::span<const double> reals;
  std::span<const Bits> integers;

  bool has_reals() const { return is_float(input) || is_float(output); }
};

// Fills in one result a row; for a scan, one for each prefix of each row, the empty one included;
// for softmax, one an element.
using Operator = void (*)(const Problem& problem, std::span<Allowed> allowed);

void sum(const Problem& problem, std::span<Allowed> allowed);
void product(const Problem& problem, std::span<Allowed> allowed);
void bitwise(const Problem& problem, std::span<Allowed> allowed);
void affine(const Problem& problem, std::span<Allowed> allowed);
void extreme(const Problem& problem, std::span<Allowed> allowed);
void moment(const Problem& problem, std::span<Allowed> allowed);
void logsumexp(const Problem& problem, std::span<Allowed> allowed);
void softmax(const Problem& problem, std::span<Allowed> allowed);

// Runs a copy of `fold` along each row, from the initial value if there is one. A fold has
// `void add(Value)` and `Allowed result() const`.
template <class Fold, class Value>
void fold_rows(const Problem& problem, std::span<const Value> values, Fold fold,
               std::span<Allowed> allowed) {
  if (const auto initial = problem.expectation.initial) {
    if constexpr (std::is_same_v<Value, double>) {
      fold.add(to_double(problem.output, *initial));
    } else {
      fold.add(extended(problem.output, *initial));
    }
  }
  const Value* value = values.data();
  Allowed* result = allowed.data();
  const bool is_scan = problem.expectation.scan != Scan::None;
  for (int row = 0; row < problem.rows.count(); ++row) {
    const Value* end = value + problem.rows.elements(row).size();
    Fold running = fold;
    if (is_scan) {
      for (; value != end; running.add(*value++)) *result++ = running.result();
    } else {
      while (value != end) running.add(*value++);
    }
    *result++ = running.result();
  }
}

// The fold of an operator on integers that wrap.
template <class Combine>
struct Wrapping {
  Bits total;
  Combine combine;

  void add(Bits value) { total = combine(total, value); }
  Allowed result() const { return {.bits = total}; }
};

template <class Combine>
void fold_integers(const Problem& problem, Bits identity, Combine combine,
                   std::span<Allowed> allowed) {
  fold_rows(problem, problem.integers, Wrapping<Combine>{identity, combine}, allowed);
}

}  // namespace redfuzz::oracle
