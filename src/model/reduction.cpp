#include "model/reduction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "model/validity.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kMaxTensorAxes = 4;
constexpr int kMaxSplit = 1024;

std::optional<std::string> why_impossible_operator(const Reduction& reduction, Op op) {
  if (!applies_to(op, reduction.accumulator)) {
    return fmt::format("{} does not apply to {}", name_of(op), name_of(reduction.accumulator));
  }
  if (op == Op::Affine && reduction.type != reduction.accumulator) {
    return "affine needs the accumulator to be of the input's type";
  }
  const bool has_empty =
      row_length(reduction) == 0 || std::ranges::count(reduction.segments, 0) > 0;
  return why_invalid_use(op, reduction.scan, reduction.initial.has_value(), has_empty);
}

std::optional<std::string> why_impossible_arithmetic(const Reduction& reduction) {
  const Type accumulator = reduction.accumulator;
  if (reduction.type == Type::Pred || !holds_exactly(accumulator, reduction.type)) {
    return fmt::format("an accumulator of type {} cannot hold every {}", name_of(accumulator),
                       name_of(reduction.type));
  }
  const Op second = reduction.paired_op.value_or(reduction.op);
  for (const Op op : {reduction.op, second}) {
    if (auto why = why_impossible_operator(reduction, op)) return why;
  }
  if (reduction.nan != NanRule::Untried &&
      !(is_float(reduction.type) && (is_extreme(reduction.op) || is_extreme(second)))) {
    return "a NaN rule needs min, max, argmin or argmax of floats";
  }
  if (reduction.tie != TieRule::First && !is_arg(reduction.op) && !is_arg(second)) {
    return "a tie rule needs argmin or argmax";
  }
  if (!reduction.initial) return {};
  if (reduction.paired_op) return "a pair of operators takes no initial value";
  if (*reduction.initial > mask_of(accumulator) || is_nan(accumulator, *reduction.initial)) {
    return fmt::format("the initial value is not a number of type {}", name_of(accumulator));
  }
  if (reduction.op == Op::CheckedSum && *reduction.initial >= sign_bit(accumulator) / 2) {
    return "the initial value of a checked sum must be from 0 to half the signed range";
  }
  return {};
}

std::optional<std::string> why_impossible_mapping(const Reduction& reduction) {
  if (auto why = why_invalid_block(reduction.block)) return why;
  if (reduction.reduce == 0 || reduction.reduce > 7) return "reduce one or more of x, y and z";
  if (reduction.vector != 1 && reduction.vector != 2 && reduction.vector != 4) {
    return "a load takes 1, 2 or 4 elements";
  }
  if (reduction.vector > 1 && !has_contiguous_rows(reduction)) {
    return "vector loads need contiguous rows";
  }
  if (reduction.split < 1 || reduction.split > kMaxSplit) {
    return fmt::format("1 to {} blocks may share a row", kMaxSplit);
  }
  if (reduction.context == Context::Chained && std::popcount(reduction.reduce) < 2) {
    return "a chained reduction needs two or more reduced thread axes";
  }
  if (reduction.context == Context::PartOfBlock && reduction.groups() < 2) {
    return "a reduction by part of a block needs two or more groups";
  }
  if (reduction.result == Receiver::All &&
      row_count(reduction) * reduction.group_size() > kMaxElements) {
    return fmt::format("the output takes more than the limit of {} elements", kMaxElements);
  }
  return {};
}

std::vector<std::int64_t> output_shape(const Reduction& reduction, Op op) {
  if (reduction.scan != Scan::None || op == Op::Softmax) return reduction.shape;
  const std::int64_t rows = row_count(reduction);
  if (reduction.result == Receiver::Leader) return {rows};
  std::vector<std::int64_t> copies{rows, reduction.group_size()};
  // An output of the input's shape is indexed like the input, which is wrong for columns.
  const bool misleads = copies == reduction.shape && reduction.axes != std::vector{1};
  return misleads ? std::vector{rows * reduction.group_size()} : copies;
}

}  // namespace

std::int64_t row_length(const Reduction& reduction) {
  return extent_along(reduction.shape, reduction.axes);
}

std::int64_t row_count(const Reduction& reduction) {
  std::int64_t rows = std::max<std::int64_t>(std::ssize(reduction.segments), 1);
  for (int axis = 0; axis < std::ssize(reduction.shape); ++axis) {
    if (std::ranges::count(reduction.axes, axis) == 0) rows *= reduction.shape[axis];
  }
  return rows;
}

bool has_contiguous_rows(const Reduction& reduction) {
  std::int64_t dense_stride = 1;
  std::int64_t row_so_far = 1;
  for (int axis = std::ssize(reduction.shape); axis-- > 0;) {
    const std::int64_t extent = reduction.shape[axis];
    if (extent > 1 && std::ranges::count(reduction.axes, axis) > 0) {
      const auto stride = reduction.strides.empty() ? dense_stride : reduction.strides[axis];
      if (stride != row_so_far) return false;
      row_so_far *= extent;
    }
    dense_stride *= extent;
  }
  return true;
}

int rows_per_block(const Reduction& reduction) {
  switch (reduction.context) {
    case Context::BackToBack: return 2 * reduction.groups();
    case Context::Loop: return 3 * reduction.groups();
    case Context::PartOfBlock: return std::max(reduction.groups() - 1, 1);
    default: return reduction.groups();
  }
}

std::optional<std::string> why_impossible(const Reduction& reduction) {
  if (reduction.shape.empty() || reduction.shape.size() > kMaxTensorAxes) {
    return fmt::format("a tensor has 1 to {} axes", kMaxTensorAxes);
  }
  if (auto why = why_invalid_layout(reduction.shape, reduction.strides, reduction.offset)) {
    return why;
  }
  if (auto why = why_invalid_rows(reduction.shape, reduction.axes, reduction.segments)) return why;
  if (auto why = why_impossible_arithmetic(reduction)) return why;
  return why_impossible_mapping(reduction);
}

Contract contract_of(const Reduction& reduction) {
  Contract contract;
  contract.buffers.push_back({.name = "in",
                              .type = reduction.type,
                              .shape = reduction.shape,
                              .role = Role::Input,
                              .strides = reduction.strides,
                              .offset = reduction.offset});
  const auto expect = [&](const char* name, Op op) {
    contract.expectations.push_back({.output = static_cast<int>(contract.buffers.size()),
                                     .input = 0,
                                     .op = op,
                                     .axes = reduction.axes,
                                     .scan = reduction.scan,
                                     .accumulator = reduction.accumulator,
                                     .nan = is_extreme(op) ? reduction.nan : NanRule::Untried,
                                     .tie = reduction.tie,
                                     .initial = reduction.initial,
                                     .segments = reduction.segments});
    contract.buffers.push_back({.name = name,
                                .type = is_arg(op) ? Type::I32 : reduction.accumulator,
                                .shape = output_shape(reduction, op)});
  };
  expect("out", reduction.op);
  if (reduction.paired_op) expect("out2", *reduction.paired_op);
  return contract;
}

}  // namespace redfuzz
