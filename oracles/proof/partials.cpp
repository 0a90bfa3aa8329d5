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
      nan_(claim.expectation.nan),
      opcode_(opcode_of(op_)),
      extreme_(is_extreme(op_)),
      idempotent_(extreme_ || op_ == Op::And || op_ == Op::Or),
      high_half_(half == Half::High),
      input_(claim.input().type),
      accumulator_(claim.expectation.accumulator),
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
    if (used[id]) follow(id);
  }
}

void Partials::follow(TermId id) {
  const Term& term = terms_[id];
  partials_[id].flawed = id;
  if (term.kind == Term::Kind::Input) return follow_element(id);
  if (term.kind == Term::Kind::Scheduled) {
    // A claim that rests on such a value speaks for one schedule, as the run reports.
    inherit(id, term.args[0]);
  } else if (op_ == Op::Affine) {
    follow_affine(id);
  } else if (term.kind == Term::Kind::Slice) {
    follow_slice(id);
  } else if (term.kind == Term::Kind::Join) {
    follow_join(id);
  } else if (term.kind == Term::Kind::Apply && term.operation.type != Type::Pred) {
    switch (term.operation.opcode) {
      case Opcode::Compare: return;
      case Opcode::Select: return follow_select(id);
      case Opcode::Convert: return follow_convert(id);
      case Opcode::Sub: return follow_subtraction(id);
      default: return follow_arithmetic(id);
    }
  }
}

bool Partials::inherit(TermId id, TermId operand) {
  if (!is_constant(operand)) partials_[id] = partials_[operand];
  return partials_[id].is_sound();
}

void Partials::follow_element(TermId id) {
  const auto& args = terms_[id].args;
  if (static_cast<int>(args[0]) != claim_.expectation.input || ranks_[args[1]] == kNoRank) return;
  Partial& element = partials_[id];
  element.origin = id;
  element.first = ranks_[args[1]];
  element.end = element.first + 1;
  element.count = 1;
  element.flaw = Flaw::None;
  element.type = input_;
  element.valid = is_signed(input_) ? low_bytes(size_of(input_)) : kAllBytes;
  element.is_run = true;
}

bool Partials::has_sign(const Partial& partial) const {
  return partial.part == Partial::Part::Index ||
         is_signed(partial.initials != 0 ? domain_ : input_);
}

// The true result of these integers fits in so many bytes, with or without a sign.
int Partials::bytes_that_hold(const Partial& partial) const {
  constexpr int kNoBound = 9;
  if (partial.part == Partial::Part::Index) return 4;
  if (partial.initials != 0) return extreme_ ? size_of(domain_) : kNoBound;
  if (partial.count == 1 || extreme_ || is_bitwise(opcode_)) return size_of(input_);
  return opcode_ == Opcode::Add ? size_of(input_) + (std::bit_width(partial.count - 1) + 7) / 8
                                : kNoBound;
}

// Notes that only these bytes of an integer are right.
void Partials::keep_bytes(TermId id, std::uint8_t valid) {
  Partial& partial = partials_[id];
  if (!has_sign(partial) && partial.shift == 0 &&
      std::countr_one(valid) >= std::max(terms_[id].size(), bytes_that_hold(partial))) {
    valid = kAllBytes;
  }
  if (partial.is_sound() && (partial.valid & ~valid & low_bytes(size_of(result_))) != 0)
    partial.flawed = id;
  partial.valid = valid;
}

void Partials::follow_slice(TermId id) {
  const auto [whole, first, count, unused] = terms_[id].args;
  if (!inherit(id, whole)) return;
  Partial& partial = partials_[id];
  if (!is_float(partial.type)) {
    if (first != 0 && !is_bitwise(opcode_)) return partial.spoil(Flaw::Unknown, id);
    partial.shift += first;
    return keep_bytes(id, partial.valid >> first & low_bytes(count));
  }
  if (first == 0 && static_cast<int>(count) >= size_of(partial.type)) return;
  if (partial.type != Type::F32 || first != 2 || count != 2)
    return partial.spoil(Flaw::Unknown, id);
  // Cutting an f32 in half is exact only if it came from a bf16.
  partial.type = Type::BF16;
  const bool exact =
      input_ == Type::BF16 && partial.initials == 0 && (extreme_ || partial.count == 1);
  if (!exact) partial.spoil(Flaw::Narrowed, id);
}

