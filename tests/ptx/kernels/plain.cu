// CUDA as people write it, with no library.
#include <cuda_pipeline.h>

#include <cassert>
#include <cfloat>
#include <cstdio>

#include "common.cuh"

// check: half_pairs --block 32 --arg in:f16[64] --arg out:f16[1] --expect out=max(in)
KERNEL half_pairs(const __half2* in, __half* out) {
  const __half2 pair = across_warp(in[threadIdx.x], [](__half2 a, __half2 b) { return __hmax2(a, b); });
  if (threadIdx.x == 0) *out = __hmax(pair.x, pair.y);
}

// check: bfloat_vectors --block 64 --arg in:bf16[512] --arg out:f32[1] --expect out=sum(in)
KERNEL bfloat_vectors(const uint4* in, float* out) {
  const uint4 words = __ldg(in + threadIdx.x);
  float value = 0;
  for (int i = 0; i < 4; ++i) {
    const float2 pair = __bfloat1622float2(reinterpret_cast<const __nv_bfloat162*>(&words)[i]);
    value += pair.x + pair.y;
  }
  value = across_block(value, Add());
  if (threadIdx.x == 0) *out = value;
}

// check: byte_dots --block 32 --arg in:i8[128] --arg out:i32[1] --expect out=sum(in)
KERNEL byte_dots(const int* in, int* out) {
  const int total = __reduce_add_sync(kAll, __dp4a(in[threadIdx.x], 0x01010101, 0));
  if (threadIdx.x == 0) *out = total;
}

// check: ballot_argmin --block 32 --arg in:i32[32] --arg out:i32[1] --expect out=argmin(in)
KERNEL ballot_argmin(const int* in, int* out) {
  const int own = in[threadIdx.x];
  const int first = __ffs(__ballot_sync(kAll, own == __reduce_min_sync(kAll, own))) - 1;
  if (threadIdx.x == 0) *out = first;
}

// check: tree_argmax --block 64 --shared 512 --arg in:f32[200] --arg out:i32[1] --arg i32=200 --expect out=argmax(in)
KERNEL tree_argmax(const float* in, int* out, int n) {
  extern __shared__ float values[];
  int* places = reinterpret_cast<int*>(values + blockDim.x);
  const int own = threadIdx.x;
  int best = own;
  for (int i = own; i < n; i += blockDim.x) best = in[i] > in[best] ? i : best;
  values[own] = in[best];
  places[own] = best;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    const int other = own + half;
    if (own < half && (values[other] > values[own] || (values[other] == values[own] && places[other] < places[own]))) {
      values[own] = values[other];
      places[own] = places[other];
    }
  }
  if (own == 0) *out = places[0];
}

// check: online_softmax --block 32 --grid 2 --arg in:f16[2,70] --arg out:f16[2,70] --arg i32=70 --expect out=softmax(in,axis=1)
KERNEL online_softmax(const __half* in, __half* out, int n) {
  in += blockIdx.x * n;
  float top = -FLT_MAX, total = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    const float x = in[i], higher = fmaxf(top, x);
    total = total * __expf(top - higher) + __expf(x - higher);
    top = higher;
  }
  const float highest = across_warp(top, Larger());
  total = across_warp(total * __expf(top - highest), Add());
  for (int i = threadIdx.x; i < n; i += 32) out[blockIdx.x * n + i] = __fdividef(__expf(float(in[i]) - highest), total);
}

// check: logsumexp_f64 --block 64 --arg in:f64[64] --arg out:f64[1] --expect out=logsumexp(in)
KERNEL logsumexp_f64(const double* in, double* out) {
  const double top = across_block(in[threadIdx.x], Larger());
  const double total = across_block(exp(in[threadIdx.x] - top), Add());
  if (threadIdx.x == 0) *out = top + log(total);
}

// check: layer_norm --block 64 --grid 2 --arg in:f32[2,64] --arg out:f32[2,64] --arg mean:f32[2] --arg var:f32[2] --expect mean=mean(in,axis=1) --expect var=var(in,axis=1)
KERNEL layer_norm(const float* in, float* out, float* mean, float* var) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  const float centre = across_block(in[at], Add()) / blockDim.x;
  const float spread = across_block(powf(in[at] - centre, 2), Add()) / blockDim.x;
  const float x = (in[at] - centre) * rsqrtf(spread + 1e-5f);
  out[at] = x * erff(x) + tanhf(x) + sinf(x);
  if (threadIdx.x != 0) return;
  mean[blockIdx.x] = centre;
  var[blockIdx.x] = spread;
}

__device__ unsigned tickets = 0;

