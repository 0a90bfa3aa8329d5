#include "oracles/proof/partials.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/placement.hpp"
#include "model/validity.hpp"

namespace redfuzz::proof {
namespace {

constexpr std::uint8_t kAllBytes = 0xff;

constexpr std::uint8_t low_bytes(int count) { return static_cast<std::uint8_t>(low_bits(count)); }
constexpr bool covers(std::uint8_t valid, int bytes) {
  return (valid & low_bytes(bytes)) == low_bytes(bytes);
}
constexpr bool is_bitwise(Opcode opcode) { return opcode >= Opcode::And && opcode <= Opcode::Xor; }

Partial with_flaw(Partial partial, Flaw flaw, TermId id) {
  if (partial.flaw == Flaw::None) {
    partial.flaw = flaw;
    partial.flawed = id;
  }
  return partial;
}

Partial unknown_at(TermId id) { return {.flawed = id}; }

Bits extended_to_64(Type type, Bits value) {
  return is_signed(type) ? static_cast<Bits>(sign_extend(type, value)) : value & mask_of(type);
}

bool equals_number(Type type, Bits value, int number) {
  return is_float(type) ? to_double(type, value) == number
                        : (value & mask_of(type)) == static_cast<Bits>(number);
}

}  // namespace

Opcode opcode_of(Op op) {
  switch (op) {
    case Op::Prod: return Opcode::Mul;
    case Op::Min:
    case Op::ArgMin: return Opcode::Min;
    case Op::Max:
    case Op::ArgMax: return Opcode::Max;
    case Op::And: return Opcode::And;
    case Op::Or: return Opcode::Or;
    case Op::Xor: return Opcode::Xor;
    default: return Opcode::Add;
  }
}

Bits identity_of(Opcode opcode, Type type) {
  switch (opcode) {
    case Opcode::Mul: return from_integer(type, 1);
    case Opcode::Min: return highest(type);
    case Opcode::Max: return lowest(type);
    case Opcode::And: return mask_of(type);
    default: return 0;
  }
}

std::vector<Rank> ranks_of(const Claim& claim) {
  std::vector<Rank> ranks(claim.input().storage_elements(), kNoRank);
  Placement(claim.input(), claim.rows)
      .scatter<Rank>(reinterpret_cast<std::uint8_t*>(ranks.data()),
                     [](std::size_t n) { return n; });
  return ranks;
}

bool Partials::follows(const Claim& claim) {
  const Op op = claim.expectation.op;
  if (op == Op::Var || op == Op::LogSumExp || op == Op::Softmax) return false;
  if (is_arg(op)) return !claim.expectation.initial;
  if (op == Op::Affine)
    return !claim.expectation.initial && claim.input().type == claim.output().type;
  return is_float(claim.input().type) == is_float(claim.output().type) &&
         (op != Op::Mean || (is_float(claim.input().type) && !claim.expectation.initial));
}

Partials::Partials(const Claim& claim, const std::vector<Rank>& ranks, Half half)
    : claim_(claim),
      terms_(claim.terms),
      ranks_(ranks),
      op_(claim.expectation.op),
      opcode_(opcode_of(op_)),
      extreme_(is_extreme(op_)),
      idempotent_(extreme_ || op_ == Op::And || op_ == Op::Or),
      high_half_(half == Half::High),
      input_(claim.input().type),
      result_(is_arg(op_) ? input_ : claim.output().type),
      domain_(input_),
      initial_(claim.expectation.initial),
      partials_(terms_.size()) {
  if (initial_ && (opcode_ == Opcode::Add ? equals_number(result_, *initial_, 0)
                                          : *initial_ == identity_of(opcode_, result_))) {
    initial_.reset();
  }
  if (initial_ && holds_exactly(result_, input_)) domain_ = result_;
  if (is_arg(op_)) positions_.resize(terms_.size());
  const std::vector<std::uint8_t> used = terms_behind(terms_, claim.outputs);
  for (TermId id = 1; id < terms_.size(); ++id) {
    if (used[id]) partials_[id] = partial_of(id);
  }
}

Partial Partials::partial_of(TermId id) {
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::Input) return element(id);
  if (op_ == Op::Affine) return affine_partial(id);
  switch (term.kind) {
    case Term::Kind::Slice: return sliced(id);
    case Term::Kind::Join: return joined(id);
    case Term::Kind::Apply:
      return term.operation.opcode == Opcode::Select ? selected(id) : applied(id);
    // A claim that rests on such a value speaks for one schedule, as the run reports.
    case Term::Kind::Scheduled: return partials_[term.args[0]];
    default: return unknown_at(id);
  }
}

