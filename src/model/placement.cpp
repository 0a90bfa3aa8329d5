#include "model/placement.hpp"

#include <algorithm>
#include <numeric>

namespace redfuzz {

Placement::Placement(const Buffer& buffer) : first_(buffer.offset) {
  const std::int64_t elements = buffer.elements();
  if (buffer.strides.empty()) {
    size_ = elements;
    return;
  }
  for (std::int64_t element = 0; element < elements; ++element) {
    append(buffer.storage_index(element));
  }
}

Placement::Placement(const Buffer& buffer, const Rows& rows) : first_(buffer.offset) {
  const std::span elements = rows.all_elements();
  if (buffer.strides.empty() && std::ranges::is_sorted(elements)) {
    size_ = elements.size();
    return;
  }
  for (const auto element : elements) append(buffer.storage_index(element));
}

void Placement::append(std::int64_t index) {
  if (!scattered_.empty() || static_cast<std::size_t>(index) != first_ + size_) {
    if (scattered_.empty()) {
      scattered_.resize(size_);
      std::iota(scattered_.begin(), scattered_.end(), first_);
    }
    scattered_.push_back(index);
  }
  ++size_;
}

}  // namespace redfuzz