void Partials::follow_join(TermId id) {
  const auto [low, high, low_size, unused] = terms_[id].args;
  Partial& partial = partials_[id];
  if (terms_[low].bytes == 0 && low_size == 2 && partials_[high].type == Type::BF16) {
    if (inherit(id, high)) partial.type = Type::F32;
  } else if (high_half_ && partials_[high].shift == low_size) {
    inherit(id, high);
    partial.shift = 0;
    partial.valid <<= low_size;
  } else if (inherit(id, low)) {
    if (!is_float(partial.type)) return keep_bytes(id, partial.valid & low_bytes(low_size));
    if (static_cast<int>(low_size) < size_of(partial.type)) partial.spoil(Flaw::Unknown, id);
  }
}

void Partials::follow_convert(TermId id) {
  const Operation convert = terms_[id].operation;
  if (!inherit(id, terms_[id].args[0])) return;
  Partial& partial = partials_[id];
  if (convert.has(Saturate) || is_float(convert.from) != is_float(partial.type) ||
      is_float(convert.type) != is_float(convert.from)) {
    return partial.spoil(Flaw::Unknown, id);
  }
  if (is_integer(convert.type)) {
    const int from = size_of(convert.from);
    const int size = size_of(convert.type);
    // Without a sign, the byte that is extended must be one that the value leaves empty.
    const bool extends = is_signed(convert.from) && partial.shift == 0 &&
                         covers(partial.valid, from) &&
                         bytes_that_hold(partial) + !has_sign(partial) <= from;
    return keep_bytes(id,
                      extends ? low_bytes(size) : partial.valid & low_bytes(std::min(from, size)));
  }

  if (convert.from != partial.type || convert.from == convert.type ||
      (convert.has(FlushSubnormals) && extreme_)) {
    return partial.spoil(Flaw::Unknown, id);
  }
  partial.type = convert.type;
  const bool is_an_operand = extreme_ || partial.count + partial.initials == 1;
  if (holds_exactly(convert.type, convert.from) ||
      (is_an_operand && holds_exactly(convert.type, domain_)))
    return;
  if (convert.rounding != Rounding::Nearest) return partial.spoil(Flaw::Unknown, id);
  if (!is_arg(op_) && holds_exactly(convert.type, accumulator_)) return;
  partial.rounded = true;
  if (convert.type != result_) partial.spoil(Flaw::Narrowed, id);
}

// What goes wrong when the instruction reads a sound partial.
Flaw Partials::flaw_as_operand(Operation operation, const Partial& operand) const {
  if (operand.part != Partial::Part::Value || operation.has(Saturate) || operand.divided)
    return Flaw::Unknown;
  if (is_float(operation.type) || is_float(operand.type)) {
    if (operation.type != operand.type || operation.rounding != Rounding::Nearest ||
        (extreme_ && operation.has(FlushSubnormals))) {
      return Flaw::Unknown;
    }
    return operand.rounded || !(extreme_ || holds_exactly(operation.type, accumulator_))
               ? Flaw::Narrowed
               : Flaw::None;
  }
  if (operand.shift != 0 && !is_bitwise(operation.opcode)) return Flaw::Unknown;
  if (!extreme_) return Flaw::None;
  if (size_of(operation.type) < size_of(domain_) || !covers(operand.valid, size_of(operation.type)))
    return Flaw::Narrowed;
  return holds_exactly(operation.type, domain_) ? Flaw::None : Flaw::WrongOperator;
}

