#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/contract.hpp"
#include "model/rows.hpp"

namespace redfuzz {

// Where a buffer's elements are stored, in the order in which they are wanted.
class Placement {
 public:
  // In row-major order.
  explicit Placement(const Buffer& buffer);
  // Row after row.
  Placement(const Buffer& buffer, const Rows& rows);

  std::size_t size() const { return size_; }

  // Calls `take(n, bits)` for the n-th element. Word is the unsigned type of an element's size.
  template <class Word, class Take>
  void gather(const std::uint8_t* storage, Take take) const {
    for_each([=](std::size_t n, std::size_t index) {
      Word word = 0;
      std::memcpy(&word, storage + index * sizeof word, sizeof word);
      take(n, word);
    });
  }

  // Stores `give(n)` as the n-th element.
  template <class Word, class Give>
  void scatter(std::uint8_t* storage, Give give) const {
    for_each([=](std::size_t n, std::size_t index) {
      const auto word = static_cast<Word>(give(n));
      std::memcpy(storage + index * sizeof word, &word, sizeof word);
    });
  }

 private:
  void append(std::int64_t index);

  template <class Visit>
  void for_each(Visit visit) const {
    // Locals, since a store of bytes could alias a member, which would stop vectorising.
    const std::size_t size = size_;
    const std::size_t first = first_;
    const std::int32_t* scattered = scattered_.data();
    if (scattered_.empty()) {
      for (std::size_t n = 0; n < size; ++n) visit(n, first + n);
    } else {
      for (std::size_t n = 0; n < size; ++n) visit(n, scattered[n]);
    }
  }

  std::size_t size_ = 0;
  std::size_t first_ = 0;
  std::vector<std::int32_t> scattered_;  // empty while the elements follow each other from first_
};

// Calls `visit` with a value of the unsigned type that has this type's size.
template <class Visit>
void with_word_of(Type type, Visit visit) {
  switch (size_of(type)) {
    case 1: visit(std::uint8_t{}); break;
    case 2: visit(std::uint16_t{}); break;
    case 4: visit(std::uint32_t{}); break;
    default: visit(std::uint64_t{});
  }
}

}  // namespace redfuzz
