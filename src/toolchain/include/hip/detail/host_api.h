// Declarations only: host code is parsed and never compiled.
#pragma once

enum hipError_t { hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory, hipErrorNoDevice };
enum hipDeviceAttribute_t {
  hipDeviceAttributeWarpSize,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
};
enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};
typedef struct ihipStream_t* hipStream_t;
typedef struct ihipEvent_t* hipEvent_t;
struct hipDeviceProp_t {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  int warpSize, multiProcessorCount, maxThreadsPerBlock, major, minor;
};

const char* hipGetErrorString(hipError_t);
const char* hipGetErrorName(hipError_t);
#define REDFUZZ_HOST_CALL(name) \
  template <class... Arguments> \
  hipError_t hip##name(Arguments...);
REDFUZZ_HOST_CALL(DeviceGetAttribute)
REDFUZZ_HOST_CALL(DeviceReset)
REDFUZZ_HOST_CALL(DeviceSynchronize)
REDFUZZ_HOST_CALL(EventCreate)
REDFUZZ_HOST_CALL(EventDestroy)
REDFUZZ_HOST_CALL(EventElapsedTime)
REDFUZZ_HOST_CALL(EventRecord)
REDFUZZ_HOST_CALL(EventSynchronize)
REDFUZZ_HOST_CALL(Free)
REDFUZZ_HOST_CALL(GetDevice)
REDFUZZ_HOST_CALL(GetDeviceCount)
REDFUZZ_HOST_CALL(GetDeviceProperties)
REDFUZZ_HOST_CALL(GetLastError)
REDFUZZ_HOST_CALL(HostFree)
REDFUZZ_HOST_CALL(HostMalloc)
REDFUZZ_HOST_CALL(Malloc)
REDFUZZ_HOST_CALL(MallocManaged)
REDFUZZ_HOST_CALL(Memcpy)
REDFUZZ_HOST_CALL(MemcpyAsync)
REDFUZZ_HOST_CALL(MemcpyFromSymbol)
REDFUZZ_HOST_CALL(MemcpyToSymbol)
REDFUZZ_HOST_CALL(Memset)
REDFUZZ_HOST_CALL(MemsetAsync)
REDFUZZ_HOST_CALL(PeekAtLastError)
REDFUZZ_HOST_CALL(SetDevice)
REDFUZZ_HOST_CALL(StreamCreate)
REDFUZZ_HOST_CALL(StreamDestroy)
REDFUZZ_HOST_CALL(StreamSynchronize)

// clang turns <<<>>> into a call of one of these.
extern "C" hipError_t hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = 0);
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
#define HIP_SYMBOL(name) &name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  (kernel)<<<grid, block, shared, stream>>>(__VA_ARGS__)
