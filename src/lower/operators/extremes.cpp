// Min, max, argmin and argmax. Where NaN is ignored it loses to everything, and so is the identity.
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

bool seeks_least(const Arithmetic& how) { return how.op == Op::Min || how.op == Op::ArgMin; }

Value far_end(Builder& b, const Arithmetic& how) {
  const Type type = how.accumulator;
  return working_constant(b, how, seeks_least(how) ? highest(type) : lowest(type));
}

Value quiet_nan(Builder& b, const Arithmetic& how) {
  return b.constant(how.working, canonical_nan(how.working));
}

State extreme_identity(Builder& b, const Arithmetic& how) {
  return {how.nan == NanRule::Ignore ? quiet_nan(b, how) : far_end(b, how)};
}

void combine_extremes(Builder& b, const Arithmetic& how, Values into, Values left, Values right) {
  const Opcode opcode = seeks_least(how) ? Opcode::Min : Opcode::Max;
  const Target target = b.kernel().target;
  if (how.nan != NanRule::Propagate) {
    b.assign(into[0], binary(opcode, left[0], right[0]));
  } else if (how.working == Type::F32 && target != Target::Sm75 && !is_amd(target)) {
    b.assign(into[0], binary(opcode, left[0], right[0], PropagateNan));
  } else {
    b.assign(into[0], select(compare(Relation::Nan, left[0], right[0]), quiet_nan(b, how),
                             binary(opcode, left[0], right[0])));
  }
}

Value extreme_result(Builder& b, const Arithmetic& how, Values state, Value count) {
  return how.nan == NanRule::Ignore ? select(count == 0, far_end(b, how), state[0]) : state[0];
}

std::optional<Combine> extreme_in_hardware(const Arithmetic& how) {
  if (is_float(how.working)) return {};
  return seeks_least(how) ? Combine::Min : Combine::Max;
}

// The index loses every tie.
State arg_identity(Builder& b, const Arithmetic& how) {
  return {extreme_identity(b, how)[0],
          b.typed(how.tie == TieRule::First ? INT32_MAX : -1, Type::I32)};
}

State lift_arg(Builder& /*b*/, const Arithmetic& /*how*/, Value element, Value position) {
  return {element, convert(Type::I32, position)};
}

// Ties go by index, so the operands may come in either order.
void combine_args(Builder& b, const Arithmetic& how, Values into, Values left, Values right) {
  Value better = seeks_least(how) ? right[0] < left[0] : right[0] > left[0];
  Value tied = right[0] == left[0];
  if (how.nan != NanRule::Untried) {
    const Value left_nan = b.let("left_nan", is_nan(left[0]));
    const Value right_nan = b.let("right_nan", is_nan(right[0]));
    better =
        better || (how.nan == NanRule::Ignore ? left_nan && !right_nan : right_nan && !left_nan);
    tied = tied || (left_nan && right_nan);
  }
  const Value wins_tie =
      b.let("wins_tie", how.tie == TieRule::First ? right[1] < left[1] : right[1] > left[1]);
  const Value wins = b.let("wins", better || (tied && wins_tie));
  b.assign(into[0], select(wins, right[0], left[0]));
  b.assign(into[1], select(wins, right[1], left[1]));
}

Value arg_result(Builder& /*b*/, const Arithmetic& /*how*/, Values state, Value /*count*/) {
  return state[1];
}

constexpr Operator kExtreme{.identity = extreme_identity,
                            .combine = combine_extremes,
                            .result = extreme_result,
                            .hardware = extreme_in_hardware};
constexpr Operator kArgExtreme{.names = {"best", "index"},
                               .identity = arg_identity,
                               .lift = lift_arg,
                               .combine = combine_args,
                               .result = arg_result};

}  // namespace

extern const Operator kMinOperator = kExtreme;
extern const Operator kMaxOperator = kExtreme;
extern const Operator kArgMinOperator = kArgExtreme;
extern const Operator kArgMaxOperator = kArgExtreme;

}  // namespace redfuzz
