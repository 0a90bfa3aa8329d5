#include "lower/operator.hpp"

namespace redfuzz {

// In the order of Op. Each is defined under operators/.
#define REDFUZZ_OPERATORS(X) \
  X(kSumOperator)            \
  X(kProdOperator)           \
  X(kMinOperator)            \
  X(kMaxOperator)            \
  X(kAndOperator)            \
  X(kOrOperator)             \
  X(kXorOperator)            \
  X(kArgMinOperator)         \
  X(kArgMaxOperator)         \
  X(kMeanOperator)           \
  X(kVarOperator)            \
  X(kLogSumExpOperator)      \
  X(kSoftmaxOperator)        \
  X(kAffineOperator)         \
  X(kCheckedSumOperator)

#define REDFUZZ_DECLARE_OPERATOR(name) extern const Operator name;
#define REDFUZZ_POINT_AT_OPERATOR(name) &(name),
REDFUZZ_OPERATORS(REDFUZZ_DECLARE_OPERATOR)

const Operator& operator_of(Op op) {
  static constexpr std::array kOperators{REDFUZZ_OPERATORS(REDFUZZ_POINT_AT_OPERATOR)};
  static_assert(kOperators.size() == enum_names(Op{}).size());
  return *kOperators[static_cast<std::size_t>(op)];
}

Arithmetic arithmetic_of(const Reduction& reduction, Op op) {
  const Type accumulator = reduction.accumulator;
  const Type word = is_float(accumulator)    ? Type::F32
                    : is_signed(accumulator) ? Type::I32
                                             : Type::U32;
  return {op, accumulator, size_of(accumulator) < 4 ? word : accumulator, reduction.nan,
          reduction.tie};
}

std::optional<Combine> hardware_combine(const Arithmetic& how) {
  const auto hardware = operator_of(how.op).hardware;
  return hardware != nullptr ? hardware(how) : std::nullopt;
}

bool has_hardware_combine(const Reduction& reduction) {
  return hardware_combine(arithmetic_of(reduction, reduction.op)) &&
         hardware_combine(arithmetic_of(reduction, reduction.paired_op.value_or(reduction.op)));
}

}  // namespace redfuzz
