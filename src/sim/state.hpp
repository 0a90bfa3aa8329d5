// The state of running warps, blocks and clusters.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/allocation.hpp"
#include "sim/decode.hpp"
#include "sim/ordering.hpp"

namespace redfuzz::sim {

// Storage for some registers. Bits start as junk, which nothing reads.
class RegisterFile {
 public:
  void reset(std::size_t registers, int width, Shadow initial) {
    if (registers * width > capacity_) {
      capacity_ = registers * width;
      bits_ = std::make_unique_for_overwrite<Bits[]>(capacity_);
      terms_ = std::make_unique_for_overwrite<TermId[]>(capacity_);
    }
    shadows_.assign(registers, initial);
  }
  Lanes from(std::size_t index, int width) {
    return {bits_.get() + index * width, terms_.get() + index * width, shadows_.data() + index};
  }

 private:
  std::size_t capacity_ = 0;
  std::unique_ptr<Bits[]> bits_;
  std::unique_ptr<TermId[]> terms_;
  std::vector<Shadow> shadows_;
};

// A result being put together lane by lane.
struct Gathered {
  std::array<Bits, kMaxWave> bits;
  std::array<TermId, kMaxWave> terms;
  LaneMask tracked = 0;

  void set(int lane, Value value) {
    bits[lane] = value.bits;
    terms[lane] = value.term;
    tracked |= LaneMask{value.term != kNoTerm} << lane;
  }
};

// Lanes of a warp that are at one instruction together.
struct Path {
  enum class State : std::uint8_t { Ready, Polling, AtCollective, AtBarrier, AtCluster };

  LaneMask lanes = 0;
  int pc = 0;
  State state = State::Ready;
  bool met_by_chance = false;  // its lanes parted and rejoined with nothing to make them
};

// What one shuffle or reduction passed between lanes; the race check looks back at these.
struct Exchange {
  Time time = 0;
  LaneMask lanes = 0;
  std::array<std::int8_t, kMaxWave> from;  // -1: from all of `lanes`
  std::array<TermId, kMaxWave> sent;
};

struct Warp {
  int index = 0;
  LaneMask present = 0;  // lanes that were launched
  LaneMask live = 0;
  std::vector<Path> paths;
  Lanes registers;
  bool arrived = false;  // counted at the barrier where its lanes wait

  // Since the last block barrier, and only if it has read memory that can be written.
  bool read_since_barrier = false;
  std::vector<Exchange> exchanges;

  // A fingerprint of what its strong loads saw since it last jumped back, and before that.
  Bits polled = 0;
  std::array<Bits, 4> polled_before{};

  // Cluster barriers that each lane has arrived at, and waited for.
  std::vector<std::array<int, 2>> cluster_phases;
};

struct NamedBarrier {
  std::uint32_t arrived = 0;  // a bit a warp
  std::uint32_t waiting = 0;
  Bits threads = 0;  // 0: the whole block
  int first_pc = 0;
  ThreadId first_thread = 0;
  Views views;
};

struct Cluster;

struct Block {
  std::int64_t number = 0;
  Dim3 index;
  Cluster* cluster = nullptr;
  std::vector<Warp> warps;
  std::uint32_t live_warps = 0;  // a bit each
  RegisterFile registers;
  std::vector<Allocation> shared;
  std::vector<Allocation> local;  // every thread's copy of a variable, end to end
  std::array<NamedBarrier, 16> barriers;
  std::uint32_t open_barriers = 0;  // a bit for each that has been used
  bool released = false;            // one has let its warps go
  BlockClocks clocks;
  std::int64_t steps = 0;

  // Its shared memory must outlive other blocks' accesses, which takes a cluster barrier.
  int phases_waited = 0;
  int phases_needed = 0;
  SiteId remote_site{};
  ThreadId remote_thread = 0;
};

struct Cluster {
  std::vector<Block> blocks;
  std::vector<Views> phases;  // one for each cluster barrier that some thread has arrived at
};

}  // namespace redfuzz::sim
