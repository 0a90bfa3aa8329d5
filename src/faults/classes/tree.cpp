// Faults in which the tree's shape does not fit the width.
#include <algorithm>
#include <bit>

#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void use_butterfly_for_any_width(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.strategy->name == "shuffle-down" &&
        !std::has_single_bit<unsigned>(stage.binding.size)) {
      stage.strategy = find_strategy("butterfly");
    }
  }
}

void round_warp_count_down(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (stage.binding.spread == Spread::Aligned) stage.partials = stage.binding.size / plan.warp;
  }
}

void drop_first_tree_step(const Plan& plan, KernelEditor& kernel) {
  const Stage& stage = plan.stages[0];
  if (stage.strategy->name != "shared-tree" || stage.ascending) return;
  if (std::has_single_bit<unsigned>(stage.binding.size)) return;
  const auto first = std::ranges::find_if(kernel.body, [](const Statement& statement) {
    return statement.opens_block() && std::string_view(statement.step) == "tree";
  });
  if (first != kernel.body.end()) first->operands[0] = kernel.b.boolean(false).id();
}

}  // namespace

extern const std::initializer_list<Fault> kTreeFaults{
    {.name = "butterfly-any-width",
     .fault_class = FaultClass::Tree,
     .summary = "A butterfly serves a width that is no power of two.",
     .report = "TileLang #2542",
     .edit_plan = use_butterfly_for_any_width},
    {.name = "warp-count-rounded-down",
     .fault_class = FaultClass::Tree,
     .summary = "The second stage leaves out the short last warp.",
     .report = "FlashInfer #3879",
     .edit_plan = round_warp_count_down},
    {.name = "tree-width-rounded-down",
     .fault_class = FaultClass::Tree,
     .summary = "The tree covers only the largest power of two that fits the group.",
     .edit_kernel = drop_first_tree_step},
};

}  // namespace redfuzz
