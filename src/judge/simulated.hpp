// The simulator's verdict on a workload: its checks, the contribution proof, then concrete inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/workload.hpp"
#include "model/input.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// How far to go where there is no proof.
enum class Effort : std::uint8_t {
  Quick,     // a fixed number of inputs, for fuzzing
  Thorough,  // every position in turn, and every schedule
};

struct Trial {
  std::optional<Input> input;  // tried first
  std::uint64_t seed = 0;
  Effort effort = Effort::Quick;
  // Inputs whose output bits the caller wants predicted.
  std::span<const Memory> predict;
};

struct Simulated {
  Verdict verdict;
  // It ran to its end and stayed inside its memory, so a GPU can run it, though it may trap.
  bool safe_to_launch = false;
  // The outputs for each of Trial::predict; empty where the GPU's bits are not promised.
  std::vector<Memory> predicted;
};

// Thread-safe. A limit or an unsupported instruction gives Status::Unchecked; arguments that do not
// fit the kernel throw UserError.
Simulated judge_on_simulator(const Workload& workload, const Trial& trial);

// The lanes' data step by step, with runs of equal lanes folded.
std::string trace_on_simulator(const Workload& workload, const Input& input);

}  // namespace redfuzz
