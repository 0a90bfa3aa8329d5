// Faults in the identity, the padding or the initial value.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void pad_with_zero(const Plan& plan, KernelEditor& kernel) {
  kernel.redefine(
      "value", [&](Value old) -> Value { return old.type() == plan.parts[0].working ? 0 : old; });
}

void pad_with_finite_limit(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.redefine("value", [&](Value old) {
    const Type type = old.type();
    const Bits bits = *old.constant();
    const bool infinite = is_float(type) && (bits == highest(type) || bits == lowest(type));
    return kernel.b.constant(type, infinite ? bits - 1 : bits);
  });
}

void drop_initial_value(Plan& plan) { plan.initial.reset(); }

}  // namespace

extern const std::initializer_list<Fault> kIdentFaults{
    {.name = "zero-padding",
     .fault_class = FaultClass::Ident,
     .summary = "Threads start from zero rather than the operator's identity.",
     .report = "ClimaCore.jl #2106",
     .edit_kernel = pad_with_zero},
    {.name = "finite-identity",
     .fault_class = FaultClass::Ident,
     .summary = "The largest finite float stands in for infinity as the identity.",
     .edit_kernel = pad_with_finite_limit},
    {.name = "initial-value-dropped",
     .fault_class = FaultClass::Ident,
     .summary = "The initial value is never combined.",
     .edit_plan = drop_initial_value},
};

}  // namespace redfuzz
