// Faults that rely on lockstep.
#include <algorithm>

#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void assume_groups_start_warps(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.strategy->name == "shared-tree" && stage.binding.contiguous) {
      stage.binding.together = std::min(stage.binding.size, plan.warp);
    }
  }
}

void drop_warp_barriers(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase(KernelEditor::kAnyStep, Opcode::WarpBarrier);
}

}  // namespace

extern const std::initializer_list<Fault> kWsyncFaults{
    {.name = "tail-without-barrier",
     .fault_class = FaultClass::Wsync,
     .summary = "The tree's last steps keep warp barriers although rows straddle warps.",
     .report = "TVM #10210",
     .edit_plan = assume_groups_start_warps},
    {.name = "lockstep-assumed",
     .fault_class = FaultClass::Wsync,
     .summary = "Steps in shared memory within one warp have no barrier at all.",
     .report = "Kokkos #9511",
     .edit_kernel = drop_warp_barriers},
};

}  // namespace redfuzz