Partial Partials::element(TermId id) const {
  const auto& args = terms_[id].args;
  if (static_cast<int>(args[0]) != claim_.expectation.input || ranks_[args[1]] == kNoRank) {
    return unknown_at(id);
  }
  const Rank rank = ranks_[args[1]];
  return {.origin = id,
          .first = rank,
          .end = rank + 1,
          .count = 1,
          .flawed = id,
          .flaw = Flaw::None,
          .type = input_,
          .valid = is_signed(input_) ? low_bytes(size_of(input_)) : kAllBytes,
          .is_run = true};
}

// The true result of these integers fits in so many bytes, with the domain's signedness.
int Partials::bytes_that_hold(const Partial& partial) const {
  if (partial.part == Partial::Part::Index) return 4;
  if (extreme_) return size_of(domain_);
  if (partial.initials != 0) return 9;
  if (partial.count == 1 || is_bitwise(opcode_)) return size_of(input_);
  return opcode_ == Opcode::Add ? size_of(input_) + (std::bit_width(partial.count - 1) + 7) / 8 : 9;
}

// `partial` as term `id`, in which only these of its bytes are right.
Partial Partials::keeping_bytes(Partial partial, std::uint8_t valid, TermId id) const {
  const int size = terms_[id].size();
  const bool has_sign =
      is_signed(extreme_ ? domain_ : input_) || partial.part == Partial::Part::Index;
  if (!has_sign && partial.shift == 0 && covers(valid, std::max(size, bytes_that_hold(partial))) &&
      bytes_that_hold(partial) <= 8) {
    valid = kAllBytes;
  }
  const std::uint8_t lost = partial.valid & ~valid & low_bytes(size_of(result_));
  if (lost != 0 && partial.flaw == Flaw::None) partial.flawed = id;
  partial.valid = valid;
  return partial;
}

Partial Partials::sliced(TermId id) const {
  const auto [whole, first, count, unused] = terms_[id].args;
  Partial partial = partials_[whole];
  if (partial.flaw == Flaw::Unknown) return partial;
  if (is_float(partial.type)) {
    if (first == 0 && static_cast<int>(count) >= size_of(partial.type)) return partial;
    if (partial.type != Type::F32 || first != 2 || count != 2) return unknown_at(id);
    // Cutting an f32 in half is exact only if it came from a bf16.
    partial.type = Type::BF16;
    const bool exact =
        input_ == Type::BF16 && partial.initials == 0 && (extreme_ || partial.count == 1);
    return exact && !partial.divided ? partial : with_flaw(partial, Flaw::Narrowed, id);
  }
  if (first != 0 && !is_bitwise(opcode_)) return unknown_at(id);
  partial.shift += first;
  return keeping_bytes(partial, partial.valid >> first & low_bytes(count), id);
}

Partial Partials::joined(TermId id) const {
  const auto [low, high, low_size, unused] = terms_[id].args;
  if (partials_[high].type == Type::BF16 && low_size == 2 && terms_[low].bytes == 0) {
    Partial widened = partials_[high];
    widened.type = Type::F32;
    return widened;
  }
  if (high_half_ && partials_[high].shift == low_size && partials_[high].flaw != Flaw::Unknown) {
    Partial partial = partials_[high];
    partial.shift = 0;
    partial.valid <<= low_size;
    return partial;
  }
  const Partial& partial = partials_[low];
  if (partial.flaw == Flaw::Unknown) return is_constant(low) ? unknown_at(id) : partial;
  if (is_float(partial.type)) {
    return static_cast<int>(low_size) >= size_of(partial.type) ? partial : unknown_at(id);
  }
  return keeping_bytes(partial, partial.valid & low_bytes(low_size), id);
}

