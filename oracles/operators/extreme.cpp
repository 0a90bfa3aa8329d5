// min, max, argmin and argmax. Each maps its values to keys of which the greatest wins.
#include <algorithm>

#include "model/validity.hpp"
#include "oracles/operators/operator.hpp"

namespace redfuzz::oracle {
namespace {

struct IntegerExtreme {
  Bits flip;  // between values and keys, either way
  Bits identity;
  Bits best = 0;
  bool empty = true;

  void add(Bits value) {
    best = std::max(best, value ^ flip);
    empty = false;
  }
  Allowed result() const { return {.bits = empty ? identity : best ^ flip}; }
};

struct RealExtreme {
  double sign;
  NanRule rule;
  double best = -kInfinity;
  std::int64_t count = 0;
  std::int64_t nans = 0;

  void add(double value) {
    best = std::max(best, sign * value);  // which passes over a NaN
    nans += std::isnan(value) ? 1 : 0;
    ++count;
  }
  Allowed result() const {
    if (nans > 0 && rule == NanRule::Untried) return kAnything;
    if (nans > 0 && rule == NanRule::Propagate) return {.value = std::nan("")};
    // Ignoring every element leaves the identity, or NaN for a kernel that starts from an element.
    return {.value = sign * best, .or_nan = nans > 0 && nans == count};
  }
};

template <class Key>
struct Winner {
  bool last_wins;
  Key best;
  std::int64_t position = -1;

  void offer(Key key, std::int64_t at) {
    if (key < best || (key == best && !last_wins && position >= 0)) return;
    best = key;
    position = at;
  }
};

struct IntegerPosition {
  Bits flip;
  Winner<Bits> winner;
  std::int64_t count = 0;

  void add(Bits value) { winner.offer(value ^ flip, count++); }
  Allowed result() const { return {.bits = static_cast<Bits>(winner.position)}; }
};

struct RealPosition {
  double sign;
  NanRule rule;
  Winner<double> number;
  Winner<double> nan = number;
  std::int64_t count = 0;

  void add(double value) {
    if (std::isnan(value)) {
      nan.offer(0, count++);
    } else {
      number.offer(sign * value, count++);
    }
  }
  Allowed result() const {
    if (nan.position >= 0 && rule == NanRule::Untried) return kAnything;
    const bool nan_wins = nan.position >= 0 && rule == NanRule::Propagate;
    if (!nan_wins && number.position < 0) return {.error = count - 1.0};  // any index in the row
    return {.bits = static_cast<Bits>(nan_wins ? nan.position : number.position)};
  }
};

}  // namespace

void extreme(const Problem& problem, std::span<Allowed> allowed) {
  const Expectation& expectation = problem.expectation;
  const bool wants_least = expectation.op == Op::Min || expectation.op == Op::ArgMin;
  const bool last_wins = expectation.tie == TieRule::Last;
  if (problem.has_reals()) {
    const double sign = wants_least ? -1 : 1;
    if (is_arg(expectation.op)) {
      fold_rows(problem, problem.reals,
                RealPosition{sign, expectation.nan, {last_wins, -kInfinity}}, allowed);
    } else {
      fold_rows(problem, problem.reals, RealExtreme{sign, expectation.nan}, allowed);
    }
    return;
  }
  const bool is_unsigned =
      problem.input == Type::U64 || (!is_signed(problem.input) && !is_signed(problem.output));
  const Bits flip = (is_unsigned ? 0 : sign_bit(Type::I64)) ^ (wants_least ? ~Bits{0} : 0);
  if (is_arg(expectation.op)) {
    fold_rows(problem, problem.integers, IntegerPosition{flip, {last_wins, 0}}, allowed);
  } else {
    const Bits identity = wants_least ? highest(problem.output) : lowest(problem.output);
    fold_rows(problem, problem.integers, IntegerExtreme{flip, identity}, allowed);
  }
}

}  // namespace redfuzz::oracle
