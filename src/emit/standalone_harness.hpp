// The parts of a standalone program that never change. They are written for CUDA; for HIP the
// prefix of each runtime name is swapped.
#pragma once

#include <string_view>

namespace redfuzz::harness {

constexpr std::string_view kCudaFallBehind =
    R"(// A warp may fall behind at any time. Each copy makes other ones do so, which brings races out.
__device__ inline void fall_behind() {
  const unsigned warp = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
  if (blockIdx.y >> warp % 6 & 1) __nanosleep(1000);
}
#define __syncthreads() (__syncthreads(), fall_behind())

)";

constexpr std::string_view kDeclarations = R"(#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace repro {

enum Format { Signed, Unsigned, F16, BF16, F32, F64 };
struct Buffer {
  const char* name;
  Format format;
  size_t width, offset, bytes;
  const void* input;  // null: it starts as poison
};
struct Expected {
  int buffer;
  size_t index;
  uint64_t low, high;  // bits; if only `high` is NaN, anything goes
};

void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::printf("could not run: %s\n", cudaGetErrorString(error));
  std::exit(3);
}

// What the last run left in shared memory is just what a read that comes too early should get.
__global__ void poison_shared_memory(unsigned word) {
  __shared__ unsigned words[8192];
  volatile unsigned* kept = words;
  for (unsigned i = threadIdx.x; i < 8192; i += blockDim.x) kept[i] = word;
}

// An error that a kernel raised comes back from every later call.
void finish(bool must_trap, cudaError_t earlier = cudaSuccess) {
  const cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaSuccess) return require(earlier);
  std::printf("%s: the kernel stopped with %s\n", must_trap ? "right" : "WRONG",
              cudaGetErrorName(error));
  std::exit(must_trap ? 0 : 1);
}
)";

constexpr std::string_view kCudaLaunch = R"(
cudaError_t launch(const void* kernel, dim3 grid, dim3 block, unsigned cluster, int shared,
                   std::vector<uint64_t> arguments) {
  std::vector<void*> pointers;
  for (uint64_t& argument : arguments) pointers.push_back(&argument);
  if (shared) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
  if (cluster > 8) cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t config = {grid, block, size_t(shared), 0, &attribute, cluster > 1};
  return cudaLaunchKernelExC(&config, kernel, pointers.data());
}
)";

constexpr std::string_view kCudaLoad = R"(
cudaLibrary_t library;
void load() {
  if (library) require(cudaLibraryUnload(library));
  require(cudaLibraryLoadData(&library, kImage, nullptr, nullptr, 0, nullptr, nullptr, 0));
}
const void* loaded(const char* name) {
  cudaKernel_t kernel;
  require(cudaLibraryGetKernel(&kernel, library, name));
  return kernel;
}
)";

constexpr std::string_view kHipLaunch = R"(
hipError_t launch(const void* kernel, dim3 grid, dim3 block, unsigned, int shared,
                  std::vector<uint64_t> arguments) {
  std::vector<void*> pointers;
  for (uint64_t& argument : arguments) pointers.push_back(&argument);
  return hipLaunchKernel(kernel, grid, block, pointers.data(), shared, 0);
}
)";

constexpr std::string_view kHipLoadAndLaunch = R"(
hipModule_t library;
void load() {
  if (library) require(hipModuleUnload(library));
  require(hipModuleLoadData(&library, kImage));
}
hipFunction_t loaded(const char* name) {
  hipFunction_t kernel;
  require(hipModuleGetFunction(&kernel, library, name));
  return kernel;
}
hipError_t launch(hipFunction_t kernel, dim3 grid, dim3 block, unsigned, int shared,
                  std::vector<uint64_t> arguments) {
  std::vector<void*> pointers;
  for (uint64_t& argument : arguments) pointers.push_back(&argument);
  return hipModuleLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, 0,
                               pointers.data(), nullptr);
}
)";

constexpr std::string_view kMain = R"(
// A long double holds every value of every format exactly.
long double value_of(const Buffer& buffer, uint64_t bits) {
  const int unused = 64 - 8 * int(buffer.width);
  if (buffer.format == Signed) return int64_t(bits << unused) >> unused;
  if (buffer.format == Unsigned) return bits;
  const int fraction_bits[] = {10, 7, 23, 52};
  const int point = fraction_bits[buffer.format - F16];
  const int top = (1 << (63 - unused - point)) - 1, exponent = int(bits >> point) & top;
  const uint64_t one = uint64_t(1) << point, fraction = bits & (one - 1);
  const long double size =
      exponent == top ? (fraction ? NAN : INFINITY)
                      : std::ldexp((long double)(exponent ? one + fraction : 2 * fraction),
                                   exponent - top / 2 - point);
  return bits >> (63 - unused) ? -size : size;
}

bool is_right(const unsigned char* after, const unsigned char* before, bool explain) {
  for (const Expected& expected : kExpected) {
    if (expected.buffer < 0) break;
    const Buffer& buffer = kBuffers[expected.buffer];
    uint64_t bits = 0;
    std::memcpy(&bits, after + buffer.offset + expected.index * buffer.width, buffer.width);
    const long double actual = value_of(buffer, bits);
    const long double low = value_of(buffer, expected.low), high = value_of(buffer, expected.high);
    if (low != low ? actual != actual : high != high || (low <= actual && actual <= high)) continue;
    if (!explain) return false;
    std::printf("%s[%zu] is %.20Lg, expected %.20Lg", buffer.name, expected.index, actual, low);
    std::printf(low < high ? " to %.20Lg\n" : "\n", high);
    return false;
  }
  size_t guard = 0;
  for (const Buffer& buffer : kBuffers) {
    if (std::memcmp(after + guard, before + guard, buffer.offset - guard) != 0) {
      if (explain) std::printf("guard bytes were overwritten\n");
      return false;
    }
    guard = buffer.offset + buffer.bytes;
  }
  return true;
}

int run() {
  unsigned char* device;
  require(cudaMalloc(&device, kCopies * kBytes));
  std::vector<unsigned char> before(kCopies * kBytes), after(before.size());
  int wrong = 0, repeat = 0;
  for (; repeat < kRepeats && wrong < 1000; ++repeat) {
    std::memset(before.data(), "\xff\x7b\xfa"[repeat % 3], before.size());
    for (size_t at = 0; at < before.size(); at += kBytes) {
      for (const Buffer& buffer : kBuffers) {
        if (buffer.input) std::memcpy(&before[at + buffer.offset], buffer.input, buffer.bytes);
      }
    }
    require(cudaMemcpy(device, before.data(), before.size(), cudaMemcpyHostToDevice));
    poison_shared_memory<<<2048, 256>>>(before[0] * 0x01010101u);
    require(cudaGetLastError());
    launch_all(uint64_t(device), repeat);
    if (kMustTrap) {
      std::printf("WRONG: this input must trip the kernel's assertion, and did not\n");
      return 1;
    }
    require(cudaMemcpy(after.data(), device, after.size(), cudaMemcpyDeviceToHost));
    for (size_t at = 0; at < after.size(); at += kBytes) {
      wrong += !is_right(&after[at], &before[at], wrong == 0);
    }
  }
  std::printf("%s: %d of %d runs failed\n", wrong ? "WRONG" : "right", wrong, repeat * kCopies);
  return wrong ? 1 : 0;
}

}  // namespace repro

int main() { return repro::run(); }
)";

}  // namespace redfuzz::harness
