// Faults that consume what was never written.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

// A lane that loads no partial result is left with an undefined one.
void undefine_before_load(KernelEditor& kernel, std::size_t opening) {
  const std::size_t added = kernel.body.size();
  for (std::size_t at = opening, end = kernel.b.kernel().end_of(opening); at < end; ++at) {
    Statement assignment = kernel.body[at];
    if (assignment.kind != Statement::Kind::Assign) continue;
    assignment.operands[0] = kernel.b.variable("unloaded", kernel.operand(at)).id();
    kernel.body.back().operands[0] = kAbsent;
    kernel.body.push_back(assignment);
  }
  std::rotate(kernel.body.begin() + opening, kernel.body.begin() + added, kernel.body.end());
}

// The combiner's result is still dropped, but its assertion runs in every lane.
void assert_on_empty_lanes(const Plan& plan, KernelEditor& kernel) {
  if (!plan.combiner_asserts()) return;
  kernel.each("second stage", [&](std::size_t opening) {
    if (kernel.body[opening].kind != Statement::Kind::If) return;
    if (kernel.defines(opening - 1, "has_partial")) undefine_before_load(kernel, opening);
    if (!kernel.defines(opening - 1, "has_partner")) return;
    for (std::size_t at = opening, end = kernel.b.kernel().end_of(opening); at < end; ++at) {
      if (kernel.body[at].is(Opcode::Trap)) kernel.hoist(at, opening);
    }
  });
}

void leave_padding_undefined(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.each("load", [&](std::size_t at) {
    if (kernel.defines(at, "value")) kernel.body[at].operands[0] = kAbsent;
  });
}

void leave_accumulator_dirty(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase("clear accumulator", Opcode::Store);
}

}  // namespace

extern const std::initializer_list<Fault> kUndefFaults{
    {.name = "combiner-on-empty-lanes",
     .fault_class = FaultClass::Undef,
     .summary = "An asserting combiner also runs on the second stage's lanes that loaded nothing.",
     .report = "Triton #4811",
     .edit_kernel = assert_on_empty_lanes},
    {.name = "padding-left-undefined",
     .fault_class = FaultClass::Undef,
     .summary = "A thread's value does not start as the identity.",
     .edit_kernel = leave_padding_undefined},
    {.name = "accumulator-not-cleared",
     .fault_class = FaultClass::Undef,
     .summary = "Atomics add to shared memory that nothing has written.",
     .edit_kernel = leave_accumulator_dirty},
};

}  // namespace redfuzz
