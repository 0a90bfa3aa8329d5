// Packs jobs' instances into an arena, runs it whenever it fills, and hands back the outputs.
#pragma once

#include <vector>

#include "gpu/device.hpp"
#include "gpu/executor.hpp"
#include "gpu/instance_layout.hpp"
#include "gpu/kernel_cache.hpp"

namespace redfuzz {

class Stager {
 public:
  Stager(Device& device, Arena& arena) : device_(device), arena_(arena) {}

  // The job and its outcome must live until the next flush().
  void add(const GpuJob& job, const std::vector<DeviceKernel>& kernels, GpuOutcome& outcome);
  void flush();

  int lost_contexts() const { return lost_contexts_; }

 private:
  // Some of one job's instances; there is one for each group of the batch.
  struct Piece {
    const GpuJob& job;
    GpuOutcome& outcome;
    InstanceLayout layout;
    int first_instance;
    std::vector<Memory> inputs;
  };

  void inspect(const Piece& piece, const std::uint8_t* start);

  Device& device_;
  Arena& arena_;
  Batch batch_;
  std::vector<Piece> pieces_;
  std::size_t used_ = 0;
  int lost_contexts_ = 0;
};

}  // namespace redfuzz
