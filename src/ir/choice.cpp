#include "ir/choice.hpp"

#include <array>

namespace redfuzz {
namespace {

// Predicates of more terms than this are not looked into.
constexpr int kMostConditionTerms = 48;

class ConditionReader {
 public:
  ConditionReader(const Terms& terms, RoleOf role_of) : terms_(terms), role_of_(role_of) {}

  std::optional<Cases> read(TermId predicate) {
    const Cases cases = cases_for(predicate) & kAllCases;
    return failed_ ? std::nullopt : std::optional(cases);
  }

 private:
  Cases fail() {
    failed_ = true;
    return 0;
  }

  Cases cases_for(TermId id) {
    const Term& term = terms_[id];
    if (failed_ || ++visited_ > kMostConditionTerms) return fail();
    if (term.kind == Term::Kind::Constant) return term.constant() & 1 ? kAllCases : 0;
    if (term.kind != Term::Kind::Apply) return fail();
    const Opcode opcode = term.operation.opcode;
    if (opcode == Opcode::Compare) return cases_for_comparison(term);
    if (opcode != Opcode::Select && term.operation.type != Type::Pred) return fail();
    const Cases a = cases_for(term.args[0]);
    if (opcode == Opcode::Not) return ~a;
    const Cases b = cases_for(term.args[1]);
    switch (opcode) {
      case Opcode::And: return a & b;
      case Opcode::Or: return a | b;
      case Opcode::Xor: return a ^ b;
      case Opcode::Select: return b ^ ((a ^ b) & cases_for(term.args[2]));
      default: return fail();
    }
  }

  // A test for NaN becomes the comparison of a value with itself.
  static void simplify_nan_test(const Terms& terms, Operation& compare, TermId& a, TermId& b) {
    const auto is_number = [&](TermId id) {
      return terms[id].kind == Term::Kind::Constant && !is_nan(compare.type, terms[id].constant());
    };
    if (compare.relation == Relation::Nan || compare.relation == Relation::Num) {
      if (is_number(a)) a = b;
      if (is_number(b)) b = a;
    } else if ((compare.relation == Relation::Le || compare.relation == Relation::Gtu) &&
               is_number(b) && terms[b].constant() == highest(compare.type)) {
      const bool is_abs = terms[a].kind == Term::Kind::Apply &&
                          terms[a].operation.opcode == Opcode::Abs &&
                          terms[a].operation.type == compare.type;
      if (is_abs) a = b = terms[a].args[0];
    }
  }

  Cases cases_for_comparison(const Term& term) {
    Operation compare = term.operation;
    TermId a = term.args[0];
    TermId b = term.args[1];
    if (compare.has(FlushSubnormals)) return fail();
    if (is_float(compare.type)) simplify_nan_test(terms_, compare, a, b);
    const int left = role_of_(a, b, compare.type);
    const int right = role_of_(b, a, compare.type);
    if (left < 0 || left > 3 || right < 0 || left / 2 != right / 2) return fail();

    const auto where = [pair = left / 2](Standing standing) { return cases_where(pair, standing); };
    const std::array nan{where(Standing::FirstNan), where(Standing::SecondNan)};
    const std::array less{where(Standing::Less), where(Standing::Greater)};
    const Cases unordered = nan[left % 2] | nan[right % 2] | where(Standing::BothNan);
    const bool itself = left == right;
    // In the order of Relation's bits.
    const std::array parts{itself ? 0 : less[left % 2],
                           itself ? ~unordered : where(Standing::Equal),
                           itself ? 0 : less[right % 2], unordered};
    Cases cases = 0;
    for (int bit = 0; bit < 4; ++bit) {
      if (static_cast<int>(compare.relation) >> bit & 1) cases |= parts[bit];
    }
    return cases;
  }

  const Terms& terms_;
  RoleOf role_of_;
  int visited_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<Cases> cases_of(const Terms& terms, TermId predicate, RoleOf role_of) {
  return ConditionReader(terms, role_of).read(predicate);
}

}  // namespace redfuzz
