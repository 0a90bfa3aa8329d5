// Reads the condition of a select as a truth table over how two pairs of values compare. That tells
// a minimum, a maximum or an argmax from any other choice, however the compiler spelled it.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/callback.hpp"
#include "ir/term.hpp"

namespace redfuzz {

// How the first of a pair compares with the second.
enum class Standing : std::uint8_t { Less, Equal, Greater, FirstNan, SecondNan, BothNan };
constexpr int kStandings = 6;

// A set of cases: one bit for each standing of pair 0 together with each of pair 1.
using Cases = std::uint64_t;
constexpr Cases kAllCases = (Cases{1} << kStandings * kStandings) - 1;

constexpr Cases cases_where(int pair, Standing standing) {
  const int index = static_cast<int>(standing);
  return pair == 0 ? Cases{0b111111} << kStandings * index : Cases{0x41041041} << index;
}
constexpr Cases cases_with_nan(int pair) {
  return cases_where(pair, Standing::FirstNan) | cases_where(pair, Standing::SecondNan) |
         cases_where(pair, Standing::BothNan);
}

// Says which value an operand of a comparison is: 0 and 1 are pair 0, 2 and 3 are pair 1, and
// anything else is neither.
using RoleOf = Callback<int(TermId operand, TermId partner, Type type)>;

// The cases in which the predicate is true; nothing if it depends on more than the two pairs.
std::optional<Cases> cases_of(const Terms& terms, TermId predicate, RoleOf role_of);

}  // namespace redfuzz
