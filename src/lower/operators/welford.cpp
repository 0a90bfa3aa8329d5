// The variance by Welford's method, in the pairwise form: a count, a mean, and the sum of squared
// distances from that mean.
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

State welford_identity(Builder& b, const Arithmetic& how) {
  return {b.typed(0), b.real(how.working, 0), b.real(how.working, 0)};
}

State lift_welford(Builder& b, const Arithmetic& how, Value element, Value /*position*/) {
  return {b.typed(1), element, b.real(how.working, 0)};
}

void combine_welford(Builder& b, const Arithmetic& how, Values into, Values left, Values right) {
  const auto real = [&](Value count) { return convert(how.working, count); };
  const Value count = b.let("count", left[0] + right[0]);
  const Value delta = b.let("delta", right[1] - left[1]);
  const Value shift = b.let("mean_shift", delta * (real(right[0]) / real(maximum(count, 1))));
  // Grouped so that an empty side gives 0 before a large delta can be squared.
  b.assign(into[2], left[2] + right[2] + delta * real(left[0]) * shift);
  b.assign(into[1], left[1] + shift);
  b.assign(into[0], count);
}

Value variance(Builder& /*b*/, const Arithmetic& how, Values state, Value /*count*/) {
  return state[2] / convert(how.working, state[0]);
}

}  // namespace

extern const Operator kVarOperator{.names = {"count", "mean", "squares"},
                                   .identity = welford_identity,
                                   .lift = lift_welford,
                                   .combine = combine_welford,
                                   .result = variance};

}  // namespace redfuzz
