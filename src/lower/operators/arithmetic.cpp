// Sum, product, mean and the bitwise operators: one value, one instruction.
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

template <int Number>
State number_identity(Builder& b, const Arithmetic& how) {
  return {working_constant(b, how, from_integer(how.accumulator, Number))};
}

// A 16-bit float is rounded after each step. An f32 has over twice its bits, so this gives just
// what 16-bit arithmetic would, on every target. Narrow integers wrap when they are stored.
template <Opcode Instruction>
void combine_with(Builder& b, const Arithmetic& how, Values into, Values left, Values right) {
  const Value exact = binary(Instruction, left[0], right[0]);
  const Type kept = is_float(how.working) ? how.accumulator : how.working;
  b.assign(into[0], convert(how.working, convert(kept, exact)));
}

template <Combine Kind>
std::optional<Combine> always_in_hardware(const Arithmetic& /*how*/) {
  return Kind;
}

void add_unrounded(Builder& b, const Arithmetic& /*how*/, Values into, Values left, Values right) {
  b.assign(into[0], left[0] + right[0]);
}

Value divide_by_count(Builder& /*b*/, const Arithmetic& how, Values state, Value count) {
  return state[0] / convert(how.working, count);
}

}  // namespace

extern const Operator kSumOperator{.identity = number_identity<0>,
                                   .combine = combine_with<Opcode::Add>,
                                   .hardware = always_in_hardware<Combine::Add>};
extern const Operator kProdOperator{.identity = number_identity<1>,
                                    .combine = combine_with<Opcode::Mul>};
extern const Operator kAndOperator{.identity = number_identity<-1>,
                                   .combine = combine_with<Opcode::And>,
                                   .hardware = always_in_hardware<Combine::And>};
extern const Operator kOrOperator{.identity = number_identity<0>,
                                  .combine = combine_with<Opcode::Or>,
                                  .hardware = always_in_hardware<Combine::Or>};
extern const Operator kXorOperator{.identity = number_identity<0>,
                                   .combine = combine_with<Opcode::Xor>,
                                   .hardware = always_in_hardware<Combine::Xor>};
extern const Operator kMeanOperator{
    .identity = number_identity<0>, .combine = add_unrounded, .result = divide_by_count};

}  // namespace redfuzz
