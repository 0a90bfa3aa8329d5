#include "sim/meanings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "ir/choice.hpp"

namespace redfuzz::sim {
namespace {

bool regroups_exactly(const Term& term) {
  if (term.kind != Term::Kind::Apply) return false;
  const Operation operation = term.operation;
  if (operation.opcode >= Opcode::Min && operation.opcode <= Opcode::Xor) return true;
  return (operation.opcode == Opcode::Add || operation.opcode == Opcode::Mul) &&
         is_integer(operation.type) && !operation.has(Saturate);
}

bool rounds(const Term& term) {
  const Opcode opcode = term.operation.opcode;
  return term.kind == Term::Kind::Apply && is_float(term.operation.type) &&
         ((opcode >= Opcode::Add && opcode <= Opcode::Div) || opcode >= Opcode::Sqrt);
}

// How often each operand of the whole chain counts; for an idempotent operator, just whether.
std::map<TermId, Bits> chain_operands(const Terms& forms, TermId root, Operation chain) {
  const bool counts =
      chain.opcode == Opcode::Add || chain.opcode == Opcode::Mul || chain.opcode == Opcode::Xor;
  std::map<TermId, Bits> open{{root, 1}};
  std::map<TermId, Bits> operands;
  while (!open.empty()) {
    const auto [id, times] = *open.rbegin();
    open.erase(id);
    if (forms[id].kind == Term::Kind::Apply && forms[id].operation == chain) {
      open[forms[id].args[0]] += times;
      open[forms[id].args[1]] += times;
    } else {
      operands[id] = counts ? times : 1;
    }
  }
  return operands;
}

// A value is often compared in one width and selected in another.
TermId without_resizing(const Terms& terms, TermId id) {
  for (;;) {
    const Term& term = terms[id];
    const Operation operation = term.operation;
    if ((term.kind == Term::Kind::Slice && term.args[1] == 0) ||
        (term.kind == Term::Kind::Apply && operation.opcode == Opcode::Convert &&
         operation.type != operation.from && holds_exactly(operation.type, operation.from))) {
      id = term.args[0];
    } else if (term.kind == Term::Kind::Join && terms[term.args[0]].bytes == 0) {
      id = term.args[1];
    } else {
      return id;
    }
  }
}

}  // namespace

TermId Meanings::intern(const Term& form) {
  auto hash = static_cast<Bits>(form.operation.opcode);
  for (const TermId arg : form.args) hash = hash * 0x9e3779b97f4a7c15 + arg;
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    const Term& known = forms_[entry->second];
    if (known.args == form.args && known.kind == form.kind && known.operation == form.operation) {
      return entry->second;
    }
  }
  forms_.push_back(form);
  return by_hash_.emplace(hash, forms_.size() - 1)->second;
}

TermId Meanings::meaning_of_select(const Terms& terms, const Term& select) {
  const auto key_of = [&](TermId id) { return meanings_[without_resizing(terms, id)]; };
  const bool swapped = key_of(select.args[0]) > key_of(select.args[1]);
  const TermId first = select.args[swapped];
  const TermId second = select.args[!swapped];
  std::array<TermId, 4> keys{key_of(first), key_of(second)};
  std::array<Type, 2> types{Type::Pred, Type::Pred};
  const auto role_of = [&](TermId operand, TermId partner, Type type) {
    // One constant may be in both pairs, so it goes with what it is compared with.
    const TermId key = key_of(operand);
    const auto is_arm = [&](TermId id) { return id == keys[0] || id == keys[1]; };
    int role = key == keys[1];
    if (!is_arm(key) || !is_arm(key_of(partner)))
      role = keys[2] == kNoTerm || keys[2] == key ? 2 : 3;
    if (keys[role] != kNoTerm && keys[role] != key) return -1;
    keys[role] = key;
    types[role / 2] = type;
    return role;
  };
  auto cases = cases_of(terms, select.args[2], role_of);
  if (!cases) return kNoTerm;
  if (keys[3] != kNoTerm && keys[2] > keys[3]) {
    std::swap(keys[2], keys[3]);
    cases = cases_of(terms, select.args[2], role_of);
  }
  const Cases telling =
      kAllCases & ~(cases_where(0, Standing::Equal) | cases_with_nan(0) | cases_with_nan(1));
  const Cases takes_first = (swapped ? ~*cases : *cases) & telling;

  Term form{.kind = Term::Kind::Apply, .args = {meanings_[first], meanings_[second]}};
  for (const auto& [opcode, standing] :
       {std::pair{Opcode::Min, Standing::Less}, std::pair{Opcode::Max, Standing::Greater}}) {
    if (takes_first != (cases_where(0, standing) & telling)) continue;
    form.operation = {opcode, types[0]};
    std::sort(form.args.begin(), form.args.begin() + 2);
    return intern(form);
  }
  form.operation = {Opcode::Select, types[0]};
  form.args[2] = intern({.operation = {Opcode::Compare, types[1]},
                         .args = {keys[2], keys[3], static_cast<TermId>(takes_first),
                                  static_cast<TermId>(takes_first >> 32)}});
  return intern(form);
}

