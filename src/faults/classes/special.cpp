// Faults in how a combiner treats infinities and NaN.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void subtract_equal_infinities(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.force("level", false);
}

void ignore_nan_that_should_win(Plan& plan) {
  for (Arithmetic& part : plan.parts) {
    if (part.nan == NanRule::Propagate) part.nan = NanRule::Ignore;
  }
}

void compare_nan_like_a_number(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.force("left_nan", false);
  kernel.force("right_nan", false);
}

}  // namespace

extern const std::initializer_list<Fault> kSpecialFaults{
    {.name = "rescale-by-infinite-gap",
     .fault_class = FaultClass::Special,
     .summary = "Online softmax subtracts two maxima that are both -inf.",
     .report = "FlashInfer #1178",
     .edit_kernel = subtract_equal_infinities},
    {.name = "nan-dropped",
     .fault_class = FaultClass::Special,
     .summary = "Min and max ignore a NaN that should propagate.",
     .edit_plan = ignore_nan_that_should_win},
    {.name = "nan-never-compares",
     .fault_class = FaultClass::Special,
     .summary =
         "Argmin and argmax use plain comparisons, so the left operand stays if either is NaN.",
     .edit_kernel = compare_nan_like_a_number},
};

}  // namespace redfuzz
