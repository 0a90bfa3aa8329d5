// As in hardware, a barrier counts warps: one arrives when all its live lanes have.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/machine.hpp"

namespace redfuzz::sim {

void Machine::check_same_barrier(int pc, ThreadId thread, int other_pc, ThreadId other) {
  const Instruction& a = program_->code[pc];
  const Instruction& b = program_->code[other_pc];
  const bool same =
      pc == other_pc || (a.location.code_line != 0 && a.location.code_line == b.location.code_line);
  if (same || !(a.operation.has(Aligned) || b.operation.has(Aligned))) return;
  set_pc(pc);
  const SiteId there{site_.launch, static_cast<std::uint32_t>(other_pc)};
  Finding finding = narrator_.finding(
      FindingKind::Barrier, "divergent", site_, thread, "waits at a block barrier",
      fmt::format("Meanwhile {} waits at another, at {}. All threads must reach the same one, so "
                  "the condition around it "
                  "must be the same for the whole block.",
                  narrator_.thread(there, other), narrator_.place(there)));
  finding.sites.push_back(site_of(workload_, there, "waits at another barrier"));
  finding.marks.push_back({Mark::Kind::Lost, thread_in_block(other)});
  halt(std::move(finding));
}

// Called when none of the warp's lanes can run.
void Machine::arrive_at_barrier() {
  Warp& warp = *warp_;
  if (warp.live == 0 || std::ranges::count(warp.paths, Path::State::AtBarrier, &Path::state) !=
                            std::ssize(warp.paths))
    return;
  const Path first = warp.paths.front();
  const ThreadId thread = thread_of(first_lane(first.lanes));
  const Step& step = decoded_.steps[first.pc];
  set_pc(first.pc);
  const Bits number =
      read_steering(step.sources[0], first.lanes, "a barrier's number")[first_lane(first.lanes)];
  const Bits threads = read_steering(step.sources[1], first.lanes,
                                     "a barrier's thread count")[first_lane(first.lanes)];
  for (const Path& path : warp.paths) {
    check_same_barrier(first.pc, thread, path.pc, thread_of(first_lane(path.lanes)));
    const Bits* numbers =
        read_steering(decoded_.steps[path.pc].sources[0], path.lanes, "a barrier's number");
    if ((lanes_equal_to(numbers, number, width_) & path.lanes) != path.lanes) return;
  }
  const auto bad_use = [&](const std::string& what, const std::string& why) {
    halt(narrator_.finding(FindingKind::Barrier, "count", site_, thread, what, why));
  };
  if (number >= block_->barriers.size() || threads % width_ != 0) {
    bad_use(fmt::format("uses barrier {} with a count of {}", number, threads),
            "There are 16 barriers, and a count must be a multiple of the warp size.");
  }

  NamedBarrier& barrier = block_->barriers[number];
  const Bits whole_block = block_->warps.size() * width_;
  if (barrier.arrived == 0) {
    barrier = {.threads = threads, .first_pc = first.pc, .first_thread = thread};
  } else if ((barrier.threads ? barrier.threads : whole_block) !=
             (threads ? threads : whole_block)) {
    bad_use(fmt::format("counts {} threads at barrier {}", threads ? threads : whole_block, number),
            fmt::format("Those already there count {}.",
                        barrier.threads ? barrier.threads : whole_block));
  } else if (threads == 0 && barrier.threads == 0) {
    check_same_barrier(first.pc, thread, barrier.first_pc, barrier.first_thread);
  }
  if (barrier.threads != 0)
    ordering_.arrive(barrier.views, block_->clocks, first_thread_, warp.live, warp.live);
  barrier.arrived |= 1U << warp.index;
  if (step.operation.opcode == Opcode::BarrierArrive) {
    for (Path& path : warp.paths) path = {path.lanes, path.pc + 1};
  } else {
    barrier.waiting |= 1U << warp.index;
    warp.arrived = true;
  }
  block_->open_barriers |= 1U << number;
  // At once, or a later warp would be counted in with these.
  if (barrier.threads != 0 && std::popcount(barrier.arrived) * Bits(width_) >= barrier.threads) {
    release_barrier(barrier);
    block_->released = true;
    enter(warp);
  }
}

bool Machine::release_barriers() {
  for (const int number : EachLane(block_->open_barriers)) {
    NamedBarrier& barrier = block_->barriers[number];
    // Threads that have exited hold nobody up.
    if (barrier.waiting == 0 || (block_->live_warps & ~barrier.arrived) != 0) continue;
    if (barrier.threads > block_->warps.size() * width_) continue;
    release_barrier(barrier);
    block_->released = true;
  }
  return std::exchange(block_->released, false);
}

Value Machine::reduce_at_barrier(const NamedBarrier& barrier, VoteMode mode) {
  const Operation combine =
      mode == VoteMode::Count
          ? Operation{Opcode::Add, Type::U32}
          : Operation{mode == VoteMode::All ? Opcode::And : Opcode::Or, Type::Pred};
  Value total{mode == VoteMode::All};
  for (const int index : EachLane(barrier.waiting)) {
    enter(block_->warps[index]);
    Gathered votes;
    for (const Path& path : warp_->paths) {
      const Lanes predicates = read(decoded_.steps[path.pc].sources[2], path.lanes);
      for (const int lane : EachLane(path.lanes)) votes.set(lane, predicates[lane]);
    }
    total = compute(pool_, combine, total, vote(mode, warp_->live, votes));
  }
  return total;
}

void Machine::release_barrier(NamedBarrier& barrier) {
  set_pc(barrier.first_pc);
  const VoteMode mode = program_->code[barrier.first_pc].vote;
  Gathered result;
  if (mode != VoteMode::None) {
    const Value total = reduce_at_barrier(barrier, mode);
    for (int lane = 0; lane < width_; ++lane) result.set(lane, total);
  }
  const bool whole_block =
      barrier.threads == 0 || barrier.waiting == low_bits(static_cast<int>(block_->warps.size()));
  if (whole_block) ordering_.block_barrier(block_->clocks);
  for (Warp& warp : block_->warps) {
    if (whole_block && warp.live != warp.present) {
      note(EarlyExit, [&] {
        return fmt::format(
            "Some threads exit before the block barrier at {}. Hardware does not wait for them, "
            "but the CUDA guide asks every thread to reach it.",
            narrator_.place(site_));
      });
    }
    if (!has_lane(barrier.waiting, warp.index)) continue;
    enter(warp);
    if (!whole_block) ordering_.depart(barrier.views, block_->clocks, first_thread_, warp.live);
    for (Path& path : warp.paths) {
      if (mode != VoteMode::None) write(decoded_.steps[path.pc].results[0], path.lanes, result);
      path = {path.lanes, path.pc + 1};
    }
    warp.arrived = warp.read_since_barrier = false;
    warp.exchanges.clear();
  }
  barrier.arrived = barrier.waiting = 0;
}

void Machine::arrive_at_cluster(const Step& step, LaneMask lanes) {
  Cluster& cluster = *block_->cluster;
  warp_->cluster_phases.resize(width_);
  const int phase = warp_->cluster_phases[first_lane(lanes)][0];
  for (const int lane : EachLane(lanes)) {
    auto& [arrived, waited] = warp_->cluster_phases[lane];
    if (arrived++ != waited || waited != phase) {
      halt(narrator_.finding(FindingKind::Barrier, "cluster-arrive", site_, thread_of(lane),
                             "arrives at the cluster barrier again without having waited for it"));
    }
  }
  if (phase == std::ssize(cluster.phases)) cluster.phases.emplace_back();
  if (step.instruction->order != Order::Relaxed) {
    ordering_.arrive(cluster.phases[phase], block_->clocks, first_thread_, lanes, warp_->live);
    return;
  }
  // A relaxed arrival publishes only what a fence has released.
  ordering_.arrive_fenced(cluster.phases[phase], block_->clocks, first_thread_, lanes);
}

bool Machine::resume_cluster_waits(Cluster& cluster) {
  int complete = std::numeric_limits<int>::max();
  for (const Block& block : cluster.blocks) {
    for (const Warp& warp : block.warps) {
      for (const int lane : EachLane(warp.live)) {
        complete =
            std::min(complete, warp.cluster_phases.empty() ? 0 : warp.cluster_phases[lane][0]);
      }
    }
  }
  bool resumed = false;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) {
      for (Path& path : warp.paths) {
        if (path.state != Path::State::AtCluster || warp.cluster_phases.empty()) continue;
        const int phase = warp.cluster_phases[first_lane(path.lanes)][1];
        if (phase >= complete) continue;
        ordering_.depart(cluster.phases[phase], block.clocks,
                         thread_id(block.number, warp.index * width_), path.lanes);
        for (const int lane : EachLane(path.lanes)) ++warp.cluster_phases[lane][1];
        block.phases_waited = std::max(block.phases_waited, phase + 1);
        path = {path.lanes, path.pc + 1};
        resumed = true;
      }
    }
  }
  return resumed;
}

void Machine::check_outlives_remote_accesses(const Block& block) {
  if (block.phases_waited >= block.phases_needed) return;
  halt(narrator_.finding(
      FindingKind::Barrier, "remote-exited", block.remote_site, block.remote_thread,
      fmt::format("uses the shared memory of {}", narrator_.block(site_, block.number)),
      "No cluster barrier follows, so that block may have exited by then."));
}

}  // namespace redfuzz::sim
