#include "sim/lanes.hpp"

#include <fmt/core.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace redfuzz::sim {
namespace {

#if defined(__x86_64__)
// Compilers do not turn masks into vectors, or back, by themselves.
const bool kHasAvx2 = (__builtin_cpu_init(), __builtin_cpu_supports("avx2"));

[[gnu::target("avx2")]] LaneMask equal_lanes_avx2(const Bits* values, Bits value, int width) {
  const __m256i wanted = _mm256_set1_epi64x(static_cast<std::int64_t>(value));
  LaneMask lanes = 0;
  for (int half = 0; half < width; half += 32) {
    unsigned part = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < 32; lane += 4) {
      const __m256i four =
          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values + half + lane));
      part |= static_cast<unsigned>(
                  _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(four, wanted))))
              << lane;
    }
    lanes |= LaneMask{part} << half;
  }
  return lanes;
}

[[gnu::target("avx2")]] void copy_lanes_avx2(Bits* to, const Bits* from, LaneMask lanes) {
  for (int lane = 0; lanes != 0; lane += 4, lanes >>= 4) {
    const __m256i taken = _mm256_sllv_epi64(_mm256_set1_epi64x(static_cast<std::int64_t>(lanes)),
                                            _mm256_set_epi64x(60, 61, 62, 63));
    auto* target = reinterpret_cast<double*>(to + lane);
    _mm256_storeu_pd(target,
                     _mm256_blendv_pd(_mm256_loadu_pd(target),
                                      _mm256_loadu_pd(reinterpret_cast<const double*>(from + lane)),
                                      _mm256_castsi256_pd(taken)));
  }
}
#endif

}  // namespace

LaneMask lanes_equal_to(const Bits* values, Bits value, int width) {
#if defined(__x86_64__)
  if (kHasAvx2) return equal_lanes_avx2(values, value, width);
#endif
  LaneMask lanes = 0;
  for (int lane = 0; lane < width; ++lane) lanes |= LaneMask{values[lane] == value} << lane;
  return lanes;
}

void copy_lanes(Bits* to, const Bits* from, LaneMask lanes) {
#if defined(__x86_64__)
  if (kHasAvx2) return copy_lanes_avx2(to, from, lanes);
#endif
  for (const int lane : EachLane(lanes)) to[lane] = from[lane];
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
