#include "sim/lanes.hpp"

#include <fmt/core.h>

// ThreadSanitizer is not ready yet when the loader picks among clones.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define REDFUZZ_VECTOR_CLONES [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define REDFUZZ_VECTOR_CLONES
#endif

namespace redfuzz::sim {

REDFUZZ_VECTOR_CLONES LaneMask lanes_equal_to(const Bits* values, Bits value, int width) {
  LaneMask lanes = 0;
  for (int half = 0; half < width; half += 32) {
    LaneMask part = 0;
    for (Bits lane = 0; lane < 32; ++lane) part |= LaneMask{values[half + lane] == value} << lane;
    lanes |= part << half;
  }
  return lanes;
}

REDFUZZ_VECTOR_CLONES void copy_lanes(Bits* __restrict to, const Bits* __restrict from,
                                      LaneMask lanes, int width) {
  for (int half = 0; half < width; half += 32, lanes >>= 32) {
    for (Bits lane = 0; lane < 32; ++lane) {
      const Bits taken = -(lanes >> lane & 1);
      to[half + lane] ^= (to[half + lane] ^ from[half + lane]) & taken;
    }
  }
}

std::string format_lanes(LaneMask lanes) {
  std::string text = std::has_single_bit(lanes) ? "lane " : "lanes ";
  for (const char* separator = ""; lanes != 0; separator = ", ") {
    const int first = first_lane(lanes);
    const int end = first + std::countr_one(lanes >> first);
    text += fmt::format("{}{}", separator, first);
    if (end > first + 1) text += fmt::format("..{}", end - 1);
    lanes &= ~low_bits(end);
  }
  return text;
}

}  // namespace redfuzz::sim
