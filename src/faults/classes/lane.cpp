// Faults that read a lane which is absent or inactive.
#include <bit>

#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void shuffle_from_absent_lane(const Plan& plan, KernelEditor& kernel) {
  if (!std::has_single_bit<unsigned>(plan.binding.size))
    kernel.force("has_partner", true, "shuffle");
}

void assume_full_warps(const Plan& plan, KernelEditor& kernel) {
  if (plan.stages.size() > 1 || plan.binding.spread != Spread::Aligned) return;
  kernel.redefine("lanes", [&](Value /*old*/) { return plan.warp; });
}

}  // namespace

extern const std::initializer_list<Fault> kLaneFaults{
    {.name = "shuffle-from-absent-lane",
     .fault_class = FaultClass::Lane,
     .summary = "Shuffles fold in lanes past the end of a group that is no power of two.",
     .report = "TVM #12274",
     .edit_kernel = shuffle_from_absent_lane},
    {.name = "short-warp-assumed-full",
     .fault_class = FaultClass::Lane,
     .summary = "The first stage folds every lane of a last warp that is short.",
     .report = "FlashInfer #3880",
     .edit_kernel = assume_full_warps},
};

}  // namespace redfuzz
