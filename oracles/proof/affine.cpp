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

void Partials::follow_affine_product(TermId id, TermId a, TermId b) {
  if (!is_part(partials_[a], Part::Scale)) std::swap(a, b);
  const Partial& scale = partials_[a];
  const Partial& other = partials_[b];
  if (!is_part(scale, Part::Scale) || !(is_part(other, Part::Scale) || is_part(other, Part::Shift)))
    return;
  unite(id, scale, other);
  Partial& product = partials_[id];
  product.part = Part::Scale;
  if (other.part == Part::Scale) return;
  product.part = Part::ScaledShift;
  product.count = scale.count;  // of the later part, whose shift is still to come
  if (!scale.is_run || other.end != scale.first)
    product.spoil(other.first == scale.end ? Flaw::Order : Flaw::Unknown, id);
}

// `a` may be `id` itself, which then holds the product of a multiply-add.
void Partials::follow_affine_sum(TermId id, TermId a, TermId b) {
  if (partials_[a].part != Part::ScaledShift) std::swap(a, b);
  const Partial shift = partials_[b];
  if (!inherit(id, a)) return;
  Partial& sum = partials_[id];
  if (sum.part != Part::ScaledShift || !is_part(shift, Part::Shift) || shift.end != sum.end ||
      shift.count != sum.count) {
    return sum.spoil(Flaw::Unknown, id);
  }
  sum.part = Part::Shift;
  sum.count = sum.end - sum.first;
}

void Partials::follow_affine(TermId id) {
  const Term& term = terms_[id];
  const auto [a, b, c, d] = term.args;
  const auto half = static_cast<TermId>(size_of(input_) / 2);
  Partial& partial = partials_[id];
  for (int i = 0; i < term.arity(); ++i) {
    if (is_constant(term.args[i]) || partials_[term.args[i]].is_sound()) continue;
    partial = partials_[term.args[i]];
    return;
  }
  if (term.kind == Term::Kind::Slice && inherit(id, a)) {
    const bool is_element = partial.part == Part::Value;
    if (is_element) partial.part = b == 0 ? Part::Shift : Part::Scale;
    if (is_element ? c != half || b % half != 0 : b != 0 || c < half)
      partial.spoil(Flaw::Unknown, id);
  } else if (term.kind == Term::Kind::Join && inherit(id, a)) {
    const Partial& scale = partials_[b];
    if (c != half || partial.part != Part::Shift || !is_part(scale, Part::Scale) || !scale.is_run ||
        scale.first != partial.first || scale.end != partial.end) {
      partial.spoil(Flaw::Unknown, id);
    }
    partial.part = Part::Value;
    partial.valid = 0xff;
  } else if (term.kind == Term::Kind::Apply && is_integer(term.operation.type) &&
             !term.operation.has(Saturate) &&
             size_of(term.operation.type) >= static_cast<int>(half)) {
    const Opcode opcode = term.operation.opcode;
    if (opcode == Opcode::Mul || opcode == Opcode::MulAdd) follow_affine_product(id, a, b);
    if (opcode == Opcode::Add) follow_affine_sum(id, a, b);
    if (opcode == Opcode::MulAdd) follow_affine_sum(id, id, c);
  }
}

}  // namespace redfuzz::proof
