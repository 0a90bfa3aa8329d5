#include "lower/combiner.hpp"

#include <algorithm>

namespace redfuzz {

Combiner::Combiner(Builder& builder, const Plan& plan) : b_(builder), plan_(plan) {
  for (int part = 0; const Arithmetic& how : plan.parts) {
    const Operator& op = operator_of(how.op);
    const State identity = op.identity(b_, how);
    std::copy_n(op.names.begin(), identity.size(), names_.begin() + identity_.size());
    identity_.append(identity);
    starts_[++part] = identity_.size();
  }
}

Values Combiner::values_of_part(int part, const State& state) const {
  return Values(state).subspan(starts_[part], starts_[part + 1] - starts_[part]);
}

State Combiner::variables(const char* role, const State& initial) const {
  State state;
  for (int i = 0; i < initial.size(); ++i) state.push_back(b_.variable(name(role, i), initial[i]));
  return state;
}

void Combiner::assign(const State& into, const State& from) const {
  for (int i = 0; i < into.size(); ++i) b_.assign(into[i], from[i]);
}

State Combiner::lift_part(int part, Value element, Value position) const {
  const Arithmetic& how = plan_.parts[part];
  const auto lift = operator_of(how.op).lift;
  element = convert(how.working, element);
  return lift != nullptr ? lift(b_, how, element, position) : State{element};
}

State Combiner::lift(Value element, Value position) const {
  State state;
  for (int part = 0; part < std::ssize(plan_.parts); ++part) {
    state.append(lift_part(part, element, position));
  }
  return state;
}

void Combiner::combine(const State& into, const State& left, const State& right) const {
  for (int part = 0; const Arithmetic& how : plan_.parts) {
    operator_of(how.op).combine(b_, how, values_of_part(part, into), values_of_part(part, left),
                                values_of_part(part, right));
    ++part;
  }
}

bool Combiner::is_per_element(int part) const {
  return operator_of(plan_.parts[part].op).per_element != nullptr;
}

Value Combiner::result(int part, const State& state, Value count) const {
  const Arithmetic& how = plan_.parts[part];
  const Operator& op = operator_of(how.op);
  Values values = values_of_part(part, state);
  State with_initial;
  if (plan_.initial) {
    const Value initial = working_constant(b_, how, *plan_.initial);
    with_initial = variables("seeded", op.lift_initial != nullptr ? op.lift_initial(b_, initial)
                                                                  : lift_part(part, initial, 0));
    op.combine(b_, how, with_initial, with_initial, values);
    values = with_initial;
    count = count + 1;
  }
  return op.result != nullptr ? op.result(b_, how, values, count) : values[0];
}

Value Combiner::element_result(int part, const State& state, Value element) const {
  const Arithmetic& how = plan_.parts[part];
  return operator_of(how.op).per_element(b_, values_of_part(part, state),
                                         convert(how.working, element));
}

}  // namespace redfuzz
