// Online log-sum-exp and softmax: the greatest element, and the sum of exp(element - greatest).
#include <numbers>

#include "lower/operator.hpp"

namespace redfuzz {
namespace {

// No target has an f64 exponential. For x <= 0, exp(x) = 2^k exp(r) with a Taylor series in r.
Value exp_f64(Builder& b, Value x) {
  const auto real = [&](double number) { return b.real(Type::F64, number); };
  constexpr double kRoundsToInteger = 0x1.8p52;  // when added, leaving it in the low word
  constexpr double kLn2High = 0x1.62e42fee00000p-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  constexpr int kDegree = 13;
  constexpr int kHeadroom = 512;  // keeps 2^k normal

  x = b.let("clamped", select(x < -800, -800, x));
  const Value rounded =
      b.let("rounded", fused(x, real(std::numbers::log2e), real(kRoundsToInteger)));
  const Value k = b.let("k", rounded - real(kRoundsToInteger));
  const Value r = b.let("r", fused(k, real(-kLn2Low), fused(k, real(-kLn2High), x)));
  double factorial = 1;
  for (int n = 2; n <= kDegree; ++n) factorial *= n;
  const Value series = b.variable("series", real(1 / factorial));
  for (int n = kDegree; n > 0; --n) {
    factorial /= n;
    b.assign(series, fused(series, r, real(1 / factorial)));
  }
  const Value power = from_halves(Type::F64, 0, (half_of(rounded, 0) + (1023 + kHeadroom)) << 20);
  return series * power * real(0x1p-512);
}

Value exponential(Builder& b, Value x) {
  if (x.type() == Type::F64) return exp_f64(b, x);
  return approximate(Opcode::Exp2, x * b.real(Type::F32, std::numbers::log2e));
}

// Of x >= 1. For an f64, the series for log(1 + error) corrects the f32 estimate.
Value logarithm(Builder& b, Value x) {
  const Type type = x.type();
  const Value log2 = approximate(Opcode::Log2, convert(Type::F32, x));
  const Value estimate = b.let("estimate", convert(type, log2) * b.real(type, std::numbers::ln2));
  if (type == Type::F32) return estimate;
  const Value error = b.let("error", x * exp_f64(b, 0 - estimate) - 1);
  return estimate + (error - error * error * b.real(type, 0.5));
}

State online_identity(Builder& b, const Arithmetic& how) {
  return {b.constant(how.working, lowest(how.working)), b.real(how.working, 0)};
}

State lift_online(Builder& b, const Arithmetic& how, Value element, Value /*position*/) {
  return {element, b.real(how.working, 1)};
}

void combine_online(Builder& b, const Arithmetic& /*how*/, Values into, Values left, Values right) {
  const Value greatest = b.let("greatest", maximum(left[0], right[0]));
  // Equal infinities have no difference.
  const Value level = b.let("level", left[0] == right[0]);
  const Value gap = b.let("gap", select(level, 0, minimum(left[0], right[0]) - greatest));
  const Value scale = b.let("scale", exponential(b, gap));
  const Value left_leads = b.let("left_leads", left[0] >= right[0]);
  b.assign(into[1],
           select(left_leads, left[1], right[1]) + select(left_leads, right[1], left[1]) * scale);
  b.assign(into[0], greatest);
}

Value log_sum_exp(Builder& b, const Arithmetic& /*how*/, Values state, Value /*count*/) {
  // Only an empty row's sum is below 1, and its greatest element is already -inf.
  return state[0] + logarithm(b, b.let("sum", select(state[1] < 1, 1, state[1])));
}

Value softmax_of_element(Builder& b, Values state, Value element) {
  return exponential(b, element - state[0]) / state[1];
}

}  // namespace

extern const Operator kLogSumExpOperator{.names = {"greatest", "sum"},
                                         .identity = online_identity,
                                         .lift = lift_online,
                                         .combine = combine_online,
                                         .result = log_sum_exp};
extern const Operator kSoftmaxOperator{.names = {"greatest", "sum"},
                                       .identity = online_identity,
                                       .lift = lift_online,
                                       .combine = combine_online,
                                       .per_element = softmax_of_element};

}  // namespace redfuzz
