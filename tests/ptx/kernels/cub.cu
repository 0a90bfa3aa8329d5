// CUB's warp and block collectives.
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "common.cuh"

template <int Threads, cub::BlockReduceAlgorithm Algorithm, class In, class T, class Op>
__device__ void reduce_row(const In* in, T* out, int n, Op op) {
  using Block = cub::BlockReduce<T, Threads, Algorithm>;
  __shared__ typename Block::TempStorage scratch;
  T value;
  if (threadIdx.x < n) value = in[blockIdx.x * n + threadIdx.x];
  value = Block(scratch).Reduce(value, op, n);
  if (threadIdx.x == 0) out[blockIdx.x] = value;
}

// check: sum_f64 --block 96 --grid 2 --arg in:f64[2,90] --arg out:f64[2] --arg i32=90 --expect out=sum(in,axis=1)
KERNEL sum_f64(const double* in, double* out, int n) {
  reduce_row<96, cub::BLOCK_REDUCE_WARP_REDUCTIONS>(in, out, n, cuda::std::plus<>());
}
// check: sum_i8 --block 128 --arg in:i8[128] --arg out:i32[1] --arg i32=128 --expect out=sum(in)
KERNEL sum_i8(const signed char* in, int* out, int n) {
  reduce_row<128, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(in, out, n, cuda::std::plus<>());
}
// check: min_u16 --block 70 --arg in:u16[65] --arg out:u16[1] --arg i32=65 --expect out=min(in)
KERNEL min_u16(const unsigned short* in, unsigned short* out, int n) {
  reduce_row<70, cub::BLOCK_REDUCE_RAKING>(in, out, n, cuda::minimum<>());
}
// check: max_f16 --block 64 --arg in:f16[50] --arg out:f16[1] --arg i32=50 --expect out=max(in)
KERNEL max_f16(const __half* in, __half* out, int n) {
  reduce_row<64, cub::BLOCK_REDUCE_WARP_REDUCTIONS>(in, out, n, cuda::maximum<>());
}
// check: xor_u64 --block 160 --arg in:u64[160] --arg out:u64[1] --arg i32=160 --expect out=xor(in)
KERNEL xor_u64(const unsigned long long* in, unsigned long long* out, int n) {
  reduce_row<160, cub::BLOCK_REDUCE_WARP_REDUCTIONS>(in, out, n, cuda::std::bit_xor<>());
}
// check: in_order --block 100 --arg in:u32[77] --arg out:u32[1] --arg i32=77 --expect out=affine(in)
KERNEL in_order(const unsigned* in, unsigned* out, int n) {
  reduce_row<100, cub::BLOCK_REDUCE_RAKING>(in, out, n, Compose());
}

// check: argmax --block 128 --arg in:f32[100] --arg out:i32[1] --arg i32=100 --expect out=argmax(in)
KERNEL argmax(const float* in, int* out, int n) {
  using Pair = cub::KeyValuePair<int, float>;
  using Block = cub::BlockReduce<Pair, 128>;
  __shared__ Block::TempStorage scratch;
  const Pair own(threadIdx.x, threadIdx.x < n ? in[threadIdx.x] : 0);
  const Pair best = Block(scratch).Reduce(own, cub::ArgMax(), n);
  if (threadIdx.x == 0) *out = best.key;
}

// check: welford --block 64 --grid 2 --arg in:f32[2,150] --arg mean:f32[2] --arg var:f32[2] --arg i32=150 --expect mean=mean(in,axis=1) --expect var=var(in,axis=1)
KERNEL welford(const float* in, float* mean, float* var, int n) {
  using Block = cub::BlockReduce<Moments, 64>;
  __shared__ Block::TempStorage scratch;
  Moments own{};
  for (int i = threadIdx.x; i < n; i += 64) own = Welford()(own, {1, in[blockIdx.x * n + i], 0});
  own = Block(scratch).Reduce(own, Welford());
  if (threadIdx.x != 0) return;
  mean[blockIdx.x] = own.mean;
  var[blockIdx.x] = own.squares / own.count;
}

