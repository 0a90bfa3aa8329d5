// Faults that use the wrong group, layout or scratch index.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void read_first_groups_partials(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.redefine("first_partial", [](Value /*old*/) { return 0; });
}

void ignore_lane_spacing(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.strategy->by_lanes && stage.binding.spread == Spread::InWarp)
      stage.binding.stride = 1;
  }
}

void size_scratch_for_one_group(const Plan& plan, KernelEditor& kernel) {
  for (Array& array : kernel.b.kernel().arrays) {
    if (array.space == Space::Shared)
      array.elements = (array.elements - 1) / plan.binding.groups + 1;
  }
}

void give_idle_groups_rows(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.force("has_row", true);
}

}  // namespace

extern const std::initializer_list<Fault> kMapFaults{
    {.name = "second-stage-ignores-group",
     .fault_class = FaultClass::Map,
     .summary = "Every group's second stage reads group 0's partial results.",
     .report = "TVM #15399",
     .edit_kernel = read_first_groups_partials},
    {.name = "lane-distance-ignores-layout",
     .fault_class = FaultClass::Map,
     .summary = "Shuffle distances ignore that other groups' lanes lie between the members.",
     .report = "Triton #4116",
     .edit_plan = ignore_lane_spacing},
    {.name = "scratch-sized-for-one-group",
     .fault_class = FaultClass::Map,
     .summary = "The scratch is sized for one group but indexed by the whole block.",
     .report = "TileLang #2524",
     .edit_kernel = size_scratch_for_one_group},
    {.name = "idle-groups-take-rows",
     .fault_class = FaultClass::Map,
     .summary = "Groups left without a row still load and store.",
     .report = "rocMLIR #2447",
     .edit_kernel = give_idle_groups_rows},
};

}  // namespace redfuzz
