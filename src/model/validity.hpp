// The stated limits, and the rules that every contract and launch keeps, wherever it came from.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "model/contract.hpp"
#include "model/input.hpp"
#include "model/launch.hpp"

namespace redfuzz {

constexpr std::int64_t kMaxElements = 1 << 24;       // stored in one buffer, gaps included
constexpr std::int64_t kMaxTotalElements = 1 << 26;  // in all buffers
constexpr int kMaxBufferAxes = 8;
constexpr int kMaxBuffers = 256;
constexpr int kMaxExpectations = 64;

constexpr bool is_arg(Op op) { return op == Op::ArgMin || op == Op::ArgMax; }
// Whether the operator picks an element by order.
constexpr bool is_extreme(Op op) { return op == Op::Min || op == Op::Max || is_arg(op); }
// Whether the operator's result needs a float.
constexpr bool is_statistic(Op op) { return op >= Op::Mean && op <= Op::Softmax; }

// Whether the operator has a meaning for partial results of this type.
constexpr bool applies_to(Op op, Type type) {
  if (type == Type::Pred) return false;
  if (op == Op::Affine) return type == Type::U32 || type == Type::U64;
  if (op == Op::And || op == Op::Or || op == Op::Xor || op == Op::CheckedSum) {
    return is_integer(type);
  }
  return !is_statistic(op) || is_float(type);
}

// The product of the extents of `axes`: a row's length before segments cut it.
std::int64_t extent_along(std::span<const std::int64_t> shape, std::span<const int> axes);

// Each gives the broken rule, or nothing.
std::optional<std::string> why_invalid_layout(std::span<const std::int64_t> shape,
                                              std::span<const std::int64_t> strides,
                                              std::int64_t offset);
// `has_empty_result` is whether some result covers no element.
std::optional<std::string> why_invalid_use(Op op, Scan scan, bool has_initial,
                                           bool has_empty_result);
std::optional<std::string> why_invalid_rows(std::span<const std::int64_t> shape,
                                            std::span<const int> axes,
                                            std::span<const std::int64_t> segments);
std::optional<std::string> why_invalid(const Buffer& buffer);
std::optional<std::string> why_invalid(const Contract& contract);
std::optional<std::string> why_invalid_block(Dim3 block);
std::optional<std::string> why_invalid(const Launch& launch, const Contract& contract);
std::optional<std::string> why_invalid(const Input& input, const Contract& contract);

}  // namespace redfuzz
