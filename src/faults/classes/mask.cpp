// Faults in which a member mask disagrees with the lanes that use it.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void place_mask_by_block_group(const Plan& plan, KernelEditor& kernel) {
  if (plan.binding.spread != Spread::InWarp) return;
  kernel.redefine("mask", [&](Value /*old*/) {
    const Value members = kernel.named("members");
    const Value ones = kernel.b.constant(Type::U32, UINT32_MAX) >> (plan.warp - members);
    return ones << kernel.named("group") * members;
  });
}

// The mask is (1 << 32) - 1, with a shift that counts modulo 32.
void overflow_mask_shift(const Plan& plan, KernelEditor& kernel) {
  if (plan.binding.size == plan.warp && plan.binding.spread == Spread::InWarp) {
    kernel.set_masks(KernelEditor::kAnyStep, 0);
  }
}

void narrow_second_stage_mask(const Plan& plan, KernelEditor& kernel) {
  kernel.set_masks("second stage", low_bits(plan.stages[0].partials));
}

}  // namespace

extern const std::initializer_list<Fault> kMaskFaults{
    {.name = "mask-by-block-group",
     .fault_class = FaultClass::Mask,
     .summary = "The shuffle mask is placed by the group's number in the block, not in its warp.",
     .report = "TVM #17307",
     .edit_kernel = place_mask_by_block_group},
    {.name = "mask-shift-overflow",
     .fault_class = FaultClass::Mask,
     .summary = "The mask for a group of exactly 32 comes out empty.",
     .report = "TVM #15323",
     .edit_kernel = overflow_mask_shift},
    {.name = "second-stage-mask-too-narrow",
     .fault_class = FaultClass::Mask,
     .summary =
         "The whole warp runs the second stage, but its mask names only lanes with a partial.",
     .edit_kernel = narrow_second_stage_mask},
};

}  // namespace redfuzz
