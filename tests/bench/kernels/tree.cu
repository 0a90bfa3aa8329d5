// Sums rows of 256. With -DWITH_MAIN it launches itself once, for compute-sanitizer.
extern "C" __global__ void tree(const float* in, float* out) {
  __shared__ float partial[256];
  const int t = threadIdx.x;
  partial[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

#ifdef WITH_MAIN
int main() {
  float* memory;
  cudaMalloc(&memory, 4 * 257 * sizeof(float));
  cudaMemset(memory, 0, 4 * 257 * sizeof(float));
  tree<<<4, 256>>>(memory, memory + 4 * 256);
  return cudaDeviceSynchronize() != cudaSuccess;
}
#endif
