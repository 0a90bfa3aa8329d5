// Draws the fields of a reduction, in three parts that can be redrawn apart. A draw keeps to the
// space's domain, but the whole may still be impossible, or not taken by the subject.
#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <string_view>

#include "generators/geometry.hpp"
#include "generators/random.hpp"
#include "generators/space.hpp"

namespace rc {
template <class T>
class Gen;
}

namespace redfuzz {

class Draw {
 public:
  Draw(const CaseSpace& space, std::uint64_t seed, std::uint64_t number);

  // Operators, types, rules and who gets the result.
  void arithmetic(Reduction& reduction);
  // The target, threads, context and knobs.
  void mapping(Reduction& reduction, GroupClass group_class);
  // A tensor to suit the mapping, and how it is loaded.
  void tensor(Reduction& reduction);

  int below(std::int64_t end) { return static_cast<int>(bits_.below(end)); }
  std::uint64_t word() { return bits_.next(); }

 private:
  template <class Value = int>
  Value from(const rc::Gen<int>& generator);
  bool percent(int chance) { return below(100) < chance; }
  // Where the domain forbids the field's value, takes one that it allows.
  void confine(Reduction& reduction, std::string_view field);

  Op operator_for(const Reduction& reduction);
  void types(Reduction& reduction);
  void initial_value(Reduction& reduction);
  int factor_of(std::int64_t number);
  std::int64_t row_length_for(std::int64_t threads);
  void reduced_axes(Reduction& reduction);
  void extents(Reduction& reduction, std::int64_t rows, std::int64_t length);
  void free_extents(Reduction& reduction);
  void strides(Reduction& reduction);
  void segments(Reduction& reduction, std::int64_t length);

  const CaseSpace& space_;
  RandomBits bits_;  // for fair picks, which need no generator
  rc::Random random_;
};

}  // namespace redfuzz