// check: last_block --block 64 --grid 5 --arg in:f32[1000] --arg partial:f32[5] --arg out:f32[1] --arg i64=1000 --expect out=sum(in)
KERNEL last_block(const float* in, volatile float* partial, float* out, size_t n) {
  __shared__ bool last;
  float value = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) value += in[i];
  value = across_block(value, Add());
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = value;
    __threadfence();
    last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  value = across_block(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0.0f, Add());
  if (threadIdx.x == 0) *out = value;
}

// check: swapped_max --block 32 --grid 4 --arg in:f32[128] --arg out:f32[1]=-inf --expect out=max(in)
KERNEL swapped_max(const float* in, int* out) {
  const float value = across_warp(in[blockIdx.x * 32 + threadIdx.x], Larger());
  if (threadIdx.x != 0) return;
  for (int seen = atomicOr(out, 0), before = ~seen; seen != before;) {
    before = seen;
    seen = atomicCAS(out, before, __float_as_int(fmaxf(value, __int_as_float(before))));
  }
}

// check: half_atomics --block 32 --arg in:f16[32,2] --arg out:f16[2]=0 --expect out=sum(in,axis=0)
KERNEL half_atomics(const __half2* in, __half2* out) { atomicAdd(out, in[threadIdx.x]); }

// check: vector_atomics --block 16 --grid 2 --arg in:f32[32,4] --arg out:f32[4]=0 --expect out=sum(in,axis=0)
KERNEL vector_atomics(const float4* in, float4* out) { atomicAdd(out, in[blockIdx.x * 16 + threadIdx.x]); }

// check: named_barriers --block 128 --arg in:i32[2,64] --arg out:i32[2] --expect out=sum(in,axis=1)
KERNEL named_barriers(const int* in, int* out) {
  __shared__ int handed[2];
  const int row = threadIdx.x / 64;
  const int value = across_warp(in[threadIdx.x], Add());
  if (threadIdx.x % 64 >= 32) {
    if (threadIdx.x % 32 == 0) handed[row] = value;
    asm volatile("bar.arrive %0, 64;" ::"r"(row + 1) : "memory");
  } else {
    asm volatile("bar.sync %0, 64;" ::"r"(row + 1) : "memory");
    if (threadIdx.x % 32 == 0) out[row] = value + handed[row];
  }
}

// check: counted_bits --block 96 --arg in:u8[96] --arg out:u32[1] --expect out=sum(in)
KERNEL counted_bits(const unsigned char* in, unsigned* out) {
  unsigned total = 0;
  for (int bit = 0; bit < 8; ++bit) total += __syncthreads_count(in[threadIdx.x] >> bit & 1) << bit;
  if (threadIdx.x == 0) *out = total;
}

// check: pipelined --block 32 --arg in:f32[640] --arg out:f32[1] --arg i32=5 --expect out=sum(in)
KERNEL pipelined(const float4* in, float* out, int tiles) {
  __shared__ float4 stage[2][32];
  float value = 0;
  for (int tile = 0; tile <= tiles; ++tile) {
    if (tile < tiles) __pipeline_memcpy_async(&stage[tile % 2][threadIdx.x], in + 32 * tile + threadIdx.x, 16);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (tile > 0) {
      const float4 four = stage[(tile - 1) % 2][31 - threadIdx.x];
      value += four.x + four.y + four.z + four.w;
    }
    __syncthreads();
  }
  value = across_warp(value, Add());
  if (threadIdx.x == 0) *out = value;
}

struct Span {
  const short* first;
  char step;
  int count;
};
__device__ __noinline__ Span skipped(Span span, int by) { return {span.first + by, span.step, span.count - by}; }
__device__ __noinline__ long long total_of(Span span) {
  assert(span.step > 0);
  long long total = 0;
  for (int i = 0; i < span.count; i += span.step) total += span.first[i];
  return total;
}
__device__ __noinline__ long long plus(long long a, long long b) { return a + b; }
__device__ __noinline__ long long times(long long a, long long b) { return a * b; }
__device__ long long (*combiners[])(long long, long long) = {times, plus};
__constant__ int distances[] = {16, 8, 4, 2, 1};

// check: calls --block 32 --arg in:i16[100] --arg out:i64[1] --arg i32=100 --arg i32=1 --expect out=sum(in)
KERNEL calls(const short* in, long long* out, int n, int combiner) {
  if (n < 32) printf("%d is too short\n", n);
  long long value = total_of(skipped({in, 32, n}, threadIdx.x));
  for (const int distance : distances) value = combiners[combiner](value, __shfl_down_sync(kAll, value, distance));
  if (threadIdx.x == 0) *out = value;
}
