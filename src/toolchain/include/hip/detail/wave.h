// Shuffles and votes. As in ROCm, a shuffle is ds_bpermute from a computed lane.
#pragma once

// A lane may pass a value that it never set, provided that no lane uses it.
#define REDFUZZ_MAYBE_UNDEFINED __attribute__((maybe_undef))

REDFUZZ_INLINE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}

REDFUZZ_INLINE unsigned long long __lanemask_lt() { return (1ull << __lane_id()) - 1; }
REDFUZZ_INLINE unsigned long long __lanemask_gt() { return ~1ull << __lane_id(); }

REDFUZZ_INLINE unsigned long long __ballot(int predicate) {
  return __builtin_amdgcn_ballot_w64(predicate != 0);
}
REDFUZZ_INLINE unsigned long long __activemask() { return __ballot(1); }
REDFUZZ_INLINE int __any(int predicate) { return __ballot(predicate) != 0; }
REDFUZZ_INLINE int __all(int predicate) { return __ballot(!predicate) == 0; }

REDFUZZ_INLINE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

template <class T>
REDFUZZ_INLINE T redfuzz_from_lane(REDFUZZ_MAYBE_UNDEFINED T value, int lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(lane * 4, word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

template <class T>
REDFUZZ_INLINE T __shfl(REDFUZZ_MAYBE_UNDEFINED T value, int lane, int width = warpSize) {
  return redfuzz_from_lane(value, (__lane_id() & -width) + (lane & (width - 1)));
}
template <class T>
REDFUZZ_INLINE T __shfl_up(REDFUZZ_MAYBE_UNDEFINED T value, unsigned distance, int width = warpSize) {
  const int own = __lane_id();
  return redfuzz_from_lane(value, (own & (width - 1)) < distance ? own : own - distance);
}
template <class T>
REDFUZZ_INLINE T __shfl_down(REDFUZZ_MAYBE_UNDEFINED T value, unsigned distance, int width = warpSize) {
  const int own = __lane_id();
  return redfuzz_from_lane(value, (own & (width - 1)) + distance < width ? own + distance : own);
}
template <class T>
REDFUZZ_INLINE T __shfl_xor(REDFUZZ_MAYBE_UNDEFINED T value, int mask, int width = warpSize) {
  const int own = __lane_id();
  return redfuzz_from_lane(value, (own ^ mask) < (own & -width) + width ? own ^ mask : own);
}

// The _sync forms assert that a mask is exactly the active lanes that pass it. In a 32-lane wave
// its upper half is ignored.
template <class Mask>
REDFUZZ_INLINE unsigned long long redfuzz_checked_mask(Mask given) {
  static_assert(sizeof(Mask) == 8, "in HIP a member mask is a 64-bit integer");
  const unsigned long long mask = warpSize == 32 ? given & 0xFFFFFFFF : given;
  unsigned long long same = 0;
#pragma nounroll
  for (unsigned long long left = __activemask(); left != 0;) {
    const int first = __builtin_ctzll(left);
    const unsigned low = __builtin_amdgcn_readlane(unsigned(mask), first);
    const unsigned high = __builtin_amdgcn_readlane(unsigned(mask >> 32), first);
    const bool matches = mask == ((unsigned long long)high << 32 | low);
    const unsigned long long group = __ballot(matches);
    if (matches) same = group;
    left &= ~group;
  }
  if (same != mask) __builtin_trap();
  return mask;
}

#define REDFUZZ_SYNC_SHUFFLE(name)                                                       \
  template <class Mask, class T>                                                         \
  REDFUZZ_INLINE T name##_sync(Mask mask, REDFUZZ_MAYBE_UNDEFINED T value, unsigned lane, int width = warpSize) { \
    redfuzz_checked_mask(mask);                                                          \
    return name(value, lane, width);                                                     \
  }
REDFUZZ_SYNC_SHUFFLE(__shfl)
REDFUZZ_SYNC_SHUFFLE(__shfl_up)
REDFUZZ_SYNC_SHUFFLE(__shfl_down)
REDFUZZ_SYNC_SHUFFLE(__shfl_xor)

template <class Mask>
REDFUZZ_INLINE unsigned long long __ballot_sync(Mask mask, int predicate) {
  return redfuzz_checked_mask(mask) & __ballot(predicate);
}
template <class Mask>
REDFUZZ_INLINE int __any_sync(Mask mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
template <class Mask>
REDFUZZ_INLINE int __all_sync(Mask mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}

// Each lane folds the values of its mask's lanes, lowest first.
#define REDFUZZ_WAVE_REDUCTION(name, combined)                                   \
  template <class Mask, class T>                                                 \
  REDFUZZ_INLINE T __reduce_##name##_sync(Mask mask, T value) {                  \
    const unsigned long long members = redfuzz_checked_mask(mask);               \
    const int first = __builtin_ctzll(members);                                  \
    T a = redfuzz_from_lane(value, first);                                       \
    _Pragma("nounroll") for (int lane = 1; lane < warpSize; ++lane) {            \
      const T b = redfuzz_from_lane(value, lane);                                \
      if (lane != first && (members >> lane & 1)) a = combined;                  \
    }                                                                            \
    return a;                                                                    \
  }
REDFUZZ_WAVE_REDUCTION(add, a + b)
REDFUZZ_WAVE_REDUCTION(min, b < a ? b : a)
REDFUZZ_WAVE_REDUCTION(max, a < b ? b : a)
REDFUZZ_WAVE_REDUCTION(and, a & b)
REDFUZZ_WAVE_REDUCTION(or, a | b)
REDFUZZ_WAVE_REDUCTION(xor, a ^ b)
