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

bool same_constant(Type a_type, Bits a, Type b_type, Bits b) {
  if (!is_float(a_type)) return ((a ^ b) & mask_of(a_type)) == 0;
  return is_float(b_type) &&
         (to_double(a_type, a) == to_double(b_type, b) || (is_nan(a_type, a) && is_nan(b_type, b)));
}

}  // namespace

// Which of the pair the operand is, or -1.
int Partials::role_in(Pair& pair, TermId operand, Type type) const {
  if (pair.type && *pair.type != type) return -1;
  const auto is_same = [&](int role) {
    const TermId known = pair.terms[role];
    if (pair.compared[role] != kNoTerm) return pair.compared[role] == operand;
    if (known == kNoTerm) return true;
    if (is_constant(known)) {
      // A constant is selected in the format of the other side.
      return is_constant(operand) &&
             same_constant(type, terms_[operand].constant(), partials_[pair.terms[1 - role]].type,
                           terms_[known].constant());
    }
    return partials_[operand].is_sound() && partials_[known].origin == partials_[operand].origin &&
           partials_[known].part == partials_[operand].part;
  };
  for (const int role : {0, 1}) {
    if (!is_same(role)) continue;
    pair.compared[role] = operand;
    pair.type = type;
    return role;
  }
  return -1;
}

// With `given` as pair 0, and whatever else is compared as pair 1.
std::optional<Cases> Partials::cases_over(TermId condition, Pair& given, Pair& other) const {
  return cases_of(terms_, condition, [&](TermId operand, TermId partner, Type type) {
    // One constant may be in both pairs, so it goes with what it is compared with.
    const int role = is_constant(operand) && role_in(given, partner, type) < 0
                         ? -1
                         : role_in(given, operand, type);
    if (role >= 0) return role;
    const int other_role = role_in(other, operand, type);
    return other_role < 0 ? -1 : 2 + other_role;
  });
}

Cases Partials::possible_cases(const Pair& pair, int number) const {
  if (!pair.type || !is_float(*pair.type)) return kAllCases & ~cases_with_nan(number);
  Cases possible = kAllCases;
  for (int role = 0; role < 2; ++role) {
    const TermId id = pair.compared[role];
    const Cases nan = cases_where(number, role == 0 ? Standing::FirstNan : Standing::SecondNan) |
                      cases_where(number, Standing::BothNan);
    if (is_constant(id)) {
      possible &= is_nan(*pair.type, terms_[id].constant()) ? nan : ~nan;
    } else if (nan_ == NanRule::Untried) {
      possible &= ~nan;
    }
  }
  return possible;
}

// The instruction that a right compare-and-select stands for.
Operation Partials::extreme_of(Type type) const {
  const auto flags = static_cast<std::uint8_t>(nan_ == NanRule::Propagate ? PropagateNan : 0);
  return {.opcode = opcode_, .type = type, .flags = flags};
}

// Ties aside.
Cases Partials::cases_first_wins(int pair) const {
  const bool nan_wins = nan_ == NanRule::Propagate;
  return cases_where(pair, opcode_ == Opcode::Min ? Standing::Less : Standing::Greater) |
         cases_where(pair, nan_wins ? Standing::FirstNan : Standing::SecondNan);
}

void Partials::follow_extreme(TermId id) {
  const auto [a, b, condition, unused] = terms_[id].args;
  Pair arms{{a, b}};
  Pair others;
  const auto cases = cases_over(condition, arms, others);
  if (!cases || arms.compared[0] == kNoTerm || arms.compared[1] == kNoTerm) return;

  combine(id, extreme_of(*arms.type), arms.compared[0], arms.compared[1]);
  Partial& partial = partials_[id];
  const Cases ties = cases_where(0, Standing::Equal) | cases_where(0, Standing::BothNan);
  const Cases wrong = (*cases ^ cases_first_wins(0)) & possible_cases(arms, 0) & ~ties;
  if (wrong != 0)
    partial.spoil((wrong & ~cases_with_nan(0)) != 0 ? Flaw::WrongOperator : Flaw::NanRule, id);

  // The result has the width and format of what is selected, not of what is compared.
  const Partial& first = partials_[is_constant(a) ? b : a];
  const Partial& second = partials_[is_constant(b) ? a : b];
  if (first.type != second.type || first.rounded || second.rounded)
    partial.spoil(Flaw::Unknown, id);
  partial.type = first.type;
  if (is_float(partial.type)) return;
  const Bits in_constant = is_constant(a) || is_constant(b) ? low_bits(size_of(*arms.type)) : 0xff;
  keep_bytes(id, first.valid & second.valid & in_constant);
}

// NaN if either operand is, or else their extreme.
void Partials::follow_nan_or_extreme(TermId id) {
  const auto [a, b, condition, unused] = terms_[id].args;
  const bool nan_first = is_constant(a);
  const Term& inner = terms_[nan_first ? b : a];
  Operation operation = inner.operation;
  if (inner.kind != Term::Kind::Apply || operation.opcode != opcode_ ||
      !is_nan(operation.type, terms_[nan_first ? a : b].constant())) {
    return;
  }
  Pair operands{{}, {inner.args[0], inner.args[1]}, operation.type};
  Pair others;
  const auto cases = cases_over(condition, operands, others);
  if (!cases ||
      (((nan_first ? *cases : ~*cases) ^ cases_with_nan(0)) & possible_cases(operands, 0)) != 0)
    return;
  operation.flags |= PropagateNan;
  combine(id, operation, inner.args[0], inner.args[1]);
}

