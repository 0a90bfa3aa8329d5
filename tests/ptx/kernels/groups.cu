// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "common.cuh"

namespace cg = cooperative_groups;

template <int Size, class T, class Op>
__device__ void reduce_tiles(const T* in, T* out, Op op) {
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const T total = cg::reduce(tile, in[threadIdx.x], op);
  if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = total;
}

// check: tiles_of_4 --block 64 --arg in:f64[16,4] --arg out:f64[16] --expect out=max(in,axis=1)
KERNEL tiles_of_4(const double* in, double* out) { reduce_tiles<4>(in, out, cg::greater<double>()); }
// check: tiles_of_16 --block 64 --arg in:u32[4,16] --arg out:u32[4] --expect out=and(in,axis=1)
KERNEL tiles_of_16(const unsigned* in, unsigned* out) { reduce_tiles<16>(in, out, cg::bit_and<unsigned>()); }
// check: tiles_of_64 --block 128 --arg in:i32[2,64] --arg out:i32[2] --expect out=sum(in,axis=1)
KERNEL tiles_of_64(const int* in, int* out) { reduce_tiles<64>(in, out, cg::plus<int>()); }
// check: tile_of_256 --block 256 --arg in:f32[256] --arg out:f32[1] --expect out=sum(in)
KERNEL tile_of_256(const float* in, float* out) { reduce_tiles<256>(in, out, cg::plus<float>()); }

// check: tile_scan --block 64 --arg in:f32[2,32] --arg out:f32[2,32] --expect out=cumsum(in,axis=1)
KERNEL tile_scan(const float* in, float* out) {
  out[threadIdx.x] = cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), in[threadIdx.x]);
}
// check: wide_scan --block 128 --arg in:i32[128] --arg out:i32[128] --expect out=exclusive_cumsum(in)
KERNEL wide_scan(const int* in, int* out) {
  out[threadIdx.x] = cg::exclusive_scan(cg::tiled_partition<128>(cg::this_thread_block()), in[threadIdx.x]);
}

// check: tile_welford --block 32 --arg in:f32[32] --arg out:f32[1] --expect out=var(in)
KERNEL tile_welford(const float* in, float* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const Moments all = cg::reduce(warp, Moments{1, in[threadIdx.x], 0}, Welford());
  if (warp.thread_rank() == 0) *out = all.squares / all.count;
}

// check: coalesced --block 64 --arg in:f32[45] --arg out:f32[1]=0 --arg i32=45 --expect out=sum(in)
KERNEL coalesced(const float* in, float* out, int n) {
  if (threadIdx.x >= n) return;
  const auto active = cg::coalesced_threads();
  const float total = cg::reduce(active, in[threadIdx.x], cg::plus<float>());
  if (active.thread_rank() == 0) atomicAdd(out, total);
}

// check: labeled --block 32 --arg in:i64[8,4] --arg out:i64[4] --expect out=sum(in,axis=0)
KERNEL labeled(const long long* in, long long* out) {
  const auto column = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), threadIdx.x % 4);
  const long long total = cg::reduce(column, in[threadIdx.x], cg::plus<long long>());
  if (column.thread_rank() == 0) out[threadIdx.x % 4] = total;
}

// check: update_async --block 64 --grid 3 --arg in:i32[192] --arg out:i32[1]=0 --expect out=sum(in)
KERNEL update_async(const int* in, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> total(*out);
  cg::reduce_update_async(cg::tiled_partition<32>(cg::this_thread_block()), total, in[blockIdx.x * 64 + threadIdx.x],
                          cg::plus<int>());
}

// check: staged --block 64 --arg in:f32[256] --arg out:f32[1] --expect out=sum(in)
KERNEL staged(const float* in, float* out) {
  __shared__ alignas(16) float tile[256];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, cuda::aligned_size_t<16>(sizeof tile));
  cg::wait(block);
  float value = 0;
  for (int i = threadIdx.x; i < 256; i += 64) value += tile[i];
  value = across_block(value, Add());
  if (threadIdx.x == 0) *out = value;
}

// check: whole_grid --block 64 --grid 4 --arg in:f32[256] --arg partial:f32[4] --arg out:f32[1] --expect out=sum(in)
KERNEL whole_grid(const float* in, float* partial, float* out) {
  const auto grid = cg::this_grid();
  const float value = across_block(in[grid.thread_rank()], Add());
  if (threadIdx.x == 0) partial[blockIdx.x] = value;
  grid.sync();
  if (grid.thread_rank() != 0) return;
  float total = 0;
  for (int block = 0; block < gridDim.x; ++block) total += partial[block];
  *out = total;
}

// check: cluster --block 64 --grid 8 --arg in:i32[2,256] --arg out:i32[2] --expect out=max(in,axis=1)
KERNEL __cluster_dims__(4, 1, 1) cluster(const int* in, int* out) {
  __shared__ int own;
  auto blocks = cg::this_cluster();
  int value = across_block(in[blockIdx.x * 64 + threadIdx.x], Larger());
  if (threadIdx.x == 0) own = value;
  blocks.sync();
  if (blocks.thread_rank() == 0) {
    for (int rank = 1; rank < blocks.num_blocks(); ++rank) value = max(value, *blocks.map_shared_rank(&own, rank));
    out[__clusterIdx().x] = value;
  }
  blocks.sync();
}

template <class Size>
__device__ void sum_after_barrier(const int* in, int* out, Size bytes) {
  __shared__ alignas(16) int tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  int value = 0;
  for (int round = 0; round < 3; ++round) {
    cuda::memcpy_async(block, tile, in + 128 * round, bytes, barrier);
    barrier.arrive_and_wait();
    value += tile[127 - threadIdx.x] + tile[threadIdx.x];
    barrier.arrive_and_wait();
  }
  value = across_block(value, Add());
  if (threadIdx.x == 0) *out = value;
}

// check: barrier_words --block 64 --arg in:i32[384] --arg out:i32[1] --expect out=sum(in)
KERNEL barrier_words(const int* in, int* out) { sum_after_barrier(in, out, cuda::aligned_size_t<4>(512)); }
// check: barrier_bulk --block 64 --arg in:i32[384] --arg out:i32[1] --expect out=sum(in)
KERNEL barrier_bulk(const int* in, int* out) { sum_after_barrier(in, out, cuda::aligned_size_t<16>(512)); }
