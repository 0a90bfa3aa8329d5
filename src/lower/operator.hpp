// An operator is a state of one or more values, and how to start, extend and read it.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "ir/builder.hpp"
#include "lower/plan.hpp"

namespace redfuzz {

constexpr int kMostStateValues = 6;

using Values = std::span<const Value>;

class State {
 public:
  State(std::initializer_list<Value> values = {}) { append(Values(values)); }

  void push_back(Value value) { values_.at(size_++) = value; }
  void append(Values values) {
    for (const Value value : values) push_back(value);
  }
  int size() const { return size_; }
  Value operator[](int i) const { return values_[i]; }
  operator Values() const { return Values(values_).first(size_); }

 private:
  std::array<Value, kMostStateValues> values_;
  int size_ = 0;
};

struct Operator {
  std::array<const char*, 3> names{};  // of the state's values, if it has several
  State (*identity)(Builder& b, const Arithmetic& how) = nullptr;
  // The state of one element, which has the working type. By default the element is the state.
  State (*lift)(Builder& b, const Arithmetic& how, Value element, Value position) = nullptr;
  // The same for the initial value, where that differs.
  State (*lift_initial)(Builder& b, Value initial) = nullptr;
  // `left` covers the earlier elements. `into` is variables, and may be either operand.
  void (*combine)(Builder& b, const Arithmetic& how, Values into, Values left,
                  Values right) = nullptr;
  // Of `count` elements. By default the state is the result.
  Value (*result)(Builder& b, const Arithmetic& how, Values state, Value count) = nullptr;
  // In place of that, each element's own result from the whole row's state.
  Value (*per_element)(Builder& b, Values state, Value element) = nullptr;
  // The atomic or redux operation that does all that `combine` and `result` do.
  std::optional<Combine> (*hardware)(const Arithmetic& how) = nullptr;
  bool commutes = true;
};

const Operator& operator_of(Op op);

Arithmetic arithmetic_of(const Reduction& reduction, Op op);
std::optional<Combine> hardware_combine(const Arithmetic& how);
// Whether each operator of the reduction has one.
bool has_hardware_combine(const Reduction& reduction);

// A constant of the accumulator's type, in the working type.
inline Value working_constant(Builder& b, const Arithmetic& how, Bits bits) {
  return convert(how.working, b.constant(how.accumulator, bits));
}

}  // namespace redfuzz
