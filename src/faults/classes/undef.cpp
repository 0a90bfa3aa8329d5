// Faults that consume what was never written.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

// The combiner's result is still dropped, but its assertion runs in every lane.
void assert_on_empty_lanes(const Plan& /*plan*/, KernelEditor& kernel) {
  for (const char* step : {"shuffle", "first stage"}) {
    kernel.each(step, [&](std::size_t opening) {
      if (kernel.body[opening].kind != Statement::Kind::If) return;
      const std::size_t end = kernel.b.kernel().end_of(opening);
      for (std::size_t at = opening; at < end; ++at) {
        if (kernel.body[at].is(Opcode::Trap)) kernel.hoist(at, opening);
      }
    });
  }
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
     .summary = "An asserting combiner also runs on lanes that hold nothing.",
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
