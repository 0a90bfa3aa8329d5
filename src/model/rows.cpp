#include "model/rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/error.hpp"

namespace redfuzz {
namespace {

// The row-major numbers of the elements whose index is 0 on every axis that `varies` rejects.
template <class Predicate>
std::vector<std::int32_t> elements_along(const Buffer& buffer, Predicate varies) {
  std::vector<std::int32_t> numbers{0};
  std::int64_t step = 1;
  for (int axis = static_cast<int>(buffer.shape.size()); axis-- > 0; step *= buffer.shape[axis]) {
    if (!varies(axis)) continue;
    const std::size_t inner = numbers.size();
    numbers.resize(inner * buffer.shape[axis]);
    for (std::size_t i = inner; i < numbers.size(); ++i) numbers[i] = numbers[i - inner] + step;
  }
  return numbers;
}

}  // namespace

Rows::Rows(const Contract& contract, const Expectation& expectation) : starts_{0} {
  const Buffer& input = contract.buffers[expectation.input];
  const Buffer& output = contract.buffers[expectation.output];
  const auto reduced = [&](int axis) { return std::ranges::count(expectation.axes, axis) > 0; };
  const auto along = elements_along(input, reduced);
  elements_.resize(input.elements());
  std::int32_t* next = elements_.data();
  for (const auto first : elements_along(input, [&](int axis) { return !reduced(axis); })) {
    for (const auto step : along) *next++ = first + step;
    for (const auto length : expectation.segments) starts_.push_back(starts_.back() + length);
    if (expectation.segments.empty()) starts_.push_back(next - elements_.data());
  }

  const bool elementwise = expectation.scan != Scan::None || expectation.op == Op::Softmax;
  const bool like_input = output.shape == input.shape && expectation.segments.empty();
  results_.resize(output.elements());
  if (elementwise ? output.elements() == input.elements() : like_input) {
    for (int row = 0; row < count(); ++row) {
      const int length = static_cast<int>(elements(row).size());
      for (int i = 0; i < length; ++i) {
        const int prefix = expectation.scan == Scan::Inclusive ? i + 1 : i;
        results_[elements(row)[i]] = {row, expectation.scan == Scan::None ? length : prefix, i};
      }
    }
    return;
  }
  if (elementwise || results_.empty() != (count() == 0) || results_.size() % std::max(count(), 1)) {
    throw UserError(fmt::format("{} has shape [{}], but {} of {} over axis {} gives {} results",
                                output.name, fmt::join(output.shape, ","), name_of(expectation.op),
                                input.name, fmt::join(expectation.axes, ","),
                                elementwise ? input.elements() : count()));
  }
  const std::size_t copies = results_.size() / std::max(count(), 1);
  for (int row = 0; row < count(); ++row) {
    std::fill_n(&results_[row * copies], copies,
                Result{row, static_cast<std::int32_t>(elements(row).size()), 0});
  }
}

}  // namespace redfuzz
