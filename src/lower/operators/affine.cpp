// Maps x -> scale * x + shift, composed in order. The halves of a u32 are cut back to 16 bits only
// at the end, which changes nothing modulo 2^16.
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

State affine_identity(Builder& b, const Arithmetic& /*how*/) { return {b.typed(1), b.typed(0)}; }

State lift_affine(Builder& /*b*/, const Arithmetic& how, Value element, Value /*position*/) {
  if (how.working == Type::U64) return {half_of(element, 1), half_of(element, 0)};
  return {element >> 16, element & 0xffff};
}

void compose_affine(Builder& b, const Arithmetic& /*how*/, Values into, Values left, Values right) {
  b.assign(into[1], right[0] * left[1] + right[1]);
  b.assign(into[0], right[0] * left[0]);
}

Value pack_affine(Builder& /*b*/, const Arithmetic& how, Values state, Value /*count*/) {
  if (how.working == Type::U64) return from_halves(Type::U64, state[1], state[0]);
  return state[0] << 16 | (state[1] & 0xffff);
}

}  // namespace

extern const Operator kAffineOperator{.names = {"scale", "shift"},
                                      .identity = affine_identity,
                                      .lift = lift_affine,
                                      .combine = compose_affine,
                                      .result = pack_affine,
                                      .commutes = false};

}  // namespace redfuzz
