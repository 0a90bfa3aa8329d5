// Shuffles, votes and member masks. kernels_test.cpp explains the lines that start with `//=`.
constexpr unsigned kAll = 0xffffffff;
#define KERNEL extern "C" __global__ void

template <class T>
__device__ T warp_sum(T v, unsigned mask = kAll) {
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(mask, v, d);
  return v;
}

//= 32 | in:f32[32] out:f32[32] | out=sum(in) | proved
//= 20 | in:f32[20] out:f32[20] | out=sum(in) | poison | which was never launched
KERNEL butterfly(const float* in, float* out) { out[threadIdx.x] = warp_sum(in[threadIdx.x]); }

//= 64 | in:i64[2,32] out:i64[2,32] | out=sum(in,axis=1) | proved
KERNEL butterfly_of_halves(const long long* in, long long* out) {
  out[threadIdx.x] = warp_sum(in[threadIdx.x]);
}

// Lanes past the end hold poison, which nothing keeps.
//= 20 | in:i32[20] out:i32[1] i32=20 | out=sum(in) | proved
//= 32 | in:i32[7] out:i32[1] i32=7 | out=sum(in) | proved
KERNEL ballot_mask(const int* in, int* out, int n) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(kAll, t < n);
  if (t >= n) return;
  int v = in[t];
  for (int d = 16; d; d /= 2) {
    const int other = __shfl_down_sync(mask, v, d);
    if (t + d < n) v += other;
  }
  if (t == 0) *out = v;
}

//= 32 | in:i32[32] out:i32[32] | out=sum(in) | wrong-value | out[1] lacks in[0] and counts
KERNEL shuffle_down_taken_by_all(const int* in, int* out) {
  int v = in[threadIdx.x];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(kAll, v, d);
  out[threadIdx.x] = v;
}

//= 32 | in:i32[2,16] out:i32[2] i32=8 | out=sum(in,axis=1) | proved
//= 32 | in:i32[2,16] out:i32[2] i32=16 | out=sum(in,axis=1) | wrong-value | takes in in[1,0..15]
KERNEL two_groups(const int* in, int* out, int first_step) {
  int v = in[threadIdx.x];
  for (int d = first_step; d; d /= 2) v += __shfl_xor_sync(kAll, v, d);
  if (threadIdx.x % 16 == 0) out[threadIdx.x / 16] = v;
}

//= 32 | in:i32[16] out:i32[1] | out=sum(in) | mask | lanes 16..31
KERNEL mask_names_waiting_lanes(const int* in, int* out) {
  int v = 0;
  if (threadIdx.x < 16) {
    v = in[threadIdx.x];
    for (int d = 8; d; d /= 2) v += __shfl_down_sync(kAll, v, d);
  }
  __syncthreads();
  if (threadIdx.x == 0) *out = v;
}

//= 32 | in:i32[32] out:i32[1] u32=0xffff | out=sum(in) | mask | leaves out its own lane 16
KERNEL given_mask(const int* in, int* out, unsigned mask) {
  const int v = warp_sum(in[threadIdx.x], mask);
  if (threadIdx.x == 0) *out = v;
}

// After a branch the lanes need not have rejoined, so the mask may name only some of them.
//= 32 | in:i32[32] out:i32[1] pad:i32[32] | out=sum(in) | poison | The cause is the activemask
KERNEL activemask_after_branch(const int* in, int* out, volatile int* pad) {
  for (int i = 0; i < threadIdx.x % 4; ++i) pad[threadIdx.x] = i;
  const int v = warp_sum(in[threadIdx.x], __activemask());
  if (threadIdx.x == 0) *out = v;
}

//= 32 | in:i32[32] out:i32[1] | out=sum(in) | proved
KERNEL activemask_at_entry(const int* in, int* out) {
  const int v = warp_sum(in[threadIdx.x], __activemask());
  if (threadIdx.x == 0) *out = v;
}

//= 32 | in:u32[32] out:u32[1] | out=max(in) | proved
//= 32 | in:i32[32] out:i32[1] | out=max(in) | wrong-value | compares i32 values as u32
KERNEL redux_unsigned(const unsigned* in, unsigned* out) {
  *out = __reduce_max_sync(kAll, in[threadIdx.x]);
}

//= 32 | in:u64[32] out:u64[1] | out=xor(in) | proved
KERNEL redux_by_halves(const unsigned long long* in, unsigned long long* out) {
  const unsigned long long v = in[threadIdx.x];
  const unsigned long long high = __reduce_xor_sync(kAll, unsigned(v >> 32));
  *out = high << 32 | __reduce_xor_sync(kAll, unsigned(v));
}

