// Runs a workload on one input, a warp at a time, with every check on. Beside its bits each value
// carries a term, so one run can speak for every input.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/term.hpp"
#include "ir/workload.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// Races do not depend on these; the results of atomics, polling and activemask do.
enum class Schedule : std::uint8_t {
  Forward,   // blocks and warps in order; lanes rejoin as early as they can
  Backward,  // the last block and warp first
  // Blocks and warps from the middle, giving way at random before atomics and flags. NVIDIA lanes
  // rejoin only where they must.
  Scattered,
};
constexpr auto enum_names(Schedule /*tag*/) {
  return name_list("forward", "backward", "scattered");
}

// A warp has just computed or stored a value.
struct TraceEvent {
  SiteId site;
  std::int64_t block;
  int warp;
  std::uint64_t lanes;
  const Bits* values;
  std::array<TermId, kMaxWave> terms;
  const Terms* all_terms;
};

struct SimOptions {
  Schedule schedule = Schedule::Forward;
  std::uint64_t seed = 0;  // of a scattered schedule
  std::function<void(const TraceEvent&)> observer;
};

struct Run {
  std::optional<Finding> finding;  // the first
  std::vector<std::string> notes;
  bool safe_to_launch = false;

  // These two are filled for each buffer that an expectation calls an output.
  Memory memory;
  std::vector<std::vector<TermId>> outputs;  // by element
  Terms terms;
  std::vector<TermId> assertions;  // predicates that would have trapped if true
  std::vector<TermId> suspicions;  // predicates that would have made two stores a race

  // An instruction whose path or address another input, or another schedule, could change.
  std::optional<SiteId> steered_by_input;
  std::optional<SiteId> steered_by_schedule;
  bool seed_mattered = false;
  bool float_order_varies = false;  // atomics add in an order of their own

  std::int64_t work = 0;  // instructions, counted once a warp, and accesses, once a lane
};

// Past these a launch is refused with UserError.
constexpr std::int64_t kMostSimulatedBlocks = 1 << 20;
constexpr std::int64_t kMostSimulatedThreads = 1 << 25;

// Throws CannotCheck at a limit, and UserError for arguments that do not fit the kernel.
Run simulate(const Workload& workload, const Memory& input, const SimOptions& options = {});

}  // namespace redfuzz
