#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/contract.hpp"

namespace redfuzz {

// An expectation's indexing, worked out once. Elements are row-major numbers, not storage indices.
class Rows {
 public:
  // What one output element must hold.
  struct Result {
    std::int32_t row;
    std::int32_t length;    // how many of the row's first elements it covers
    std::int32_t position;  // its own place in the row, for scans and softmax
  };

  // Throws UserError if the output's shape does not fit the expectation.
  Rows(const Contract& contract, const Expectation& expectation);

  int count() const { return static_cast<int>(starts_.size()) - 1; }
  std::span<const std::int32_t> elements(int row) const {
    return std::span(elements_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }
  // Row after row. Each element of the input comes once.
  std::span<const std::int32_t> all_elements() const { return elements_; }
  // One entry an output element.
  const std::vector<Result>& results() const { return results_; }

 private:
  std::vector<std::int32_t> elements_;
  std::vector<std::int32_t> starts_;
  std::vector<Result> results_;
};

}  // namespace redfuzz
