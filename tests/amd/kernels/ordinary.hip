// Reductions as people write them in HIP. A template's false instance has a fault.
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

template <class T>
__device__ T wave_sum(T v, int width = warpSize) {
  for (int distance = width / 2; distance > 0; distance /= 2) v += __shfl_down(v, distance);
  return v;
}

template <class T>
__device__ T block_sum(T v) {
  __shared__ T partial[32];
  const int lane = threadIdx.x % warpSize, wave = threadIdx.x / warpSize;
  v = wave_sum(v);
  if (lane == 0) partial[wave] = v;
  __syncthreads();
  return wave_sum(lane < blockDim.x / warpSize ? partial[lane] : T(0));
}

__global__ void grid_stride(const float4* in, float* out, int vectors) {
  float v = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors; i += gridDim.x * blockDim.x) {
    const float4 four = in[i];
    v += four.x + four.y + four.z + four.w;
  }
  v = block_sum(v);
  if (threadIdx.x == 0) atomicAdd(out, v);
}

__global__ void doubles(const double* in, double* out) {
  const double v = block_sum(in[threadIdx.x]);
  if (threadIdx.x == 0) *out = v;
}

__global__ void pairs(const half2* in, float* out) {
  const float2 two = __half22float2(in[threadIdx.x]);
  const float v = block_sum(two.x + two.y);
  if (threadIdx.x == 0) *out = v;
}

__global__ void small_max(const __hip_bfloat16* in, __hip_bfloat16* out) {
  auto v = in[threadIdx.x];
  for (int mask = 1; mask < 16; mask *= 2) v = __hmax(v, __shfl_xor(v, mask, 16));
  out[threadIdx.x] = v;
}

__global__ void dynamic_tree(const long long* in, long long* out) {
  extern __shared__ long long slots[];
  const unsigned own = threadIdx.x;
  slots[own] = in[own];
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    if (own % (2 * stride) == 0 && own + stride < blockDim.x) {
      slots[own] = min(slots[own], slots[own + stride]);
    }
  }
  if (own == 0) *out = slots[0];
}

__global__ void scan(const int* in, int* out) {
  int v = in[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) {
    const int before = __shfl_up_sync(__activemask(), v, distance, 32);
    if (threadIdx.x % 32 >= distance) v += before;
  }
  out[threadIdx.x] = v;
}

__global__ void log_sum_exp(const double* in, double* out) {
  double most = in[threadIdx.x];
  for (int mask = 1; mask < 32; mask *= 2) most = fmax(most, __shfl_xor(most, mask));
  const double shift = isinf(most) ? 0 : most;
  const double total = wave_sum(exp(in[threadIdx.x] - shift), 32);
  if (threadIdx.x == 0) *out = shift + log(total);
}

__global__ void tiles(const int* in, int* out) {
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  int v = in[threadIdx.x];
  for (int distance = tile.size() / 2; distance > 0; distance /= 2) v += tile.shfl_down(v, distance);
  if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = v;
}

__global__ void __launch_bounds__(32) one_call(const int* in, int* out) {
  out[threadIdx.x] = __reduce_add_sync(__activemask(), in[threadIdx.x]);
}

// Lanes leave the loop in different rounds, and must all be back for the shuffles.
__global__ void uneven_loop(const int* in, int* out, int count) {
  int v = 0;
#pragma nounroll
  for (int i = 0; i < count; ++i) {
    if (i % 32 != threadIdx.x) continue;
    v += in[i];
    if (i + 32 >= count) break;
  }
  v = wave_sum(v, 32);
  if (threadIdx.x == 0) *out = v;
}

template <bool Right>
__global__ void wave_size(const int* in, int* out) {
  const int v = wave_sum(in[threadIdx.x], Right ? warpSize : 32);
  if (threadIdx.x % warpSize == 0) atomicAdd(out, v);
}

template <class Slot, bool Barriers>
__global__ void tail(const int* in, int* out) {
  __shared__ int storage[32];
  Slot* slots = storage;
  slots[threadIdx.x] = in[threadIdx.x];
  for (int stride = 16; stride > 0; stride /= 2) {
    if (Barriers) __syncwarp();
    if (threadIdx.x < stride) slots[threadIdx.x] += slots[threadIdx.x + stride];  // racing line
  }
  if (threadIdx.x == 0) *out = slots[0];
}

template <bool Right>
__global__ void last_block(const int* in, int* out, int* partial, unsigned* tickets) {
  int v = wave_sum(in[blockIdx.x * 32 + threadIdx.x], 32);
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = v;
  if (Right) __threadfence();
  if (atomicInc(tickets, gridDim.x) != gridDim.x - 1) return;
  if (Right) __threadfence();
  v = 0;
  for (int block = 0; block < gridDim.x; ++block) v += partial[block];
  *out = v;
}

template <bool Right>
__global__ void member_mask(const int* in, int* out) {
  int v = in[threadIdx.x];
  for (int mask = 1; mask < 16; mask *= 2) v += __shfl_xor_sync(Right ? 0xFFFFull : ~0ull, v, mask);
  out[threadIdx.x] = v;
}

int main() {
  int* data;
  hipMalloc(&data, 1024);
  wave_size<true><<<1, 64>>>(data, data);
  wave_size<false><<<1, 64>>>(data, data);
  tail<int, true><<<1, 32>>>(data, data);
  tail<int, false><<<1, 32>>>(data, data);
  tail<volatile int, false><<<1, 32>>>(data, data);
  hipLaunchKernelGGL(last_block<true>, dim3(4), dim3(32), 0, 0, data, data, data, nullptr);
  hipLaunchKernelGGL(last_block<false>, dim3(4), dim3(32), 0, 0, data, data, data, nullptr);
  member_mask<true><<<1, 16>>>(data, data);
  member_mask<false><<<1, 16>>>(data, data);
  return hipDeviceSynchronize() != hipSuccess;
}
