// Faults in the order of operands or the numbering of positions.
#include <algorithm>
#include <functional>

#include "faults/editor.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

// The affine operator assigns shift = right.scale * left.shift + right.shift, and then
// scale = right.scale * left.scale.
void swap_scan_operands(const Plan& /*plan*/, KernelEditor& kernel) {
  const auto operand_of = [&](Value value, int i) {
    return Value(kernel.b, value.node().operands[i]);
  };
  kernel.each("scan", [&](std::size_t at) {
    Statement& statement = kernel.body[at];
    if (statement.kind != Statement::Kind::Assign) return;
    const char* part = kernel.b.kernel().locals[statement.results[0]].name.part;
    const Value shift = kernel.operand(at);
    if (part == nullptr || std::string_view(part) != "shift" || !shift.node().is(Opcode::Add))
      return;
    const Value left_scale = operand_of(kernel.operand(at + 1), 1);
    const Value left_shift = operand_of(operand_of(shift, 0), 1);
    statement.operands[0] = (left_scale * operand_of(shift, 1) + left_shift).id();
  });
}

void halve_distances(Plan& plan) {
  if (plan.scan != Scan::None || plan.dynamic) return;
  for (Stage& stage : plan.stages) stage.ascending = false;
}

void keep_own_operand_on_tie(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.force("wins_tie", false);
}

void walk_axes_in_storage_order(Plan& plan) {
  if (!is_arg(plan.parts[0].op)) return;
  std::ranges::stable_sort(plan.layout.reduced, std::greater{}, &Axis::input_stride);
}

}  // namespace

extern const std::initializer_list<Fault> kOrderFaults{
    {.name = "scan-operands-swapped",
     .fault_class = FaultClass::Order,
     .summary = "The scan's steps give the combiner its operands in swapped order.",
     .report = "Triton #2359",
     .edit_kernel = swap_scan_operands},
    {.name = "tree-reorders",
     .fault_class = FaultClass::Order,
     .summary = "A tree that reorders elements serves an operator that does not commute.",
     .report = "CUDA.jl #484",
     .edit_plan = halve_distances},
    {.name = "tie-keeps-own-operand",
     .fault_class = FaultClass::Order,
     .summary = "A tie keeps the operand that the thread already holds, whatever its index.",
     .edit_kernel = keep_own_operand_on_tie},
    {.name = "index-in-storage-order",
     .fault_class = FaultClass::Order,
     .summary = "Axes are reordered to suit memory, and the index comes back in that order.",
     .report = "CuPy #4061",
     .edit_plan = walk_axes_in_storage_order},
};

}  // namespace redfuzz