// Of two sound partials. What this leaves out is zero in both, or the caller's to check.
void Partials::unite(TermId id, const Partial& a, const Partial& b) {
  Partial& sum = partials_[id];
  sum.origin = id;
  sum.left = a.origin;
  sum.right = b.origin;
  sum.first = std::min(a.first, b.first);
  sum.end = std::max(a.end, b.end);
  sum.count = std::min<Bits>(Bits{a.count} + b.count, kNoRank);
  sum.flawed = a.valid <= b.valid ? a.flawed : b.flawed;
  sum.flaw = Flaw::None;
  sum.type = a.type;
  sum.valid = a.valid & b.valid;
  sum.shift = a.shift;
  sum.initials = std::min(a.initials + b.initials, 2);
  sum.is_run =
      a.is_run && b.is_run &&
      (idempotent_ ? a.first <= b.end && b.first <= a.end : a.first == b.end || b.first == a.end);
}

// For floats and extremes: whether the constant leaves every operand as it is.
bool Partials::is_identity(Operation operation, Bits constant) const {
  const Type type = operation.type;
  if (is_float(type)) {
    if (is_nan(type, constant)) return extreme_ && !operation.has(PropagateNan);
    // An infinity would take the place of a NaN, and then tie with a real one.
    return constant == identity_of(opcode_, type) && (!is_arg(op_) || nan_ != NanRule::Ignore);
  }
  const Bits bias = is_signed(type) ? sign_bit(Type::I64) : 0;
  const Bits value = extended(type, constant) ^ bias;
  const Bits far_end = extended(domain_, identity_of(opcode_, domain_)) ^ bias;
  return opcode_ == Opcode::Max ? value <= far_end : value >= far_end;
}

void Partials::combine_with_constant(TermId id, Operation operation, TermId operand,
                                     Bits constant) {
  if (!inherit(id, operand)) return;
  Partial& partial = partials_[id];
  const Type type = operation.type;
  const bool is_neutral = (operation.opcode == Opcode::Add && equals_number(type, constant, 0)) ||
                          (operation.opcode == Opcode::Mul && equals_number(type, constant, 1));
  if (is_neutral && partial.type == type && !operation.has(Saturate) &&
      !operation.has(FlushSubnormals))
    return;
  partial.spoil(flaw_as_operand(operation, partial), id);
  if (is_neutral) return;
  if (operation.opcode != opcode_) partial.spoil(Flaw::Unknown, id);
  if (!partial.is_sound()) return;

  bool is_initial = false;
  if (is_float(type) || extreme_) {
    if (is_identity(operation, constant)) return;
    is_initial =
        initial_ && (is_float(type) ? to_double(type, constant) == to_double(result_, *initial_)
                                    : domain_ == result_ &&
                                          extended(type, constant) == extended(result_, *initial_));
  } else {
    // Only the bytes that reach the output matter.
    const int size = std::clamp(size_of(result_) - partial.shift, 0, size_of(type));
    const auto matches = [&](Bits whole) { return ((whole ^ constant) & low_bits(8 * size)) == 0; };
    partial.valid &= low_bytes(size);
    is_initial = initial_ && size > 0 && matches(*initial_ >> 8 * partial.shift);
    // Half of the initial value may be the identity.
    if (matches(identity_of(opcode_, type)) && (!is_initial || partial.initials != 0)) return;
  }
  if (!is_initial) return partial.spoil(Flaw::FalseIdentity, id);
  partial.left = std::exchange(partial.origin, id);
  partial.right = kNoTerm;
  partial.initials = std::min(partial.initials + 1, 2);
}

void Partials::combine(TermId id, Operation operation, TermId a, TermId b) {
  if (is_constant(a)) std::swap(a, b);
  Partial& partial = partials_[id];
  if (is_constant(b)) {
    combine_with_constant(id, operation, a, terms_[b].constant());
  } else {
    const Partial& left = partials_[a];
    const Partial& right = partials_[b];
    if (!left.is_sound() || !right.is_sound()) {
      partial = left.is_sound() ? right : left;
      return;
    }
    unite(id, left, right);
    partial.spoil(flaw_as_operand(operation, left), id);
    partial.spoil(flaw_as_operand(operation, right), id);
    if (left.shift != right.shift) partial.spoil(Flaw::Unknown, id);
    if (operation.opcode != opcode_) partial.spoil(Flaw::WrongOperator, id);
  }
  if (is_integer(operation.type)) {
    // Carries spoil every byte above a wrong one.
    const std::uint8_t valid =
        is_bitwise(operation.opcode) ? partial.valid : low_bytes(std::countr_one(partial.valid));
    keep_bytes(id, valid & low_bytes(size_of(operation.type)));
    if (partial.is_sound() && size_of(operation.type) < size_of(result_)) partial.flawed = id;
  } else if (extreme_ && nan_ != NanRule::Untried && operation.opcode == opcode_ &&
             operation.has(PropagateNan) != (nan_ == NanRule::Propagate)) {
    partial.spoil(Flaw::NanRule, id);
  }
}