TermId Meanings::meaning_of(const Terms& terms, TermId id) {
  while (meanings_.size() <= id) {
    const auto next = static_cast<TermId>(meanings_.size());
    Term form = terms[next];
    TermId meaning = kNoTerm;
    if (form.kind == Term::Kind::Apply && form.operation.opcode == Opcode::Select) {
      meaning = meaning_of_select(terms, form);
    } else if (form.kind == Term::Kind::Input || form.kind == Term::Kind::Scheduled) {
      form = {.kind = Term::Kind::Slice, .args = {kNoTerm, next}};  // like no other
    } else if (form.kind == Term::Kind::Poison) {
      form = {.kind = Term::Kind::Slice};
    }
    if (meaning == kNoTerm) {
      for (int i = 0; i < form.arity(); ++i) form.args[i] = meanings_[form.args[i]];
      if (form.kind == Term::Kind::Apply && commutes(form.operation.opcode)) {
        std::sort(form.args.begin(), form.args.begin() + 2);
      }
      meaning = intern(form);
    }
    meanings_.push_back(meaning);
  }
  return meanings_[id];
}

bool Meanings::same_regrouped(TermId a, TermId b) const {
  const Terms& forms = forms_;
  while (a != b) {
    const Term& x = forms[a];
    const Term& y = forms[b];
    if (x.kind != y.kind || x.operation != y.operation) return false;
    if (regroups_exactly(x) &&
        chain_operands(forms, a, x.operation) == chain_operands(forms, b, x.operation)) {
      return true;
    }
    // The same step on the same values. Only one operand gets a deeper look, to keep this linear.
    int differing = -1;
    for (int i = 0; i < 4; ++i) {
      if (x.args[i] == y.args[i]) continue;
      if (i >= x.arity()) return false;
      if (differing >= 0 && (x.kind != Term::Kind::Join || !same_regrouped(x.args[0], y.args[0]))) {
        return false;
      }
      differing = i;
    }
    a = x.args[differing];
    b = y.args[differing];
  }
  return true;
}

Likeness Meanings::compare_makings(const Terms& terms, TermId a, TermId b) {
  visits_.resize(terms.size());
  std::array<std::vector<TermId>, 2> inputs;
  std::set<Opcode> rounding_steps;
  bool scheduled = false;
  for (const int side : {0, 1}) {
    ++walks_;
    for (std::vector<TermId> open{side == 0 ? a : b}; !open.empty();) {
      const TermId id = open.back();
      open.pop_back();
      if (id == kNoTerm || std::exchange(visits_[id], walks_) == walks_) continue;
      const Term& term = terms[id];
      if (term.kind == Term::Kind::Input) inputs[side].push_back(id);
      scheduled |= term.kind == Term::Kind::Scheduled;
      if (rounds(term)) rounding_steps.insert(term.operation.opcode);
      open.insert(open.end(), term.args.begin(), term.args.begin() + term.arity());
    }
    std::ranges::sort(inputs[side]);
  }
  if (inputs[0] != inputs[1] || inputs[0].empty() || scheduled ||
      terms[a].poison != terms[b].poison || rounding_steps.size() == 1) {
    return Likeness::Different;
  }
  return rounding_steps.empty() ? Likeness::Undecided : Likeness::UndecidedAndRounded;
}

Likeness Meanings::compare(const TermPool& pool, TermId a, TermId b) {
  if (a == b) return Likeness::Same;
  if (forms_.empty()) {
    forms_.resize(1);
    meanings_ = {kNoTerm};
  }
  const TermId first = meaning_of(pool.all(), a);
  const TermId second = meaning_of(pool.all(), b);
  if (first == second) return Likeness::Same;
  const auto [entry, fresh] = compared_.try_emplace(std::minmax(first, second), Likeness::Same);
  if (fresh && !same_regrouped(first, second)) entry->second = compare_makings(pool.all(), a, b);
  return entry->second;
}

bool draws_on(const TermPool& pool, TermId whole, TermId part) {
  // What was stored packed may have been loaded in pieces, and the other way round.
  if (pool[part].kind == Term::Kind::Join) {
    return draws_on(pool, whole, pool[part].args[0]) || draws_on(pool, whole, pool[part].args[1]);
  }
  if (pool[part].kind == Term::Kind::Slice) part = pool[part].args[0];
  std::unordered_set<TermId> seen;
  for (std::vector<TermId> open{whole}; !open.empty();) {
    const TermId id = open.back();
    open.pop_back();
    if (id == part) return true;
    if (id < part || !seen.insert(id).second) continue;
    open.insert(open.end(), pool[id].args.begin(), pool[id].args.begin() + pool[id].arity());
  }
  return false;
}

}  // namespace redfuzz::sim