Partial Partials::converted(TermId id) const {
  const Operation convert = terms_[id].operation;
  Partial partial = partials_[terms_[id].args[0]];
  if (partial.flaw == Flaw::Unknown) return partial;
  if (convert.has(Saturate) || is_float(convert.from) != is_float(partial.type))
    return unknown_at(id);
  if (is_float(convert.type) != is_float(convert.from))
    return with_flaw(partial, Flaw::Unknown, id);
  if (is_integer(convert.type)) {
    const int from = size_of(convert.from);
    const bool has_sign =
        is_signed(extreme_ ? domain_ : input_) || partial.part == Partial::Part::Index;
    // Without a sign, the byte that is extended must be one that the value leaves empty.
    const bool extends = is_signed(convert.from) && partial.shift == 0 &&
                         covers(partial.valid, from) &&
                         bytes_that_hold(partial) + !has_sign <= from;
    const int size = size_of(convert.type);
    return keeping_bytes(
        partial, extends ? low_bytes(size) : partial.valid & low_bytes(std::min(from, size)), id);
  }

  if (convert.from != partial.type || convert.from == convert.type ||
      (convert.has(FlushSubnormals) && extreme_)) {
    return unknown_at(id);
  }
  partial.type = convert.type;
  const bool is_an_operand =
      !partial.divided && (extreme_ || partial.count + partial.initials == 1);
  if (holds_exactly(convert.type, convert.from) ||
      (is_an_operand && holds_exactly(convert.type, domain_))) {
    return partial;
  }
  if (convert.rounding != Rounding::Nearest) return with_flaw(partial, Flaw::Unknown, id);
  if (!is_arg(op_) && holds_exactly(convert.type, claim_.expectation.accumulator)) return partial;
  partial.finished = true;
  return convert.type == result_ ? partial : with_flaw(partial, Flaw::Narrowed, id);
}

// The partial in `id`, as the instruction `user` reads it.
Partial Partials::as_operand(TermId user, Operation operation, TermId id) const {
  const Partial& partial = partials_[id];
  if (partial.flaw == Flaw::Unknown) return partial;
  if (partial.part != Partial::Part::Value || operation.has(Saturate) ||
      is_float(operation.type) != is_float(partial.type)) {
    return unknown_at(user);
  }
  if (is_float(operation.type)) {
    if (operation.type != partial.type || operation.rounding != Rounding::Nearest ||
        (extreme_ && operation.has(FlushSubnormals)) || partial.divided) {
      return unknown_at(user);
    }
    const bool narrow = !extreme_ && !holds_exactly(operation.type, claim_.expectation.accumulator);
    return narrow || partial.finished ? with_flaw(partial, Flaw::Narrowed, user) : partial;
  }
  if (is_bitwise(operation.opcode)) return partial;
  if (partial.shift != 0) return unknown_at(user);
  if (!extreme_) return partial;
  if (!holds_exactly(operation.type, domain_)) {
    const bool narrow = size_of(operation.type) < size_of(domain_);
    return with_flaw(partial, narrow ? Flaw::Narrowed : Flaw::WrongOperator, user);
  }
  return covers(partial.valid, size_of(operation.type))
             ? partial
             : with_flaw(partial, Flaw::Narrowed, partial.flawed);
}