//= 32 | in:u64[32] out:u64[1] | out=sum(in) | wrong-value
KERNEL halves_lose_the_carry(const unsigned long long* in, unsigned long long* out) {
  const unsigned long long v = in[threadIdx.x];
  const unsigned long long high = __reduce_add_sync(kAll, unsigned(v >> 32));
  *out = high << 32 | __reduce_add_sync(kAll, unsigned(v));
}

//= 32 | in:f32[32] out:i32[1] i32=1 | out=argmax(in) | tested
//= 32 | in:f32[32] out:i32[1] i32=0 | out=argmax(in) | wrong-value | the first position must win
KERNEL argmax_by_ballot(const float* in, int* out, int first) {
  float best = in[threadIdx.x];
  for (int d = 16; d; d /= 2) best = fmaxf(best, __shfl_xor_sync(kAll, best, d));
  const unsigned winners = __ballot_sync(kAll, in[threadIdx.x] == best);
  if (threadIdx.x == 0) *out = first ? __ffs(winners) - 1 : 31 - __clz(winners);
}

// Every lane stores its own, mirrored, copy of the one result.
//= 32 | in:f32[32] out:i32[1] i32=1 | out=argmax(in) | proved
//= 32 | in:f32[32] out:i32[1] i32=0 | out=argmax(in) | race | writes a different value
KERNEL argmax_stored_by_all(const float* in, int* out, int breaks_ties) {
  int at = threadIdx.x;
  float v = in[at];
  for (int d = 16; d; d /= 2) {
    const float other = __shfl_xor_sync(kAll, v, d);
    const int other_at = __shfl_xor_sync(kAll, at, d);
    const bool wins = (other > v) | ((breaks_ties != 0) & (other == v) & (other_at < at));
    v = wins ? other : v;
    at = wins ? other_at : at;
  }
  *out = at;
}

// Mirrored steps that no rewriting matches. They differ only where the two operands tie.
//= 2 | in:i32[2] out:i32[1] i32=0 | out=max(in) | tested
//= 2 | in:i32[2] out:i32[1] i32=1 | out=max(in) | race | writes a different value
KERNEL max_by_arithmetic(const int* in, int* out, int flaw) {
  const int own = in[threadIdx.x];
  const int other = __shfl_xor_sync(3, own, 1);
  int greater;
  asm("set.gt.s32.s32 %0, %1, %2;" : "=r"(greater) : "r"(own), "r"(other));
  *out = (own & greater | other & ~greater) + (own == other) * flaw * threadIdx.x;
}

//= 32 | in:f32[32] out:f32[1] | out=var(in) | tested
KERNEL welford_stored_by_all(const float* in, float* out) {
  float mean = in[threadIdx.x], squares = 0;
  for (int count = 1; count < 32; count *= 2) {
    const float delta = __shfl_xor_sync(kAll, mean, count) - mean;
    squares += __shfl_xor_sync(kAll, squares, count) + delta * delta * count / 2;
    mean += delta / 2;
  }
  *out = squares / 32;
}

//= 3 | in:f32[3] out:f32[1] | out=sum(in) | race | writes a different value
KERNEL sums_in_different_orders(const float* in, float* out) {
  *out = in[threadIdx.x] + in[(threadIdx.x + 1) % 3] + in[(threadIdx.x + 2) % 3];
}

//= 32 | in:i32[32] out:i32[32] i32=0 | out=exclusive_sum(in) | proved
//= 32 | in:i32[32] out:i32[32] i32=1 | out=exclusive_sum(in) | wrong-value
KERNEL scan_less_own(const int* in, int* out, int slack) {
  const int t = threadIdx.x;
  const int own = in[t];
  int v = own;
  for (int d = 1; d < 32; d *= 2) {
    const int before = __shfl_up_sync(kAll, v, d);
    if (t >= d + slack) v += before;
  }
  out[t] = v - own;
}

//= 32 | in:u64[32] out:u64[1] i32=0 | out=affine(in) | proved
//= 32 | in:u64[32] out:u64[1] i32=1 | out=affine(in) | wrong-value | is not commutative
KERNEL compose(const uint2* in, uint2* out, int swapped) {
  uint2 map = in[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) {
    const uint2 later{__shfl_down_sync(kAll, map.x, d), __shfl_down_sync(kAll, map.y, d)};
    map = {swapped ? map.y * later.x + map.x : later.y * map.x + later.x, later.y * map.y};
  }
  if (threadIdx.x == 0) *out = map;
}
