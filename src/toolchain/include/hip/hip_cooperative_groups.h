// The groups within one block.
#pragma once

#include "hip_runtime.h"

namespace cooperative_groups {

struct thread_block {
  static REDFUZZ_INLINE dim3 group_index() { return blockIdx; }
  static REDFUZZ_INLINE dim3 thread_index() { return threadIdx; }
  static REDFUZZ_INLINE dim3 group_dim() { return blockDim; }
  static REDFUZZ_INLINE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static REDFUZZ_INLINE unsigned num_threads() { return size(); }
  static REDFUZZ_INLINE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static REDFUZZ_INLINE void sync() { __syncthreads(); }
};
REDFUZZ_INLINE thread_block this_thread_block() { return {}; }

#define REDFUZZ_TILE_SHUFFLE(name)                                                 \
  template <class T>                                                               \
  static REDFUZZ_INLINE T name(REDFUZZ_MAYBE_UNDEFINED T value, unsigned lane) {   \
    return __##name(value, lane, Size);                                            \
  }

template <unsigned Size>
struct redfuzz_tile {
  static_assert(Size <= warpSize && (Size & (Size - 1)) == 0,
                "a tile is a power of two lanes of one wave");
  unsigned parent_size;

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  static REDFUZZ_INLINE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  REDFUZZ_INLINE unsigned meta_group_rank() const {
    return thread_block::thread_rank() % parent_size / Size;
  }
  REDFUZZ_INLINE unsigned meta_group_size() const { return (parent_size + Size - 1) / Size; }
  static REDFUZZ_INLINE void sync() { __syncwarp(); }
  REDFUZZ_TILE_SHUFFLE(shfl)
  REDFUZZ_TILE_SHUFFLE(shfl_up)
  REDFUZZ_TILE_SHUFFLE(shfl_down)
  REDFUZZ_TILE_SHUFFLE(shfl_xor)
  static REDFUZZ_INLINE unsigned long long ballot(int predicate) {
    return __ballot(predicate) >> (__lane_id() & -Size) & ~0ull >> (64 - Size);
  }
  static REDFUZZ_INLINE int any(int predicate) { return ballot(predicate) != 0; }
  static REDFUZZ_INLINE int all(int predicate) { return ballot(!predicate) == 0; }
};
template <unsigned Size, class Parent = void>
using thread_block_tile = redfuzz_tile<Size>;

template <unsigned Size, class Parent>
REDFUZZ_INLINE redfuzz_tile<Size> tiled_partition(const Parent& parent) {
  return {parent.size()};
}

template <class Group>
REDFUZZ_INLINE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
