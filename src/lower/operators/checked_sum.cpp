// A sum whose combiner asserts that its operands are not negative. The state says whether it holds
// any element, so that padding and the initial value never meet the assertion.
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

State checked_identity(Builder& b, const Arithmetic& how) {
  return {b.constant(how.working, 0), b.typed(0)};
}

State lift_checked(Builder& b, const Arithmetic& /*how*/, Value element, Value /*position*/) {
  return {element, b.typed(1)};
}

State lift_unchecked(Builder& b, Value initial) { return {initial, b.typed(0)}; }

void combine_checked(Builder& b, const Arithmetic& how, Values into, Values left, Values right) {
  const Value sign = b.constant(how.working, sign_bit(how.accumulator));
  b.trap_if((left[1] & right[1]) != 0 && ((left[0] | right[0]) & sign) != 0);
  b.assign(into[0], left[0] + right[0]);
  b.assign(into[1], left[1] | right[1]);
}

}  // namespace

extern const Operator kCheckedSumOperator{.names = {"sum", "real"},
                                          .identity = checked_identity,
                                          .lift = lift_checked,
                                          .lift_initial = lift_unchecked,
                                          .combine = combine_checked};

}  // namespace redfuzz