Partial Partials::united(TermId id, const Partial& a, const Partial& b) const {
  if (a.flaw == Flaw::Unknown) return a;
  if (b.flaw == Flaw::Unknown) return b;
  // The side with a flaw, or else with the fewer right bytes, explains the whole.
  Partial sum = a.flaw != Flaw::None || (b.flaw == Flaw::None && a.valid <= b.valid) ? a : b;
  sum.origin = id;
  sum.left = a.origin;
  sum.right = b.origin;
  sum.first = std::min(a.first, b.first);
  sum.end = std::max(a.end, b.end);
  sum.count = std::min<Bits>(Bits{a.count} + b.count, kNoRank);
  sum.initials = std::min(a.initials + b.initials, 2);
  sum.valid = a.valid & b.valid;
  sum.is_run =
      a.is_run && b.is_run &&
      (idempotent_ ? a.first <= b.end && b.first <= a.end : a.first == b.end || b.first == a.end);
  return sum;
}

Partial Partials::with_constant(TermId id, Operation operation, TermId operand,
                                Bits constant) const {
  const Type type = operation.type;
  const bool is_neutral = (operation.opcode == Opcode::Add && equals_number(type, constant, 0)) ||
                          (operation.opcode == Opcode::Mul && equals_number(type, constant, 1));
  const Partial& given = partials_[operand];
  if (is_neutral && given.type == type && operation.flags % Inexact == 0) return given;

  Partial partial = as_operand(id, operation, operand);
  if (partial.flaw == Flaw::Unknown || is_neutral) return partial;
  if (operation.opcode != opcode_) return unknown_at(id);
  bool is_identity = false;
  bool is_initial = false;
  if (is_float(type)) {
    const bool drops_nan = extreme_ && !operation.has(PropagateNan) && is_nan(type, constant);
    is_identity = constant == identity_of(opcode_, type) || drops_nan;
    is_initial = initial_ && to_double(type, constant) == to_double(result_, *initial_);
  } else if (extreme_) {
    const Bits value = extended_to_64(type, constant);
    const Bits far_end = extended_to_64(domain_, identity_of(opcode_, domain_));
    const bool below = is_signed(type)
                           ? static_cast<std::int64_t>(value) < static_cast<std::int64_t>(far_end)
                           : value < far_end;
    is_identity = value == far_end || below == (opcode_ == Opcode::Max);
    is_initial = initial_ && domain_ == result_ && value == extended_to_64(result_, *initial_);
  } else {
    // Only the bytes that reach the output matter.
    const int size = std::clamp(size_of(result_) - partial.shift, 0, size_of(type));
    const auto matches = [&](Bits whole) { return ((whole ^ constant) & low_bits(8 * size)) == 0; };
    is_identity = matches(identity_of(opcode_, type));
    is_initial = initial_ && partial.shift < 8 && matches(*initial_ >> 8 * partial.shift);
    partial.valid &= low_bytes(size);
    // Half of the initial value may be the identity.
    if (is_initial && partial.initials == 0) is_identity = false;
  }
  if (is_identity) return partial;
  if (!is_initial) return with_flaw(partial, Flaw::FalseIdentity, id);
  partial.left = std::exchange(partial.origin, id);
  partial.right = kNoTerm;
  partial.initials = std::min(partial.initials + 1, 2);
  return partial;
}

Partial Partials::combined(TermId id, Operation operation, TermId a, TermId b) const {
  if (is_constant(a)) std::swap(a, b);
  Partial partial;
  if (is_constant(b)) {
    partial = with_constant(id, operation, a, terms_[b].constant());
  } else {
    partial = united(id, as_operand(id, operation, a), as_operand(id, operation, b));
    if (partials_[a].shift != partials_[b].shift) partial = with_flaw(partial, Flaw::Unknown, id);
    if (operation.opcode != opcode_) partial = with_flaw(partial, Flaw::WrongOperator, id);
  }
  if (partial.flaw == Flaw::Unknown) return partial;
  if (is_integer(operation.type)) {
    // Carries spoil every byte above a wrong one.
    const int size = size_of(operation.type);
    const bool carries = !is_bitwise(operation.opcode);
    return keeping_bytes(
        partial,
        low_bytes(size) & (carries ? low_bytes(std::countr_one(partial.valid)) : partial.valid),
        id);
  }
  const NanRule rule = claim_.expectation.nan;
  const bool meets_nan = operation.opcode == opcode_ && extreme_ && rule != NanRule::Untried &&
                         !(is_constant(b) && is_nan(operation.type, terms_[b].constant()));
  return meets_nan && operation.has(PropagateNan) != (rule == NanRule::Propagate)
             ? with_flaw(partial, Flaw::NanRule, id)
             : partial;
}

