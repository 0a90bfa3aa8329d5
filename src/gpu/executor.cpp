#include "gpu/executor.hpp"

#include <fmt/core.h>

#include <atomic>
#include <deque>

#include "gpu/pool.hpp"
#include "gpu/stager.hpp"
#include "model/error.hpp"
#include "toolchain/clang.hpp"

namespace redfuzz {
namespace {

// PTX runs on any later device. AMD code runs only on its own architecture.
bool can_run(const DeviceInfo& device, const Workload& workload) {
  const std::string wanted(architecture_of(workload.target));
  if (is_amd(workload.target)) return wanted == device.architecture && workload.device_code;
  return device.architecture.starts_with("sm_") &&
         std::stoi(device.architecture.substr(3)) >= std::stoi(wanted.substr(3));
}

GpuOutcome outcome_of(const Assembled& failure) {
  if (failure.kind == Assembled::Kind::Refused) {
    return {.why_not_run = "the assembler refused it: " + failure.text};
  }
  const bool hung = failure.kind == Assembled::Kind::Hung;
  return {Finding{.kind = hung ? FindingKind::CompilerHang : FindingKind::CompilerCrash,
                  .cause = "assembler",
                  .explanation = failure.text,
                  .on_gpu = true}};
}

}  // namespace

std::string assembler_version(Vendor vendor) {
  return vendor == Vendor::Nvidia ? ptx_assembler_version() : clang_version();
}

struct GpuExecutor::State {
  // The jobs are those with these indices.
  void run_on(std::size_t device, std::span<const GpuJob> jobs, const std::vector<int>& indices,
              std::vector<GpuOutcome>& outcomes);

  Descriptor arena_file = make_arena_file();
  Pool<Arena> arenas;
  int arenas_made = 0;

  std::vector<DeviceInfo> infos;
  std::deque<Device> devices;
  std::map<std::string, KernelCache> caches;  // by architecture

  std::atomic<std::size_t> calls = 0;
  std::atomic<std::int64_t> lost_contexts = 0;
};

GpuExecutor::GpuExecutor(Vendor vendor, std::chrono::milliseconds timeout)
    : state_(std::make_unique<State>()) {
  const int file = state_->arena_file.number();
  const DeviceList list = state_->devices.emplace_back(vendor, 0, file, timeout).visible_devices();
  if (list.devices.empty()) throw CannotCheck("no GPU: " + list.why_none);
  assembler_version(vendor);

  state_->infos = list.devices;
  for (int ordinal = 0; const DeviceInfo& info : list.devices) {
    if (ordinal > 0) state_->devices.emplace_back(vendor, ordinal, file, timeout);
    state_->caches.try_emplace(info.architecture, info.architecture);
    ++ordinal;
  }
}

GpuExecutor::~GpuExecutor() = default;

const std::vector<DeviceInfo>& GpuExecutor::devices() const { return state_->infos; }

GpuCounts GpuExecutor::counts() const {
  GpuCounts counts{.lost_contexts = state_->lost_contexts};
  for (const auto& [architecture, cache] : state_->caches) counts.kernels += cache.assembled();
  return counts;
}

void GpuExecutor::State::run_on(std::size_t device, std::span<const GpuJob> jobs,
                                const std::vector<int>& indices,
                                std::vector<GpuOutcome>& outcomes) {
  std::vector<const Workload*> workloads;
  workloads.reserve(indices.size());
  for (const int index : indices) workloads.push_back(jobs[index].workload);
  const auto kernels = caches.at(infos[device].architecture).kernels_of(workloads);

  auto arena = arenas.take([&] {
    size_arena_file(arena_file, arenas_made + 1);
    return std::make_unique<Arena>(arena_file.number(), arenas_made++);
  });
  Stager stager(devices[device], *arena);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const auto failed = std::find_if(kernels[i].begin(), kernels[i].end(),
                                     [](const DeviceKernel& kernel) { return !kernel.module; });
    if (failed == kernels[i].end()) {
      stager.add(jobs[indices[i]], kernels[i], outcomes[indices[i]]);
    } else {
      outcomes[indices[i]] = outcome_of(failed->failure);
    }
  }
  stager.flush();
  lost_contexts += stager.lost_contexts();
  arenas.give_back(std::move(arena));
}

std::vector<GpuOutcome> GpuExecutor::run(std::span<const GpuJob> jobs) {
  // Calls take turns on the devices; a job that its call's device cannot run goes to the next.
  const std::size_t count = state_->infos.size(), turn = state_->calls++;
  std::map<std::size_t, std::vector<int>> by_device;
  std::vector<GpuOutcome> outcomes(jobs.size());
  for (int index = 0; index < std::ssize(jobs); ++index) {
    const Workload& workload = *jobs[index].workload;
    std::size_t skipped = 0;
    while (skipped < count && !can_run(state_->infos[(turn + skipped) % count], workload))
      ++skipped;
    if (skipped < count) {
      by_device[(turn + skipped) % count].push_back(index);
    } else {
      outcomes[index].why_not_run =
          fmt::format("code for {} does not run on this GPU, which is {}; see --target",
                      name_of(workload.target), state_->infos.front().architecture);
    }
  }
  for (const auto& [device, indices] : by_device) state_->run_on(device, jobs, indices, outcomes);
  return outcomes;
}

}  // namespace redfuzz
