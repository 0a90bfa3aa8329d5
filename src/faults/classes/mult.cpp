// Faults that count an element twice or skip it.
#include <algorithm>

#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void wrap_idle_threads(const Plan& plan, KernelEditor& kernel) {
  if (plan.dealing.vector > 1 || plan.dealing.split > 1) return;
  kernel.redefine("number", [&](Value old) { return old % maximum(kernel.named("length"), 1); });
}

void round_items_down(Plan& plan) {
  Dealing& dealing = plan.dealing;
  dealing.loads = std::min(dealing.loads,
                           std::max(dealing.part_length / dealing.vector / plan.binding.size, 1));
}

void drop_vector_edges(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.force("at_edge", false);
}

// The right bound is the count times the spacing.
void guard_combiner_by_lane_count(const Plan& plan, KernelEditor& kernel) {
  if (!plan.combiner_asserts()) return;
  if (plan.stages.size() > 1 || plan.binding.stride == 1) return;
  const int reduced = std::min(plan.binding.size, (plan.warp - 1) / plan.binding.stride + 1);
  kernel.redefine("has_partner", [&](Value old) { return old && kernel.named("lane") < reduced; });
}

}  // namespace

extern const std::initializer_list<Fault> kMultFaults{
    {.name = "idle-threads-repeat-elements",
     .fault_class = FaultClass::Mult,
     .summary = "Threads past the end of the row wrap around, and their copies count.",
     .report = "Triton #2298",
     .edit_kernel = wrap_idle_threads},
    {.name = "items-rounded-down",
     .fault_class = FaultClass::Mult,
     .summary = "The number of elements a thread is rounded down.",
     .edit_plan = round_items_down},
    {.name = "vector-edges-dropped",
     .fault_class = FaultClass::Mult,
     .summary = "The unaligned head and tail around the vector loads are not read.",
     .edit_kernel = drop_vector_edges},
    {.name = "combiner-lane-predicate",
     .fault_class = FaultClass::Mult,
     .summary =
         "An asserting combiner's guard ignores that rows are interleaved, so lanes skip it.",
     .report = "Triton #5033",
     .edit_kernel = guard_combiner_by_lane_count},
};

}  // namespace redfuzz
