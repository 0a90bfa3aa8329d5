#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>

#define KERNEL extern "C" __global__ void

constexpr unsigned kAll = 0xffffffff;

struct Add {
  template <class T>
  __device__ T operator()(T a, T b) const { return a + b; }
};
struct Larger {
  template <class T>
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
struct Smaller {
  template <class T>
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};

struct Moments {
  float count, mean, squares;
};
struct Welford {
  __device__ Moments operator()(Moments a, Moments b) const {
    const float count = a.count + b.count;
    const float share = count > 0 ? b.count / count : 0;
    const float delta = b.mean - a.mean;
    return {count, a.mean + delta * share, a.squares + b.squares + delta * delta * a.count * share};
  }
};

// x -> high half * x + low half, the left operand first.
struct Compose {
  __device__ unsigned operator()(unsigned a, unsigned b) const {
    return (a >> 16) * (b >> 16) << 16 | ((b >> 16) * a + b) & 0xffff;
  }
};

template <class T, class Op>
__device__ T across_warp(T value, Op op) {
  for (int distance = 16; distance > 0; distance /= 2) value = op(value, __shfl_xor_sync(kAll, value, distance));
  return value;
}

// For a block of whole warps. Every thread gets the result, and it may be called again at once.
template <class T, class Op>
__device__ T across_block(T value, Op op) {
  __shared__ T partial[32];
  value = across_warp(value, op);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  value = partial[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp) value = op(value, partial[warp]);
  __syncthreads();
  return value;
}
