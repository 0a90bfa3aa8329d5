#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "generators/cases.hpp"

namespace redfuzz {

// The first generated cases. REDFUZZ_TEST_CASES asks for a larger sample than the usual one, and
// --gtest_random_seed for another.
inline std::vector<Case> sample_of_cases(int usual, const FieldValues& pins = {}) {
  const char* asked = std::getenv("REDFUZZ_TEST_CASES");
  const CaseGenerator generator(CaseSpace::of_lowering(pinned({}, pins)));
  std::vector<Case> cases(asked != nullptr ? std::stoi(asked) : usual);
  for (std::size_t n = 0; n < cases.size(); ++n)
    cases[n] = generator.at(GTEST_FLAG_GET(random_seed), n);
  return cases;
}

}  // namespace redfuzz
