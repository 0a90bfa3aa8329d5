// Faults that let two phases race on the scratch.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void reuse_scratch_early(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase_barriers("scratch reuse");
}

void overlay_raking_early(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase_barriers("raking overlay");
}

void read_broadcast_early(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase_barriers("broadcast");
}

void overwrite_scan_early(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase_barriers("scan overwrite");
}

}  // namespace

extern const std::initializer_list<Fault> kSmemFaults{
    {.name = "scratch-reused-without-barrier",
     .fault_class = FaultClass::Smem,
     .summary = "The next reduction overwrites the scratch while the last is still reading it.",
     .report = "nvFuser #489",
     .edit_kernel = reuse_scratch_early},
    {.name = "raking-overlay-without-barrier",
     .fault_class = FaultClass::Smem,
     .summary = "Nothing separates raking from the phase that takes over its storage.",
     .report = "CCCL #1902",
     .edit_kernel = overlay_raking_early},
    {.name = "broadcast-without-barrier",
     .fault_class = FaultClass::Smem,
     .summary = "Threads read the result's slot without waiting for the leader's store.",
     .edit_kernel = read_broadcast_early},
    {.name = "scan-overwrites-early",
     .fault_class = FaultClass::Smem,
     .summary = "A scan step stores in place before the others have read.",
     .edit_kernel = overwrite_scan_early},
};

}  // namespace redfuzz