// Nothing unless `index` is the position of `value` among some elements, or both are padding.
std::optional<Partials::Position> Partials::position_of(TermId index, TermId value,
                                                        Type type) const {
  const Operation compare = extreme_of(type);
  const Partial& extreme = partials_[value];
  const bool comparable =
      is_constant(value) ? is_constant(index) && is_float(type) == is_float(input_) &&
                               is_identity(compare, terms_[value].constant())
                         : extreme.is_sound() && flaw_as_operand(compare, extreme) == Flaw::None;
  if (!comparable) return std::nullopt;
  if (is_constant(index)) {
    const Bits bits = terms_[index].constant();
    const auto number = static_cast<std::int32_t>(bits);
    const bool is_element =
        terms_[extreme.origin].kind == Term::Kind::Input && bits <= extreme.first;
    if (bits >> 32 != 0 || !(is_constant(value) || is_element)) return std::nullopt;
    return Position{.least = number, .greatest = number, .row_start = extreme.first - number};
  }
  const Partial& chosen = partials_[index];
  if (!chosen.is_sound() || chosen.part != Partial::Part::Index || (chosen.valid & 15) != 15)
    return std::nullopt;
  const Position& position = positions_[chosen.origin];
  const auto among = std::minmax(position.first_value, position.second_value);
  const Partial& origin = partials_[extreme.origin];
  const bool matches = among.first == kNoTerm ? extreme.origin == among.second
                                              : among == std::minmax(origin.left, origin.right);
  return matches ? std::optional(position) : std::nullopt;
}

void Partials::follow_position(TermId id) {
  const auto [a, b, condition, unused] = terms_[id].args;
  Pair indices{{}, {a, b}};
  Pair values;
  const auto cases = cases_over(condition, indices, values);
  if (!cases || values.compared[1] == kNoTerm ||
      (indices.type && *indices.type != Type::I32 && *indices.type != Type::U32))
    return;

  // The values are numbered as they were met, so either may be that of the first index.
  for (const bool crossed : {false, true}) {
    const TermId left_value = values.compared[crossed];
    const TermId right_value = values.compared[!crossed];
    const auto left = position_of(a, left_value, *values.type);
    const auto right = left ? position_of(b, right_value, *values.type) : std::nullopt;
    if (!right) continue;
    const Position position{partials_[left_value].origin, partials_[right_value].origin,
                            std::min(left->least, right->least),
                            std::max(left->greatest, right->greatest),
                            (is_constant(left_value) ? right : left)->row_start};
    if ((indices.type == Type::U32 && position.least < 0) ||
        (!is_constant(right_value) && right->row_start != position.row_start))
      continue;

    Cases possible =
        possible_cases(values, 1) & ~cases_with_nan(0) & ~cases_where(0, Standing::Equal);
    if (left->least >= right->greatest) possible &= ~cases_where(0, Standing::Less);
    if (left->greatest <= right->least) possible &= ~cases_where(0, Standing::Greater);
    const Cases tied = cases_where(1, Standing::Equal) | cases_where(1, Standing::BothNan);
    const Cases better = crossed ? ~(cases_first_wins(1) | tied) : cases_first_wins(1);
    const Cases wins_tie = cases_where(
        0, claim_.expectation.tie == TieRule::First ? Standing::Less : Standing::Greater);
    if (((*cases ^ (better | (tied & wins_tie))) & possible) != 0) continue;

    // An index holds the elements that its value does.
    unite(id, partials_[is_constant(left_value) ? right_value : left_value],
          partials_[is_constant(right_value) ? left_value : right_value]);
    partials_[id].part = Partial::Part::Index;
    partials_[id].type = Type::I32;
    partials_[id].valid = 15;
    positions_[id] = position;
    return;
  }
}

bool Partials::position_fits(const Partial& index, std::int32_t length) const {
  const Position& position = positions_[index.origin];
  // Padding must not win a tie with an index outside the row.
  return position.row_start == index.first &&
         (claim_.expectation.tie == TieRule::First ? position.least >= 0
                                                   : position.greatest < length);
}

void Partials::follow_select(TermId id) {
  if (!extreme_) return;
  const auto [a, b, condition, unused] = terms_[id].args;
  if (is_constant(a) != is_constant(b)) {
    follow_nan_or_extreme(id);
    if (partials_[id].flaw != Flaw::Unknown) return;
  }
  bool selects_values = false;
  for (const TermId arm : {a, b}) {
    if (is_constant(arm)) continue;
    if (!partials_[arm].is_sound()) {
      partials_[id] = partials_[arm];
      return;
    }
    selects_values |= partials_[arm].part == Partial::Part::Value;
  }
  if (selects_values) return follow_extreme(id);
  if (is_arg(op_)) follow_position(id);
}

}  // namespace redfuzz::proof
