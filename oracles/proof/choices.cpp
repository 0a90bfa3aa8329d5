// A select is a minimum, a maximum or the position of one if its condition takes the right side in
// every case that can arise.
#include <algorithm>
#include <array>

#include "model/validity.hpp"
#include "oracles/proof/partials.hpp"

namespace redfuzz::proof {

// Two values that a condition compares.
struct Partials::Pair {
  std::array<TermId, 2> terms{};     // as given, or else as they are met
  std::array<TermId, 2> compared{};  // the same values, in the width in which they are compared
  std::optional<Type> type;
};

namespace {

Partial undecided_at(TermId id) { return {.flawed = id}; }

bool same_constant(Type a_type, Bits a, Type b_type, Bits b) {
  if (!is_float(a_type)) return ((a ^ b) & mask_of(a_type)) == 0;
  return is_float(b_type) &&
         (to_double(a_type, a) == to_double(b_type, b) || (is_nan(a_type, a) && is_nan(b_type, b)));
}

}  // namespace

// Which of the pair the operand is, or -1.
int Partials::role_in(Pair& pair, TermId operand, Type type) const {
  if (pair.type && *pair.type != type) return -1;
  for (int role = 0; role < 2; ++role) {
    TermId& known = pair.terms[role];
    if (known == kNoTerm) known = operand;
    bool same = known == operand;
    if (!same && pair.compared[role] == kNoTerm) {
      // A constant is selected in the format of the other side.
      same = is_constant(known)
                 ? is_constant(operand) &&
                       same_constant(type, terms_[operand].constant(),
                                     partials_[pair.terms[1 - role]].type, terms_[known].constant())
                 : partials_[known].flaw != Flaw::Unknown &&
                       partials_[operand].flaw != Flaw::Unknown &&
                       partials_[known].origin == partials_[operand].origin &&
                       partials_[known].part == partials_[operand].part;
    }
    if (pair.compared[role] == kNoTerm ? !same : pair.compared[role] != operand) continue;
    pair.compared[role] = operand;
    pair.type = type;
    return role;
  }
  return -1;
}

Cases Partials::possible_cases(const Pair& pair, int number) const {
  if (!pair.type || !is_float(*pair.type)) return kAllCases & ~cases_with_nan(number);
  Cases possible = kAllCases;
  for (int role = 0; role < 2; ++role) {
    const TermId id = pair.compared[role];
    const Cases nan = cases_where(number, role == 0 ? Outcome::FirstNan : Outcome::SecondNan) |
                      cases_where(number, Outcome::BothNan);
    if (is_constant(id)) {
      possible &= is_nan(*pair.type, terms_[id].constant()) ? nan : ~nan;
    } else if (claim_.expectation.nan == NanRule::Untried) {
      possible &= ~nan;
    }
  }
  return possible;
}

// Ties aside.
Cases Partials::cases_first_wins(int pair) const {
  const bool nan_wins = claim_.expectation.nan == NanRule::Propagate;
  return cases_where(pair, opcode_ == Opcode::Min ? Outcome::Less : Outcome::Greater) |
         cases_where(pair, nan_wins ? Outcome::FirstNan : Outcome::SecondNan);
}

Partial Partials::selected_extreme(TermId id) const {
  const auto [a, b, condition, unused] = terms_[id].args;
  Pair arms{{a, b}};
  Pair others;
  const auto cases = cases_of(terms_, condition, [&](TermId operand, Type type) {
    if (const int role = role_in(arms, operand, type); role >= 0) return role;
    const int role = role_in(others, operand, type);
    return role < 0 ? -1 : 2 + role;
  });
  if (!cases || arms.compared[0] == kNoTerm || arms.compared[1] == kNoTerm) return undecided_at(id);

  const Cases telling =
      possible_cases(arms, 0) & ~cases_where(0, Outcome::Equal) & ~cases_where(0, Outcome::BothNan);
  const Cases wrong = (*cases ^ cases_first_wins(0)) & telling;
  const bool propagates = claim_.expectation.nan == NanRule::Propagate;
  const Operation operation{.opcode = opcode_,
                            .type = *arms.type,
                            .flags = static_cast<std::uint8_t>(propagates ? PropagateNan : 0)};
  Partial partial = combined(id, operation, arms.compared[0], arms.compared[1]);
  if (partial.flaw != Flaw::None) return partial;
  if (wrong != 0) {
    partial.flaw = (wrong & ~cases_with_nan(0)) != 0 ? Flaw::WrongOperator : Flaw::NanRule;
    partial.flawed = id;
    return partial;
  }

  // The result has the width and format of what is selected, not of what is compared.
  const Partial& first = partials_[is_constant(a) ? b : a];
  const Partial& second = partials_[is_constant(b) ? a : b];
  if (first.flaw != Flaw::None || second.flaw != Flaw::None || first.type != second.type ||
      first.finished || second.finished) {
    return undecided_at(id);
  }
  partial.type = first.type;
  if (is_float(partial.type)) return partial;
  std::uint8_t valid = first.valid & second.valid;
  if (is_constant(a) || is_constant(b)) valid &= low_bits(size_of(*arms.type));
  return keeping_bytes(partial, valid, id);
}

// NaN if either operand is, or else their extreme.
Partial Partials::selected_nan_or_extreme(TermId id) const {
  const auto [a, b, condition, unused] = terms_[id].args;
  const bool nan_first = is_constant(a);
  const Term& inner = terms_[nan_first ? b : a];
  Operation operation = inner.operation;
  if (inner.kind != Term::Kind::Apply || operation.opcode != opcode_ || !is_float(operation.type) ||
      !is_nan(operation.type, terms_[nan_first ? a : b].constant())) {
    return undecided_at(id);
  }
  Pair operands{{inner.args[0], inner.args[1]}, {inner.args[0], inner.args[1]}, operation.type};
  const auto cases = cases_of(terms_, condition, [&](TermId operand, Type type) {
    return role_in(operands, operand, type);
  });
  if (!cases ||
      (((nan_first ? *cases : ~*cases) ^ cases_with_nan(0)) & possible_cases(operands, 0)) != 0) {
    return undecided_at(id);
  }
  operation.flags |= PropagateNan;
  return combined(id, operation, inner.args[0], inner.args[1]);
}

// The elements among which `index` is the position of `value`, or nothing if it is not. Padding
// gives a partial with no origin.
std::optional<Partial> Partials::position_of(TermId index, TermId value, Type type,
                                             Position& bounds) const {
  if (is_constant(value)) {
    // Padding must lose to every element, or tie with it.
    const Bits bits = terms_[value].constant();
    const bool pads =
        claim_.expectation.nan == NanRule::Ignore && is_float(type)
            ? is_nan(type, bits)
            : to_double(type, bits) == to_double(input_, identity_of(opcode_, input_)) &&
                  (size_of(type) < 8 || is_float(type) || bits == identity_of(opcode_, type) ||
                   size_of(input_) < 8);
    if (!pads || !is_constant(index)) return std::nullopt;
  } else if (as_operand(value, {opcode_, type}, value).flaw != Flaw::None) {
    return std::nullopt;
  }
  const Partial& extreme = partials_[value];
  if (is_constant(index)) {
    const Bits bits = terms_[index].constant();
    if (bits >> 32 != 0) return std::nullopt;
    bounds.least = bounds.greatest = sign_extend(Type::I32, bits);
    if (is_constant(value)) return Partial{.flaw = Flaw::None};
    const Term& input = terms_[extreme.origin];
    const Rank position = extreme.first - bits;
    // Whether that is where its row starts is seen at the output.
    if (input.kind != Term::Kind::Input || bits > extreme.first) return std::nullopt;
    bounds.row_start = position;
    return extreme;
  }
  const Partial& chosen = partials_[index];
  if (chosen.flaw != Flaw::None || chosen.part != Partial::Part::Index || (chosen.valid & 15) != 15)
    return std::nullopt;
  bounds = positions_[chosen.origin];
  const auto [first, second] = std::minmax(bounds.first_value, bounds.second_value);
  const Partial& origin = partials_[extreme.origin];
  const bool matches =
      first == kNoTerm ? extreme.origin == second
                       : std::pair(first, second) == std::pair(std::min(origin.left, origin.right),
                                                               std::max(origin.left, origin.right));
  return matches ? std::optional(chosen) : std::nullopt;
}

Partial Partials::selected_position(TermId id) {
  const auto [a, b, condition, unused] = terms_[id].args;
  Pair indices{{a, b}, {a, b}};
  Pair values;
  const auto cases = cases_of(terms_, condition, [&](TermId operand, Type type) {
    // A constant can be an index and a value at once; the operands of one comparison come in turn.
    if (const int role =
            is_integer(type) && size_of(type) == 4 && !(is_constant(a) && is_constant(b))
                ? role_in(indices, operand, type)
                : -1;
        role >= 0) {
      return role;
    }
    const int role = role_in(values, operand, type);
    return role < 0 ? -1 : 2 + role;
  });
  if (!cases || values.compared[1] == kNoTerm) return undecided_at(id);

  // The values are numbered as they were met, so either may be that of the first index.
  for (const bool crossed : {false, true}) {
    const std::array value{values.compared[crossed], values.compared[!crossed]};
    std::array<Position, 2> bounds;
    const auto left = position_of(a, value[0], *values.type, bounds[0]);
    const auto right = position_of(b, value[1], *values.type, bounds[1]);
    if (!left || !right) continue;
    const auto [least, greatest] = std::pair(std::min(bounds[0].least, bounds[1].least),
                                             std::max(bounds[0].greatest, bounds[1].greatest));
    if (indices.type && !is_signed(*indices.type) && least < 0) continue;

    Cases possible =
        possible_cases(values, 1) & ~cases_with_nan(0) & ~cases_where(0, Outcome::Equal);
    if (bounds[0].least >= bounds[1].greatest) possible &= ~cases_where(0, Outcome::Less);
    if (bounds[0].greatest <= bounds[1].least) possible &= ~cases_where(0, Outcome::Greater);
    const Cases tied = cases_where(1, Outcome::Equal) | cases_where(1, Outcome::BothNan);
    const Cases better = crossed ? ~(cases_first_wins(1) | tied) : cases_first_wins(1);
    const Cases wins_tie =
        cases_where(0, claim_.expectation.tie == TieRule::First ? Outcome::Less : Outcome::Greater);
    if (((*cases ^ (better | (tied & wins_tie))) & possible) != 0) continue;
    if (left->origin != kNoTerm && right->origin != kNoTerm &&
        bounds[0].row_start != bounds[1].row_start)
      continue;

    const bool left_is_padding = left->origin == kNoTerm;
    const Partial& real = left_is_padding ? *right : *left;
    Partial position = united(id, real, right->origin == kNoTerm ? real : *right);
    position.part = Partial::Part::Index;
    position.type = Type::I32;
    position.valid = 15;
    position.finished = false;
    positions_[id] = {partials_[value[0]].origin, partials_[value[1]].origin, least, greatest,
                      bounds[left_is_padding].row_start};
    return position;
  }
  return undecided_at(id);
}

bool Partials::position_fits(const Partial& index, std::int32_t length) const {
  const Position& position = positions_[index.origin];
  // Padding must not win a tie with an index outside the row.
  return position.row_start == index.first &&
         (claim_.expectation.tie == TieRule::First ? position.least >= 0
                                                   : position.greatest < length);
}

Partial Partials::selected(TermId id) {
  if (!extreme_) return undecided_at(id);
  const auto [a, b, condition, unused] = terms_[id].args;
  const auto is_value = [&](TermId arm) {
    return !is_constant(arm) && partials_[arm].part == Partial::Part::Value;
  };
  if (!is_value(a) && !is_value(b)) return is_arg(op_) ? selected_position(id) : undecided_at(id);
  if (is_constant(a) || is_constant(b)) {
    if (const Partial partial = selected_nan_or_extreme(id); partial.flaw != Flaw::Unknown)
      return partial;
  }
  for (const TermId arm : {a, b}) {
    if (!is_constant(arm) && partials_[arm].flaw == Flaw::Unknown) return partials_[arm];
  }
  return selected_extreme(id);
}

}  // namespace redfuzz::proof
