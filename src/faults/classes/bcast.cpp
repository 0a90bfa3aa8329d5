// Faults in which the result reaches only some of the threads.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void drop_multi_warp_broadcast(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.strategy->by_lanes && stage.binding.spread != Spread::InWarp) stage.everyone = false;
  }
}

void drop_warp_broadcast(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.strategy->name == "shuffle-down") stage.everyone = false;
  }
}

void broadcast_from_lane_zero(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.redefine("leader_lane", [](Value /*old*/) { return 0; });
}

}  // namespace

extern const std::initializer_list<Fault> kBcastFaults{
    {.name = "no-broadcast",
     .fault_class = FaultClass::Bcast,
     .summary = "The multi-warp result never reaches the other threads.",
     .report = "TVM #15373",
     .edit_plan = drop_multi_warp_broadcast},
    {.name = "shuffle-down-as-all-reduce",
     .fault_class = FaultClass::Bcast,
     .summary = "Every lane uses what shuffle-down left in it, which is whole only in the first.",
     .edit_plan = drop_warp_broadcast},
    {.name = "broadcast-from-lane-zero",
     .fault_class = FaultClass::Bcast,
     .summary = "Every group of a warp takes its result from the warp's lane 0.",
     .edit_kernel = broadcast_from_lane_zero},
};

}  // namespace redfuzz
