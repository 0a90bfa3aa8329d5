#include "model/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace redfuzz {

std::int64_t Buffer::elements() const {
  return std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
}

std::int64_t Buffer::storage_elements() const {
  return elements() == 0 ? offset : storage_index(elements() - 1) + 1;
}

std::int64_t Buffer::storage_index(std::int64_t element) const {
  if (strides.empty()) return offset + element;
  std::int64_t index = offset;
  for (std::size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
    index += element % shape[axis] * strides[axis];
  }
  return index;
}

bool has_asserting_combiner(const Contract& contract) {
  return std::ranges::count(contract.expectations, Op::CheckedSum, &Expectation::op) > 0;
}

std::string element_name(const Buffer& buffer, std::int64_t element) {
  std::vector<std::int64_t> index(buffer.shape.size());
  for (std::size_t axis = index.size(); axis-- > 0; element /= buffer.shape[axis]) {
    index[axis] = element % buffer.shape[axis];
  }
  return fmt::format("{}[{}]", buffer.name, fmt::join(index, ","));
}

}  // namespace redfuzz