// An exclusive sum of integers is often the inclusive one less the element.
Partial Partials::subtracted(TermId id) const {
  const Term& term = terms_[id];
  if (opcode_ != Opcode::Add || !is_integer(term.operation.type)) return unknown_at(id);
  const Partial whole = as_operand(id, term.operation, term.args[0]);
  const Partial part = as_operand(id, term.operation, term.args[1]);
  Partial rest = united(id, whole, part);
  if (rest.flaw != Flaw::None || !whole.is_run || !part.is_run || part.initials != 0 ||
      part.first < whole.first || part.end != whole.end) {
    return unknown_at(id);
  }
  rest.left = rest.right = kNoTerm;
  rest.end = part.first;
  rest.count = rest.end - rest.first;
  rest.is_run = true;
  rest.valid = low_bytes(std::min(size_of(term.operation.type), std::countr_one(rest.valid)));
  return rest;
}

Partial Partials::applied(TermId id) const {
  const auto [a, b, c, d] = terms_[id].args;
  Operation operation = terms_[id].operation;
  const auto is_number = [&](TermId operand, int number) {
    return is_constant(operand) &&
           equals_number(operation.type, terms_[operand].constant(), number);
  };
  if (operation.opcode == Opcode::Convert) return converted(id);
  if (operation.type == Type::Pred) return unknown_at(id);
  if (operation.opcode == Opcode::Sub) return subtracted(id);
  if (operation.opcode == Opcode::MulAdd) {
    // How 16-bit floats are added and multiplied on targets that have only this.
    operation.opcode = is_number(c, 0) ? Opcode::Mul : Opcode::Add;
    if (is_number(c, 0)) return combined(id, operation, a, b);
    if (is_number(a, 1) || is_number(b, 1))
      return combined(id, operation, is_number(a, 1) ? b : a, c);
    return unknown_at(id);
  }
  if (op_ == Op::Mean && operation.opcode == Opcode::Div && is_number(b, partials_[a].count) &&
      !operation.has(Inexact)) {
    Partial mean = as_operand(id, operation, a);
    mean.divided = true;
    return mean;
  }
  return commutes(operation.opcode) ? combined(id, operation, a, b) : unknown_at(id);
}

bool Partials::covers_half_only(TermId id) const {
  return is_bitwise(opcode_) && size_of(result_) == 8 && partials_[id].valid != kAllBytes;
}

Partial Partials::as_output(TermId id, std::int32_t length) const {
  const Partial& partial = partials_[id];
  if (partial.flaw != Flaw::None) return partial;
  const Type type = claim_.output().type;
  const auto part = is_arg(op_) ? Partial::Part::Index : Partial::Part::Value;
  if (partial.part != part || partial.shift != 0 ||
      (op_ == Op::Mean && !partial.divided && length > 1) ||
      (is_arg(op_) && !position_fits(partial, length))) {
    return with_flaw(partial, Flaw::Unknown, id);
  }
  if (is_float(type)) return partial.type == type ? partial : with_flaw(partial, Flaw::Unknown, id);
  const std::uint8_t needed = !covers_half_only(id) ? low_bytes(size_of(type))
                              : high_half_          ? 0xf0
                                                    : 0x0f;
  // An index is not negative, so the zeros above it are right too.
  const bool complete = (partial.valid & needed) == needed ||
                        (is_arg(op_) && covers(partial.valid, std::max(4, terms_[id].size())));
  return complete ? partial : with_flaw(partial, Flaw::Narrowed, partial.flawed);
}

}  // namespace redfuzz::proof
