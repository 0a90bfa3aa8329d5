#pragma once

#include <cstdint>

namespace redfuzz {

// Random bits at one multiplication a word, for bulk data: a counter, folded with itself.
class RandomBits {
 public:
  // Streams with different keys are unrelated.
  explicit RandomBits(std::uint64_t seed, std::uint64_t key = 0) : counter_(seed) {
    counter_ = next() + key;
    counter_ = next();
  }

  std::uint64_t next() {
    counter_ += 0x9e3779b97f4a7c15;
    const auto product = static_cast<__uint128_t>(counter_) * (counter_ ^ 0xd6e8feb86659fd93);
    return static_cast<std::uint64_t>(product ^ product >> 64);
  }
  // From 0 up to `end`, which is left out.
  std::uint64_t below(std::uint64_t end) { return static_cast<__uint128_t>(next()) * end >> 64; }
  // From -1 up to 1.
  double real() { return static_cast<double>(static_cast<std::int64_t>(next())) * 0x1p-63; }

 private:
  std::uint64_t counter_;
};

}  // namespace redfuzz
