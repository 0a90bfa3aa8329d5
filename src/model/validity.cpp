#include "model/validity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "model/error.hpp"
#include "model/rows.hpp"
#include "model/text.hpp"

namespace redfuzz {
namespace {

using Objection = std::optional<std::string>;

constexpr int kMaxBlockZ = 64;
constexpr int kMaxGridYZ = 65535;
constexpr int kMaxCluster = 16;

bool names_a_buffer(int index, const Contract& contract) {
  return index >= 0 && index < std::ssize(contract.buffers);
}

Objection why_invalid_types(const Expectation& expectation, Type input, Type output) {
  const Op op = expectation.op;
  if (is_arg(op)) {
    if (is_integer(output)) return {};
    return fmt::format("{} gives an index, which needs an integer output", name_of(op));
  }
  if (is_float(input) && !is_float(output)) return "a float input needs a float output";
  if (!applies_to(op, output) || (op == Op::Affine && input != output)) {
    return fmt::format("{} does not go from {} to {}", name_of(op), name_of(input),
                       name_of(output));
  }
  if (is_float(output) != is_float(expectation.accumulator)) {
    return fmt::format("partial results of type {} cannot give an output of type {}",
                       name_of(expectation.accumulator), name_of(output));
  }
  return {};
}

Objection why_invalid_expectation(const Expectation& expectation, const Contract& contract) {
  const Buffer& input = contract.buffers[expectation.input];
  const Buffer& output = contract.buffers[expectation.output];
  if (input.role == Role::Undefined) return fmt::format("{} starts undefined", input.name);
  for (const Expectation& other : contract.expectations) {
    if (&other == &expectation) continue;
    if (other.output == expectation.output) return "two expectations name this output";
    if (other.output == expectation.input) {
      return fmt::format("it reads {}, which is the output of another expectation", input.name);
    }
  }
  if (auto why = why_invalid_types(expectation, input.type, output.type)) return why;
  if (auto why = why_invalid_rows(input.shape, expectation.axes, expectation.segments)) return why;
  const std::int64_t length = extent_along(input.shape, expectation.axes);
  if (is_arg(expectation.op) && length > 0 &&
      static_cast<Bits>(length) - 1 > highest(output.type)) {
    return fmt::format("{} cannot hold the index {}", name_of(output.type), length - 1);
  }
  const bool has_empty = length == 0 || std::ranges::count(expectation.segments, 0) > 0;
  if (auto why = why_invalid_use(expectation.op, expectation.scan, expectation.initial.has_value(),
                                 has_empty)) {
    return why;
  }
  try {
    static_cast<void>(Rows(contract, expectation));
  } catch (const UserError& error) {
    return error.what();
  }
  return {};
}

}  // namespace

std::int64_t extent_along(std::span<const std::int64_t> shape, std::span<const int> axes) {
  std::int64_t extent = 1;
  for (const int axis : axes) extent *= shape[axis];
  return extent;
}

Objection why_invalid_layout(std::span<const std::int64_t> shape,
                             std::span<const std::int64_t> strides, std::int64_t offset) {
  const auto too_large = [&] {
    return fmt::format("shape [{}] takes more than the limit of {} elements", fmt::join(shape, ","),
                       kMaxElements);
  };
  if (shape.empty() || shape.size() > kMaxBufferAxes) {
    return fmt::format("a shape has 1 to {} axes, not {}", kMaxBufferAxes, shape.size());
  }
  if (offset < 0) return "the offset is negative";
  std::int64_t reach = 1;
  for (const auto extent : shape) {
    if (extent < 0) return "an extent is negative";
    if (extent > kMaxElements) return too_large();
    reach *= std::max<std::int64_t>(extent, 1);
    if (reach > kMaxElements) return too_large();
  }
  if (!strides.empty()) {
    if (strides.size() != shape.size()) {
      return fmt::format("{} strides do not fit {} axes", strides.size(), shape.size());
    }
    std::array<std::pair<std::int64_t, std::int64_t>, kMaxBufferAxes> steps{};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (strides[axis] < 0) return "a stride is negative";
      if (strides[axis] > kMaxElements) return too_large();
      steps[axis] = {strides[axis], shape[axis]};
    }
    std::ranges::sort(steps);
    reach = 1;
    for (const auto& [stride, extent] : steps) {
      if (extent <= 1) continue;
      if (stride < reach) return fmt::format("strides {} overlap", fmt::join(strides, ","));
      reach += stride * (extent - 1);
    }
  }
  if (offset > kMaxElements - reach) return too_large();
  return {};
}

Objection why_invalid_use(Op op, Scan scan, bool has_initial, bool has_empty_result) {
  if (op == Op::Softmax && scan != Scan::None) return "softmax has no scan";
  if (has_initial && (is_arg(op) || is_statistic(op))) {
    return fmt::format("{} takes no initial value", name_of(op));
  }
  const bool needs_an_element = is_arg(op) || op == Op::Mean || op == Op::Var;
  if (needs_an_element && (has_empty_result || scan == Scan::Exclusive)) {
    return fmt::format("{} has no value for {}", name_of(op),
                       has_empty_result ? "an empty row" : "the start of an exclusive scan");
  }
  return {};
}

