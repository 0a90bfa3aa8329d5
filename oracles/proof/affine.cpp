// The maps of a run of elements compose to a scale, the product of theirs, and a shift: that of the
// earlier part times the scale of the later part, plus the shift of the later part.
#include <utility>

#include "oracles/proof/partials.hpp"

namespace redfuzz::proof {
namespace {

using Part = Partial::Part;

bool is_part(const Partial& partial, Part part) {
  return partial.flaw == Flaw::None && partial.part == part;
}

}  // namespace

Partial Partials::affine_product(TermId id, TermId a, TermId b) const {
  if (is_constant(a)) std::swap(a, b);
  if (is_constant(b) && terms_[b].constant() == 1) return partials_[a];
  if (!is_part(partials_[a], Part::Scale)) std::swap(a, b);
  const Partial& scale = partials_[a];
  const Partial& other = partials_[b];
  Partial product = united(id, scale, other);
  if (!is_part(scale, Part::Scale) || !product.is_run) return {.flawed = id};
  if (is_part(other, Part::Scale)) return product;
  if (!is_part(other, Part::Shift)) return {.flawed = id};
  product.part = Part::ScaledShift;
  product.count = scale.count;  // of the later part, whose shift is still to come
  if (other.end != scale.first) {
    product.flaw = Flaw::Order;
    product.flawed = id;
  }
  return product;
}

Partial Partials::affine_sum(TermId id, const Partial& a, const Partial& b) const {
  const bool swapped = a.part != Part::ScaledShift;
  Partial sum = swapped ? b : a;
  const Partial& shift = swapped ? a : b;
  if (sum.flaw != Flaw::None) return sum;
  if (sum.part != Part::ScaledShift || !is_part(shift, Part::Shift) || shift.end != sum.end ||
      shift.count != sum.count) {
    return shift.flaw != Flaw::None ? shift : Partial{.flawed = id};
  }
  sum.part = Part::Shift;
  sum.count = sum.end - sum.first;
  return sum;
}

Partial Partials::affine_partial(TermId id) const {
  const Term& term = terms_[id];
  if (term.arity() == 0) return {.flawed = id};  // its arguments are not terms
  const auto [a, b, c, d] = term.args;
  const auto half = static_cast<TermId>(size_of(input_) / 2);
  for (int i = 0; i < term.arity(); ++i) {
    if (partials_[term.args[i]].flaw == Flaw::Order) return partials_[term.args[i]];
  }
  Partial partial = partials_[a];
  if (term.kind == Term::Kind::Slice) {
    if (partial.part != Part::Value) return b == 0 && c >= half ? partial : Partial{.flawed = id};
    partial.part = b == 0 ? Part::Shift : Part::Scale;
    return c == half && b % half == 0 ? partial : Partial{.flawed = id};
  }
  if (term.kind == Term::Kind::Join) {
    const Partial& scale = partials_[b];
    const bool whole = c == half && is_part(partial, Part::Shift) && is_part(scale, Part::Scale) &&
                       scale.first == partial.first && scale.end == partial.end;
    partial.part = Part::Value;
    partial.valid = 0xff;
    return whole ? partial : Partial{.flawed = id};
  }
  const Operation operation = term.operation;
  if (term.kind != Term::Kind::Apply || !is_integer(operation.type) || operation.has(Saturate) ||
      size_of(operation.type) < static_cast<int>(half)) {
    return {.flawed = id};
  }
  switch (operation.opcode) {
    case Opcode::Mul: return affine_product(id, a, b);
    case Opcode::Add: return affine_sum(id, partials_[a], partials_[b]);
    case Opcode::MulAdd: return affine_sum(id, affine_product(id, a, b), partials_[c]);
    default: return {.flawed = id};
  }
}

}  // namespace redfuzz::proof
