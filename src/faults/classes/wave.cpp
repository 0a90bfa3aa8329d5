// Faults that take a 64-lane wave for a warp of 32, or the reverse.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

constexpr int kNvidiaWarp = 32;

void shuffle_within_32_lanes(const Plan& plan, KernelEditor& kernel) {
  if (plan.block.count() <= kNvidiaWarp) return;
  kernel.each(KernelEditor::kAnyStep, Opcode::Shuffle, [&](std::size_t at) {
    kernel.body[at].operands[2] = kernel.b.typed(kNvidiaWarp).id();
  });
}

void number_lanes_by_32(const Plan& plan, KernelEditor& kernel) {
  if (plan.warp == kNvidiaWarp || plan.block.count() <= kNvidiaWarp) return;
  kernel.redefine("lane", [&](Value /*old*/) { return kernel.named("thread") % kNvidiaWarp; });
  kernel.redefine("warp", [&](Value /*old*/) { return kernel.named("thread") / kNvidiaWarp; });
}

void fold_tile_as_a_wave(Plan& plan) {
  for (Stage& stage : plan.stages) {
    Binding& binding = stage.binding;
    if (plan.warp > kNvidiaWarp && stage.strategy->name == "shuffle-down" && binding.contiguous &&
        binding.size == kNvidiaWarp) {
      binding.size = plan.warp;
      binding.spread = Spread::Aligned;
    }
  }
}

}  // namespace

extern const std::initializer_list<Fault> kWaveFaults{
    {.name = "shuffle-width-32",
     .fault_class = FaultClass::Wave,
     .summary = "Shuffles are given a width of 32 in a wave of 64 lanes.",
     .report = "vLLM #3262",
     .edit_kernel = shuffle_within_32_lanes,
     .target = Target::Gfx942},
    {.name = "lanes-numbered-by-32",
     .fault_class = FaultClass::Wave,
     .summary = "Lane and warp numbers are worked out for 32 lanes in a wave of 64.",
     .report = "vLLM #3321",
     .edit_kernel = number_lanes_by_32,
     .target = Target::Gfx942},
    {.name = "tile-folded-as-wave",
     .fault_class = FaultClass::Wave,
     .summary = "Shuffle distances follow the 64-lane wave, though a group is 32 wide.",
     .report = "XLA #27876",
     .edit_plan = fold_tile_as_a_wave,
     .target = Target::Gfx942},
};

}  // namespace redfuzz