Objection why_invalid_rows(std::span<const std::int64_t> shape, std::span<const int> axes,
                           std::span<const std::int64_t> segments) {
  if (axes.empty() || axes.front() < 0 || axes.back() >= std::ssize(shape) ||
      std::ranges::adjacent_find(axes, std::greater_equal{}) != axes.end()) {
    return fmt::format("axes [{}] are not ascending axes of shape [{}]", fmt::join(axes, ","),
                       fmt::join(shape, ","));
  }
  std::int64_t rows = std::max<std::int64_t>(std::ssize(segments), 1);
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (std::ranges::count(axes, axis) == 0) rows *= shape[axis];
  }
  if (rows == 0) return "there are no rows, so there is nothing to check";
  if (rows > kMaxElements) return fmt::format("there are more than {} rows", kMaxElements);
  const std::int64_t length = extent_along(shape, axes);
  const auto fits = [&](std::int64_t segment) { return segment >= 0 && segment <= length; };
  if (!segments.empty() && (!std::ranges::all_of(segments, fits) ||
                            std::reduce(segments.begin(), segments.end()) != length)) {
    return fmt::format("the segments do not add up to the row's length of {}", length);
  }
  return {};
}

Objection why_invalid(const Buffer& buffer) {
  if (buffer.type == Type::Pred) return "a predicate cannot be stored; use u8";
  if (auto why = why_invalid_layout(buffer.shape, buffer.strides, buffer.offset)) return why;
  const auto values = std::ssize(buffer.fill);
  if (buffer.role == Role::Filled && values != 1 && values != buffer.elements()) {
    return fmt::format("give one value or {}, not {}", buffer.elements(), values);
  }
  return {};
}

Objection why_invalid(const Contract& contract) {
  if (contract.buffers.size() > kMaxBuffers || contract.expectations.size() > kMaxExpectations) {
    return fmt::format("the limits are {} buffers and {} expectations", kMaxBuffers,
                       kMaxExpectations);
  }
  std::int64_t total = 0;
  for (const Buffer& buffer : contract.buffers) {
    if (const auto why = why_invalid(buffer)) return fmt::format("{}: {}", buffer.name, *why);
    if (std::ranges::count(contract.buffers, buffer.name, &Buffer::name) > 1) {
      return fmt::format("two buffers are named {}", buffer.name);
    }
    total += buffer.storage_elements();
  }
  if (total > kMaxTotalElements) {
    return fmt::format("the buffers hold {} elements, past the limit of {}", total,
                       kMaxTotalElements);
  }
  for (const Expectation& expectation : contract.expectations) {
    if (!names_a_buffer(expectation.input, contract) ||
        !names_a_buffer(expectation.output, contract)) {
      return "an expectation names a buffer that does not exist";
    }
    if (const auto why = why_invalid_expectation(expectation, contract)) {
      return fmt::format("expectation for {}: {}", contract.buffers[expectation.output].name, *why);
    }
  }
  return {};
}

Objection why_invalid_block(Dim3 block) {
  if (std::min({block.x, block.y, block.z}) >= 1 && block.z <= kMaxBlockZ &&
      std::max(block.x, block.y) <= kMaxBlockThreads && block.count() <= kMaxBlockThreads) {
    return {};
  }
  return fmt::format("block {} is not legal: the limits are {} threads, and {} along z",
                     format_dim3(block), kMaxBlockThreads, kMaxBlockZ);
}

Objection why_invalid(const Launch& launch, const Contract& contract) {
  if (auto why = why_invalid_block(launch.block)) return why;
  const Dim3 grid = launch.grid;
  if (std::min({grid.x, grid.y, grid.z}) < 1 || std::max(grid.y, grid.z) > kMaxGridYZ) {
    return fmt::format("grid {} is not legal: the limit along y and z is {}", format_dim3(grid),
                       kMaxGridYZ);
  }
  if (launch.cluster < 1 || launch.cluster > kMaxCluster || grid.x % launch.cluster != 0) {
    return fmt::format("a cluster has 1 to {} blocks and divides the grid; {} does not",
                       kMaxCluster, launch.cluster);
  }
  if (launch.shared_bytes < 0) return "the size of shared memory is negative";
  constexpr int kMostSharedBytes = 227 << 10;  // an H100's; no target has more
  if (launch.shared_bytes > kMostSharedBytes) {
    return fmt::format("a block has at most {} bytes of shared memory, not {}", kMostSharedBytes,
                       launch.shared_bytes);
  }
  for (const Argument& argument : launch.arguments) {
    if (argument.kind == Argument::Kind::Buffer && !names_a_buffer(argument.buffer, contract)) {
      return fmt::format("an argument names buffer {}, which does not exist", argument.buffer);
    }
  }
  return {};
}

Objection why_invalid(const Input& input, const Contract& contract) {
  for (const Input::Element& set : input.overrides) {
    if (!names_a_buffer(set.buffer, contract) || contract.buffers[set.buffer].role != Role::Input) {
      return fmt::format("buffer {} is not an input", set.buffer);
    }
    const Buffer& buffer = contract.buffers[set.buffer];
    if (set.element < 0 || set.element >= buffer.elements()) {
      return fmt::format("{} has no element {}", buffer.name, set.element);
    }
    if (set.value > mask_of(buffer.type)) {
      return fmt::format("{:#x} has more bits than {}", set.value, name_of(buffer.type));
    }
  }
  return {};
}

}  // namespace redfuzz
