// Sums each row of a matrix, one thread an element. Launch it with a block of 26 by 16.
// With -D BUG=1 the last steps wait only for their warp, although a row can straddle two.
constexpr int kColumns = 26, kRows = 16;

__global__ void sum_rows(const float* in, float* out) {
  __shared__ float partial[kRows][kColumns];
  const int column = threadIdx.x, row = threadIdx.y;
  partial[row][column] = in[row * kColumns + column];
  __syncthreads();
  for (int step = 16; step > 0; step /= 2) {
    if (column < step && column + step < kColumns) {
      partial[row][column] += partial[row][column + step];
    }
#if BUG
    __syncwarp();
#else
    __syncthreads();
#endif
  }
  if (column == 0) out[row] = partial[row][0];
}
