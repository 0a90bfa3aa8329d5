#include "gpu/stager.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/instances.hpp"

namespace redfuzz {
namespace {

// Large enough to make the trip to the worker cheap, and small enough to stay in the CPU's cache.
constexpr std::size_t kStageBytes = std::size_t{4} << 20;

KernelParameter parameter_for(const Argument& argument, const InstanceLayout& layout,
                              std::size_t start) {
  switch (argument.kind) {
    case Argument::Kind::Buffer: return {start + layout.offset_of(argument.buffer), 8, true};
    case Argument::Kind::Scalar:
      return {argument.value, static_cast<std::uint8_t>(size_of(argument.type))};
    case Argument::Kind::InstanceStride: return {layout.size()};
    case Argument::Kind::Null: break;
  }
  return {};
}

Group group_for(const Workload& workload, const std::vector<DeviceKernel>& kernels,
                const InstanceLayout& layout, std::size_t start, int instances) {
  const bool stateful = has_global_variables(workload), at_once = runs_instances_at_once(workload);

  Group group{start, start + instances * layout.size()};
  for (int instance = 0; instance < (at_once ? 1 : instances); ++instance) {
    for (std::size_t i = 0; i < workload.launches.size(); ++i) {
      const Launch& launch = workload.launches[i];
      DeviceLaunch& queued = group.launches.emplace_back(DeviceLaunch{
          kernels[i].module->id, stateful && i == 0, kernels[i].symbol, geometry_of(workload, i)});
      if (at_once) queued.geometry.grid.y = instances;
      for (const Argument& argument : launch.arguments) {
        queued.parameters.push_back(
            parameter_for(argument, layout, start + instance * layout.size()));
      }
    }
  }
  return group;
}

Finding finding_from(const Reply& reply) {
  Finding finding{.kind = FindingKind::Trap, .on_gpu = true};
  if (reply.kind == Reply::Kind::TimedOut || reply.code == DriverError::kLaunchTimeout) {
    finding.kind = FindingKind::Timeout;
    finding.cause = "launch";
    finding.explanation = "On the GPU the kernel did not end in time.";
  } else if (reply.kind == Reply::Kind::Crashed) {
    finding.cause = "worker-crash";
    finding.explanation = fmt::format("The process that ran the kernel {}, twice.", reply.error);
  } else {
    if (reply.code == DriverError::kIllegalAddress) finding.kind = FindingKind::Bounds;
    if (reply.code == DriverError::kMisalignedAddress) finding.kind = FindingKind::Alignment;
    finding.cause = reply.error;
    finding.explanation =
        fmt::format("The GPU stopped the kernel with {} ({}).", reply.error, reply.code);
  }
  if (!reply.printed.empty()) {
    finding.explanation += " It printed: " + reply.printed.substr(0, reply.printed.find('\n'));
  }
  return finding;
}

bool is_settled(const GpuOutcome& outcome) {
  return outcome.finding || !outcome.why_not_run.empty();
}

}  // namespace

void Stager::add(const GpuJob& job, const std::vector<DeviceKernel>& kernels, GpuOutcome& outcome) {
  const InstanceLayout layout(job.workload->contract);
  if (layout.size() > Arena::kMostBytes) {
    outcome.why_not_run = fmt::format("its buffers take over {} GiB", Arena::kMostBytes >> 30);
    return;
  }
  const int most = static_cast<int>(std::max<std::size_t>(kStageBytes / layout.size(), 1));
  for (int first = 0; first < job.instances; first += most) {
    const int count = std::min(most, job.instances - first);
    if (used_ + count * layout.size() > kStageBytes) flush();
    if (is_settled(outcome)) return;

    arena_.grow_to(std::max(kStageBytes, layout.size()));
    batch_.groups.push_back(group_for(*job.workload, kernels, layout, used_, count));
    for (const DeviceKernel& kernel : kernels) batch_.modules.push_back(kernel.module);
    batch_.faults_expected |= !job.workload->trusted;

    Piece& piece = pieces_.emplace_back(Piece{job, outcome, layout, first});
    piece.inputs.reserve(count);
    for (int instance = first; instance < first + count; ++instance, used_ += layout.size()) {
      layout.fill(&arena_.bytes()[used_], instance,
                  piece.inputs.emplace_back(job.make_input(instance)));
    }
  }
}

void Stager::inspect(const Piece& piece, const std::uint8_t* start) {
  Memory output;
  int instance = piece.first_instance;
  for (const Memory& input : piece.inputs) {
    piece.outcome.finding = piece.layout.find_broken_guard(start, instance);
    if (piece.outcome.finding) {
      piece.outcome.instance = instance;
      return;
    }
    piece.layout.read_outputs(start, output);
    piece.job.inspect(instance++, input, output);
    start += piece.layout.size();
  }
}

void Stager::flush() {
  if (pieces_.empty()) return;
  const std::vector<Reply> replies = device_.run(arena_, batch_);
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    if (replies[i].kind == Reply::Kind::Done) {
      inspect(piece, &arena_.bytes()[batch_.groups[i].begin]);
    } else if (replies[i].kind == Reply::Kind::Refused) {
      piece.outcome.why_not_run = "the GPU could not run it: " + replies[i].error;
    } else {
      ++lost_contexts_;
      piece.outcome.finding = finding_from(replies[i]);
      if (piece.inputs.size() == 1) piece.outcome.instance = piece.first_instance;
    }
  }
  batch_ = {};
  pieces_.clear();
  used_ = 0;
}

}  // namespace redfuzz
