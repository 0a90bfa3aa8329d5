// Finds a simpler case that fails in the same way.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/space.hpp"
#include "model/case.hpp"

namespace redfuzz {

// One verdict a case.
using Evaluator = std::function<std::vector<Verdict>(std::span<const Case>)>;

struct ShrinkOptions {
  // Candidates a call of the evaluator. Below the budget, the result does not depend on it.
  int batch = 1;
  int most_evaluations = 3000;
  std::function<bool()> interrupted;  // if it says so, the best case so far is returned
};

struct Shrunk {
  Case smallest;    // with the input that shows the failure, where that matters
  Finding finding;  // of `smallest`; for a GPU failure, with its measured rate
  // A case one small step from `smallest` that passes, and that step: "block 32 in place of 33".
  std::optional<Case> nearest_passing;
  std::string difference;
  int evaluations = 0;
  std::vector<std::string> passes;  // the name of the pass behind each step taken
};

// `finding` is what `failing` gave. Candidates stay inside `space`. A case with a reduction loses
// its embedded kernel, so that its subject builds each candidate; a case with only a kernel has
// just its input shrunk.
Shrunk shrink(const Case& failing, const Finding& finding, const CaseSpace& space,
              const Evaluator& evaluate, const ShrinkOptions& options = {});

}  // namespace redfuzz
