// One fault of a lowering shows in many ways: a lost element is a wrong sum here and a tripped
// assertion there. So a failure goes by that of the plainest twin of its case that fails too, and
// by what that twin needs beyond a plain sum. This depends on the case alone, and not on what a run
// has seen, so it is the same for every shard and baseline.
#pragma once

#include <optional>
#include <string>

#include "model/case.hpp"

namespace redfuzz {

struct RootCause {
  // "builtin:wrong-value:lacks:all-threads". It holds no shape, register or fault.
  std::string signature;
  std::optional<Case> twin;  // if a plainer one than the case fails
  Finding finding;           // of the twin
};

// Thread-safe. Twins are tried on the simulator, and only for the built-in lowering.
RootCause root_cause_of(const Case& failed, const Finding& finding);

}  // namespace redfuzz
