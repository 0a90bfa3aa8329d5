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
  const Binding& binding = plan.binding;
  if (binding.size == plan.warp && binding.groups > 1 && binding.spread == Spread::InWarp) {
    kernel.set_masks(KernelEditor::kAnyStep, [&] { return kernel.b.typed(0); });
  }
}

void narrow_second_stage_mask(const Plan& plan, KernelEditor& kernel) {
  if (plan.stages.size() > 1) return;
  const int partials = plan.stages[0].partials;
  kernel.set_masks("second stage", [&] {
    return kernel.b.constant(Type::U32, low_bits(partials)) << kernel.named("group") * partials;
  });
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
     .summary = "The mask for several groups of exactly 32 comes out empty.",
     .report = "TVM #15323",
     .edit_kernel = overflow_mask_shift},
    {.name = "second-stage-mask-too-narrow",
     .fault_class = FaultClass::Mask,
     .summary =
         "The whole warp runs the second stage, but its mask names only lanes with a partial.",
     .report = "TVM #17082",
     .edit_kernel = narrow_second_stage_mask},
};

}  // namespace redfuzz
