// From workloads to device code. Assembling is what limits a GPU run, so many kernels share a
// module, and one that was assembled lately is not assembled again.
#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/device.hpp"
#include "ir/workload.hpp"
#include "toolchain/assembler.hpp"

namespace redfuzz {

struct DeviceKernel {
  SharedModule module;  // null if there is a failure
  std::string symbol;
  Assembled failure;
};

// For devices of one architecture.
class KernelCache {
 public:
  explicit KernelCache(std::string architecture) : architecture_(std::move(architecture)) {}

  // For each workload, one kernel a launch. Thread-safe; the caller waits for the assembler.
  std::vector<std::vector<DeviceKernel>> kernels_of(std::span<const Workload* const> workloads);

  std::int64_t assembled() const { return assembled_; }

 private:
  using Entry = std::shared_future<DeviceKernel>;
  // Code that this thread must assemble, and that others may be waiting for.
  struct Claim {
    const Workload* workload;
    const Program* program;  // null for the workload's device code
    std::promise<DeviceKernel> promise;
  };

  Entry find_or_claim(const Workload& workload, const Program* program, std::vector<Claim>& claims);
  void assemble_together(std::span<Claim> claims);
  Assembled assemble_device_code(const Workload& workload);

  std::string architecture_;
  std::atomic<std::int64_t> assembled_ = 0;

  std::mutex mutex_;
  // By text. When `recent_` fills it becomes `older_`, and what was not used since is dropped.
  std::unordered_map<std::string, Entry> recent_, older_;
  std::size_t recent_bytes_ = 0;
};

}  // namespace redfuzz
