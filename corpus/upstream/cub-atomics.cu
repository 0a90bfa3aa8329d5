// nvcc -arch=sm_90 cub-atomics.cu && ./a.out
#include <cstdio>
#include <cub/block/block_reduce.cuh>

template <cub::BlockReduceAlgorithm algorithm>
__global__ void reduce() {
  using Reduce = cub::BlockReduce<float, 64, algorithm>;
  __shared__ typename Reduce::TempStorage for_max, for_sum;
  const float largest = Reduce(for_max).Reduce(float(threadIdx.x), cuda::maximum<>());
  const float count = Reduce(for_sum).Sum(1.0f, 20);
  if (threadIdx.x == 0) printf("max of 0..63: %g, sum of 20 ones: %g\n", largest, count);
}

int main() {
  reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS><<<1, 64>>>();  // 63 and 20
  reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC><<<1, 64>>>();
  return cudaDeviceSynchronize();
}