// An exclusive sum of integers is often the inclusive one less the element.
void Partials::follow_subtraction(TermId id) {
  const Term& term = terms_[id];
  const Partial& whole = partials_[term.args[0]];
  const Partial& part = partials_[term.args[1]];
  if (opcode_ != Opcode::Add || !is_integer(term.operation.type) || !inherit(id, term.args[0]))
    return;
  Partial& rest = partials_[id];
  if (!part.is_sound() || flaw_as_operand(term.operation, whole) != Flaw::None || !whole.is_run ||
      !part.is_run || part.initials != 0 || part.first < whole.first || part.end != whole.end) {
    return rest.spoil(Flaw::Unknown, id);
  }
  rest.origin = id;
  rest.end = part.first;
  rest.count = rest.end - rest.first;
  keep_bytes(id, low_bytes(std::min<int>(size_of(term.operation.type),
                                         std::countr_one<std::uint8_t>(whole.valid & part.valid))));
}

void Partials::follow_arithmetic(TermId id) {
  const auto [a, b, c, d] = terms_[id].args;
  Operation operation = terms_[id].operation;
  const auto is_number = [&](TermId operand, int number) {
    return is_constant(operand) &&
           equals_number(operation.type, terms_[operand].constant(), number);
  };
  if (operation.opcode == Opcode::MulAdd) {
    // How 16-bit floats are added and multiplied on targets that have only this.
    operation.opcode = is_number(c, 0) ? Opcode::Mul : Opcode::Add;
    if (is_number(c, 0)) return combine(id, operation, a, b);
    if (is_number(a, 1) || is_number(b, 1)) combine(id, operation, is_number(a, 1) ? b : a, c);
  } else if (commutes(operation.opcode)) {
    combine(id, operation, a, b);
  } else if (op_ == Op::Mean && operation.opcode == Opcode::Div && !operation.has(Inexact) &&
             is_number(b, partials_[a].count) && inherit(id, a)) {
    partials_[id].spoil(flaw_as_operand(operation, partials_[a]), id);
    partials_[id].divided = partials_[a].count > 1;
  }
}

bool Partials::covers_half_only(TermId id) const {
  return is_bitwise(opcode_) && size_of(result_) == 8 && partials_[id].valid != kAllBytes;
}

Partial Partials::as_output(TermId id, std::int32_t length) const {
  Partial partial = partials_[id];
  if (!partial.is_sound()) return partial;
  const Type type = claim_.output().type;
  const auto part = is_arg(op_) ? Partial::Part::Index : Partial::Part::Value;
  if (partial.part != part || partial.shift != 0 || (is_float(type) && partial.type != type) ||
      (op_ == Op::Mean && !partial.divided && length > 1) ||
      (is_arg(op_) && !position_fits(partial, length))) {
    partial.spoil(Flaw::Unknown, id);
  }
  if (is_float(type)) return partial;
  const std::uint8_t needed = !covers_half_only(id) ? low_bytes(size_of(type))
                              : high_half_          ? 0xf0
                                                    : 0x0f;
  // An index is not negative, so the zeros above it are right too.
  const bool complete = (partial.valid & needed) == needed ||
                        (is_arg(op_) && covers(partial.valid, std::max(4, terms_[id].size())));
  if (!complete) partial.spoil(Flaw::Narrowed, partial.flawed);
  return partial;
}

}  // namespace redfuzz::proof
