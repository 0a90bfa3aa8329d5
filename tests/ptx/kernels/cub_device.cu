// The kernels that CUB's device-wide calls launch. The host code is here only to make them exist.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

// An empty functor is a parameter of one byte.
// check: DeviceSegmentedReduceKernel --block 256 --grid 3 --arg in:i32[5000] --arg out:i32[3] --arg begin:i32[3]=0,7,4500 --arg end:i32[3]=7,4500,5000 --arg u8=0 --arg i32=-2147483648 --expect out=max(in,segments=[7,4493,500])
// A tile's state is 8 bytes, after 32 of padding; 99 marks one that is not yet published.
// check: DeviceScanKernel --block 128 --grid 3 --arg in:i32[7000] --arg out:i32[7000] --arg tiles:u64[35]=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,99,99,99 --arg i32=0 --arg u8=0 --arg u8=0 --arg u32=7000 --expect out=cumsum(in)
int main() {
  std::size_t bytes = 0;
  const int* offsets = nullptr;
  cub::DeviceReduce::Sum(nullptr, bytes, static_cast<float*>(nullptr), static_cast<float*>(nullptr), 1);
  cub::DeviceSegmentedReduce::Max(nullptr, bytes, offsets, static_cast<int*>(nullptr), 1, offsets, offsets);
  cub::DeviceScan::InclusiveSum(nullptr, bytes, offsets, static_cast<int*>(nullptr), 1);
}
