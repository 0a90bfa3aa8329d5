#pragma once

#include <cstdint>
#include <vector>

#include "model/type.hpp"

namespace redfuzz {

enum class Pattern : std::uint8_t {
  Distinct,  // weights that tell elements and rows apart, and add exactly
  OneHot,    // the identity (for min and max: a plain value) but at `positions` in each row
  Sparse,
  Negative,
  Positive,
  Ties,  // the extreme value at each of `positions`, or at random places if there are none
  Limits,
  Infinities,
  Cancellation,
  Random,
  Nans,
  Uniform,  // `background` everywhere
  Spike,    // as OneHot, but too far above the rest for exp() unless it is taken as the maximum
  Close,    // floats that differ in the last place, or negative zeros
};
constexpr auto enum_names(Pattern /*tag*/) {
  return name_list("distinct", "one-hot", "sparse", "negative", "positive", "ties", "limits",
                   "infinities", "cancellation", "random", "nans", "uniform", "spike", "close");
}

// A recipe for the contents of every input buffer.
struct Input {
  struct Element {
    int buffer = 0;
    std::int64_t element = 0;  // row-major
    Bits value = 0;
    bool operator==(const Element&) const = default;
  };

  Pattern pattern = Pattern::Distinct;
  std::uint64_t seed = 0;
  std::vector<std::int64_t> positions;  // taken modulo the row's length
  Bits background = 0;
  std::vector<Element> overrides;  // applied last

  bool operator==(const Input&) const = default;
};

}  // namespace redfuzz