// check: softmax --block 64 --grid 2 --arg in:f32[2,100] --arg out:f32[2,100] --arg i32=100 --expect out=softmax(in,axis=1)
KERNEL softmax(const float* in, float* out, int n) {
  using Block = cub::BlockReduce<float, 64>;
  __shared__ Block::TempStorage scratch;
  __shared__ float top, total;
  in += blockIdx.x * n;
  float value = -INFINITY;
  for (int i = threadIdx.x; i < n; i += 64) value = fmaxf(value, in[i]);
  value = Block(scratch).Reduce(value, cuda::maximum<>());
  if (threadIdx.x == 0) top = value;
  __syncthreads();
  value = 0;
  for (int i = threadIdx.x; i < n; i += 64) value += expf(in[i] - top);
  value = Block(scratch).Sum(value);
  if (threadIdx.x == 0) total = value;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += 64) out[blockIdx.x * n + i] = expf(in[i] - top) / total;
}

template <cub::BlockScanAlgorithm Algorithm, class T, class Op>
__device__ void scan_tile(const T* in, T* out, Op op) {
  using Load = cub::BlockLoad<T, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<T, 64, Algorithm>;
  using Store = cub::BlockStore<T, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Scan::TempStorage scan;
    typename Store::TempStorage store;
  } scratch;
  T items[4];
  Load(scratch.load).Load(in, items);
  __syncthreads();
  Scan(scratch.scan).InclusiveScan(items, items, op);
  __syncthreads();
  Store(scratch.store).Store(out, items);
}

// check: scan_raking --block 64 --arg in:f32[256] --arg out:f32[256] --expect out=cumsum(in)
KERNEL scan_raking(const float* in, float* out) { scan_tile<cub::BLOCK_SCAN_RAKING>(in, out, cuda::std::plus<>()); }
// check: scan_memoize --block 64 --arg in:i64[256] --arg out:i64[256] --expect out=cumsum(in)
KERNEL scan_memoize(const long long* in, long long* out) {
  scan_tile<cub::BLOCK_SCAN_RAKING_MEMOIZE>(in, out, cuda::std::plus<>());
}
// check: scan_max --block 64 --arg in:i32[256] --arg out:i32[256] --expect out=cummax(in)
KERNEL scan_max(const int* in, int* out) { scan_tile<cub::BLOCK_SCAN_WARP_SCANS>(in, out, cuda::maximum<>()); }

// check: scan_exclusive --block 96 --arg in:u64[96] --arg out:u64[96] --expect out=exclusive_cumsum(in)
KERNEL scan_exclusive(const unsigned long long* in, unsigned long long* out) {
  using Scan = cub::BlockScan<unsigned long long, 96, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  Scan(scratch).ExclusiveSum(in[threadIdx.x], out[threadIdx.x]);
}

// check: warps_of_8 --block 64 --arg in:i32[8,8] --arg out:i32[8] --expect out=sum(in,axis=1)
KERNEL warps_of_8(const int* in, int* out) {
  using Warp = cub::WarpReduce<int, 8>;
  __shared__ Warp::TempStorage scratch[8];
  const int total = Warp(scratch[threadIdx.x / 8]).Sum(in[threadIdx.x]);
  if (threadIdx.x % 8 == 0) out[threadIdx.x / 8] = total;
}

// check: warp_of_13 --block 13 --arg in:f32[13] --arg out:f32[13] --expect out=cumsum(in)
KERNEL warp_of_13(const float* in, float* out) {
  using Warp = cub::WarpScan<float, 13>;
  __shared__ Warp::TempStorage scratch;
  Warp(scratch).InclusiveSum(in[threadIdx.x], out[threadIdx.x]);
}

// check: segmented --block 32 --arg in:i32[32] --arg out:i32[3] --expect out=sum(in,segments=[5,16,11])
KERNEL segmented(const int* in, int* out) {
  using Warp = cub::WarpReduce<int>;
  __shared__ Warp::TempStorage scratch;
  const int segment = (threadIdx.x >= 5) + (threadIdx.x >= 21);
  const bool head = threadIdx.x == 0 || threadIdx.x == 5 || threadIdx.x == 21;
  const int total = Warp(scratch).HeadSegmentedSum(in[threadIdx.x], head);
  if (head) out[segment] = total;
}
