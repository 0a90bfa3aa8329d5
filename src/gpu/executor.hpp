// Runs workloads on the visible GPUs, many at once and each on many inputs.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/devices.hpp"
#include "ir/workload.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// Inputs are made and outputs inspected a few megabytes at a time, on the calling thread.
struct GpuJob {
  const Workload* workload = nullptr;
  int instances = 1;
  std::function<Memory(int instance)> make_input;
  std::function<void(int instance, const Memory& input, const Memory& output)> inspect;
};

// With neither a finding nor a reason, every instance was inspected.
struct GpuOutcome {
  // A trap, a timeout, a write to guard bytes or the assembler's crash.
  std::optional<Finding> finding;
  std::optional<int> instance;  // the one that showed it, where that is known
  std::string why_not_run;
};

struct GpuCounts {
  std::int64_t kernels = 0;  // distinct ones, assembled
  std::int64_t lost_contexts = 0;
};

class GpuExecutor {
 public:
  // `timeout` bounds the wait for one workload's launches. Throws CannotCheck if there is no device
  // or no assembler.
  GpuExecutor(Vendor vendor, std::chrono::milliseconds timeout);
  ~GpuExecutor();

  const std::vector<DeviceInfo>& devices() const;
  GpuCounts counts() const;

  // One outcome a job. It launches whatever it is given. Thread-safe: while one caller's kernels
  // run, the others' are assembled.
  std::vector<GpuOutcome> run(std::span<const GpuJob> jobs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace redfuzz
