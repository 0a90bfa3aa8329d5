// Sums N integers with N threads. With -D BUG=1 it is right only where N is a power of two.
template <int N>
__global__ void sum(const int* in, int* out) {
  __shared__ int partial[N];
  const int thread = threadIdx.x;
  partial[thread] = in[thread];
  for (int left = N; left > 1;) {
#if BUG
    const int half = left / 2;
#else
    const int half = (left + 1) / 2;
#endif
    __syncthreads();
    if (thread < left / 2) partial[thread] += partial[thread + half];
    left = half;
  }
  if (thread == 0) *out = partial[0];
}
