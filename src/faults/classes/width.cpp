// Faults that hold a value in too narrow a type.
#include "faults/editor.hpp"
#include "lower/operator.hpp"

namespace redfuzz {
namespace {

// The output's type and the initial value's stay as they are, so only plans that convert at the end
// and have no initial value can be narrowed.
bool can_narrow(const Plan& plan) {
  return !plan.initial && plan.parts.size() == 1 &&
         (plan.across == nullptr || plan.across->name != "global-atomic");
}

void use_redux_for_64_bits(Plan& plan) {
  Arithmetic& how = plan.parts[0];
  Stage& stage = plan.stages[0];
  if (!can_narrow(plan) || is_amd(plan.target) || plan.target == Target::Sm75) return;
  if (plan.scan != Scan::None || !stage.strategy->by_lanes || !stage.binding.contiguous) return;
  if (is_float(how.working) || size_of(how.working) < 8 || !hardware_combine(how)) return;
  how.accumulator = how.working = is_signed(how.working) ? Type::I32 : Type::U32;
  stage.strategy = find_strategy("redux");
}

void accumulate_in_input_type(Plan& plan) {
  Arithmetic& how = plan.parts[0];
  if (!can_narrow(plan) || (how.op != Op::Sum && how.op != Op::Prod)) return;
  if (is_float(plan.input) != is_float(how.working)) return;
  Reduction narrow;
  narrow.accumulator = plan.input;
  how = arithmetic_of(narrow, how.op);
}

void store_parts_as_f16(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.each("store part", Opcode::Store, [&](std::size_t at) {
    const Value part = kernel.operand(at, 1);
    if (part.type() != Type::F32) return;
    kernel.body[at].operands[1] = convert(Type::F32, convert(Type::F16, part)).id();
  });
}

}  // namespace

extern const std::initializer_list<Fault> kWidthFaults{
    {.name = "redux-narrows-operands",
     .fault_class = FaultClass::Width,
     .summary = "64-bit integers go through the 32-bit hardware reduction.",
     .report = "TileLang #2754",
     .edit_plan = use_redux_for_64_bits},
    {.name = "accumulates-in-input-type",
     .fault_class = FaultClass::Width,
     .summary = "Sums and products ignore the wider accumulator.",
     .edit_plan = accumulate_in_input_type},
    {.name = "parts-stored-as-f16",
     .fault_class = FaultClass::Width,
     .summary = "A split reduction stores its blocks' partial results as f16.",
     .report = "PyTorch #115181",
     .edit_kernel = store_parts_as_f16},
};

}  // namespace redfuzz
