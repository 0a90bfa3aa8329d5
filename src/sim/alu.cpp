// Picks a loop for each pure operation: a vector one for the common operations, compiled once for
// each instruction set, and a shared scalar one for the rest.
#include "sim/alu.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <type_traits>

#include "model/error.hpp"
#include "sim/alu_bits.hpp"

namespace redfuzz {
namespace alu {
namespace {

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, Bits>;

template <class Float>
[[gnu::always_inline]] inline Float as_float(Bits x) {
  return std::bit_cast<Float>(static_cast<BitsOf<Float>>(x));
}

// Rounds to nearest and keeps subnormals, as the host does.
template <class Float, Opcode Code>
[[gnu::always_inline]] inline Bits host_result(const Setup& setup, Bits a, Bits b, Bits c) {
  const auto x = as_float<Float>(a);
  const auto y = as_float<Float>(b);
  Float value = 0;
  if constexpr (Code == Opcode::Add) value = x + y;
  if constexpr (Code == Opcode::Sub) value = x - y;
  if constexpr (Code == Opcode::Mul) value = x * y;
  if constexpr (Code == Opcode::Div) value = x / y;
  if constexpr (Code == Opcode::MulAdd) value = std::fma(x, y, as_float<Float>(c));
  const Bits result = std::bit_cast<BitsOf<Float>>(value);
  return setup.type.is_nan(result) ? setup.type.sign - 1 : result;
}

template <auto Lane>
[[gnu::always_inline]] inline void each_lane(Operation operation, Bits* __restrict out,
                                             const Bits* a, const Bits* b, const Bits* c,
                                             int lanes) {
  const Setup setup(operation);
  const auto count = static_cast<std::size_t>(lanes / kLaneGroup) * kLaneGroup;  // so, no tail
  for (std::size_t i = 0; i < count; ++i) out[i] = Lane(setup, a[i], b[i], c[i]);
}

#define REDFUZZ_LANE_LOOP(name, ...)                                                  \
  template <auto Lane>                                                                \
  __VA_ARGS__ void name(Operation operation, Bits* out, const Bits* a, const Bits* b, \
                        const Bits* c, const Bits* /*d*/, int lanes) {                \
    each_lane<Lane>(operation, out, a, b, c, lanes);                                  \
  }

REDFUZZ_LANE_LOOP(baseline_loop, [[maybe_unused]])

#if defined(__x86_64__)
REDFUZZ_LANE_LOOP(avx2_loop, [[gnu::target("avx2,fma,bmi2")]])
REDFUZZ_LANE_LOOP(avx512_loop, [[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,fma,bmi2")]])

enum class VectorUnit : std::uint8_t { Baseline, Avx2, Avx512 };

VectorUnit widest_vector_unit() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return VectorUnit::Baseline;
  }
  return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512bw")
             ? VectorUnit::Avx512
             : VectorUnit::Avx2;
}

const VectorUnit kVectorUnit = widest_vector_unit();
#endif

#undef REDFUZZ_LANE_LOOP

// One operation, in both of the forms that callers want.
struct Routine {
  LaneFunction lanes = nullptr;
  Bits (*one)(Operation, Bits, Bits, Bits, Bits) = nullptr;
};

template <auto Lane>
Bits one_lane(Operation operation, Bits a, Bits b, Bits c, Bits /*d*/) {
  return Lane(Setup(operation), a, b, c);
}

template <auto Lane>
Routine vector_routine() {
#if defined(__x86_64__)
  if (kVectorUnit == VectorUnit::Avx512) return {avx512_loop<Lane>, one_lane<Lane>};
  if (kVectorUnit == VectorUnit::Avx2) return {avx2_loop<Lane>, one_lane<Lane>};
#endif
  return {baseline_loop<Lane>, one_lane<Lane>};
}

template <auto One>
void scalar_loop(Operation operation, Bits* out, const Bits* a, const Bits* b, const Bits* c,
                 const Bits* d, int lanes) {
  for (int i = 0; i < lanes; ++i) out[i] = One(operation, a[i], b[i], c[i], d[i]);
}

constexpr Routine kRareInteger{scalar_loop<rare_integer_result>, rare_integer_result};
constexpr Routine kRareFloat{scalar_loop<rare_float_result>, rare_float_result};

// The routine for whichever of `Codes` is the opcode, or none.
template <Opcode... Codes>
Routine integer_routine(Opcode opcode) {
  Routine found;
  (void)((opcode == Codes && (found = vector_routine<integer_result<Codes>>(), true)) || ...);
  return found;
}

template <Opcode Code>
Routine host_routine(Operation operation) {
  if (operation.has(FlushSubnormals) || operation.has(Saturate) ||
      operation.rounding != Rounding::Nearest || size_of(operation.type) == 2) {
    return kRareFloat;
  }
  return operation.type == Type::F32 ? vector_routine<host_result<float, Code>>()
                                     : vector_routine<host_result<double, Code>>();
}

template <Opcode Code>
Routine float_bits_routine(Operation operation) {
  return operation.has(FlushSubnormals) ? kRareFloat : vector_routine<float_bits_result<Code>>();
}

Routine float_routine(Operation operation) {
  using enum Opcode;
  switch (operation.opcode) {
    case Add: return host_routine<Add>(operation);
    case Sub: return host_routine<Sub>(operation);
    case Mul: return host_routine<Mul>(operation);
    case MulAdd: return host_routine<MulAdd>(operation);
    case Div: return host_routine<Div>(operation);
    case Min: return float_bits_routine<Min>(operation);
    case Max: return float_bits_routine<Max>(operation);
    case Neg: return float_bits_routine<Neg>(operation);
    case Abs: return float_bits_routine<Abs>(operation);
    case Compare: return float_bits_routine<Compare>(operation);
    default:
      return operation.opcode >= CopySign && is_pure(operation.opcode) ? kRareFloat : Routine{};
  }
}

Routine find_routine(Operation operation) {
  using enum Opcode;
  const Opcode opcode = operation.opcode;
  if (const Routine on_bits =
          integer_routine<Move, Select, And, Or, Xor, Not, Pack, Unpack>(opcode);
      on_bits.one != nullptr || operation.type == Type::Pred) {
    return on_bits;
  }
  if (opcode == Convert && operation.from == Type::Pred) return {};
  if (opcode == Convert && (is_float(operation.type) || is_float(operation.from)))
    return kRareFloat;
  if (is_float(operation.type)) return float_routine(operation);
  if (operation.has(Saturate) && (opcode == Add || opcode == Sub || opcode == Convert)) {
    return kRareInteger;
  }
  const Routine common = integer_routine<Add, Convert, Compare, ShiftLeft, ShiftRight, Mul, MulAdd,
                                         Sub, Min, Max, Neg, Abs>(opcode);
  return common.one == nullptr && opcode < CopySign ? kRareInteger : common;
}

Routine routine_of(Operation operation) {
  const Routine routine = find_routine(operation);
  if (routine.one != nullptr) return routine;
  throw CannotCheck(fmt::format("operation {} has no meaning for {}",
                                static_cast<int>(operation.opcode), name_of(operation.type)));
}

}  // namespace
}  // namespace alu

LaneFunction lane_function(Operation operation) { return alu::routine_of(operation).lanes; }

Bits evaluate(Operation operation, Bits a, Bits b, Bits c, Bits d) {
  return alu::routine_of(operation).one(operation, a, b, c, d);
}

}  // namespace redfuzz
