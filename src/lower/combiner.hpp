// A plan's operators as one, with their states end to end.
#pragma once

#include "lower/operator.hpp"

namespace redfuzz {

class Combiner {
 public:
  Combiner(Builder& builder, const Plan& plan);

  const State& identity() const { return identity_; }
  Name name(const char* role, int value) const { return {role, names_[value]}; }

  State variables(const char* role, const State& initial) const;
  void assign(const State& into, const State& from) const;
  State lift(Value element, Value position) const;
  // `left` covers the earlier elements. `into` may be either operand.
  void combine(const State& into, const State& left, const State& right) const;

  bool is_per_element(int part) const;
  // With the initial value before the `count` elements.
  Value result(int part, const State& state, Value count) const;
  Value element_result(int part, const State& state, Value element) const;

 private:
  Values values_of_part(int part, const State& state) const;
  State lift_part(int part, Value element, Value position) const;

  Builder& b_;
  const Plan& plan_;
  State identity_;
  std::array<const char*, kMostStateValues> names_{};
  std::array<int, 3> starts_{};
};

}  // namespace redfuzz
