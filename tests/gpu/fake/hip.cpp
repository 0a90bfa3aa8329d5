// libamdhip64 for a fake gfx942 device. The real header checks every signature here.
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#include "device.hpp"

namespace fake = redfuzz::fake;

namespace {

hipError_t status(int code) { return static_cast<hipError_t>(code); }

struct KernelArguments {
  const char* in;
  char* out;
  fake::Behaviour behaviour;
  std::size_t stride;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
const char* hipGetErrorName(hipError_t code) { return fake::error_name(code); }
hipError_t hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }
hipError_t hipGetDeviceCount(int* count) { return *count = fake::device_count(), hipSuccess; }
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  std::snprintf(properties->name, sizeof properties->name, "Fake GPU %d", device);
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "gfx942:xnack-");
  return hipSuccess;
}
hipError_t hipSetDevice(int device) { return fake::record("context", device), hipSuccess; }
hipError_t hipDeviceSynchronize() { return status(fake::wait()); }

hipError_t hipMalloc(void** address, size_t size) { return *address = malloc(size), hipSuccess; }
hipError_t hipFree(void* address) { return free(address), hipSuccess; }
hipError_t hipHostRegister(void* /*start*/, size_t /*size*/, unsigned /*flags*/) {
  return hipErrorInvalidValue;
}
#if HIP_VERSION_MAJOR < 7
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void* from, size_t size) {
#else
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void* from, size_t size) {
#endif
  return status(fake::copy(to, from, size));
}
hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t size) {
  return status(fake::copy(to, from, size));
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  *module = reinterpret_cast<hipModule_t>(&fake::lasting_error);
  return std::memcmp(image, "\177ELF", 4) == 0 ? hipSuccess : hipErrorInvalidImage;
}
hipError_t hipModuleUnload(hipModule_t /*module*/) { return hipSuccess; }
hipError_t hipModuleGetFunction(hipFunction_t* /*kernel*/, hipModule_t /*module*/,
                                const char* name) {
  return std::strcmp(name, "sum") == 0 ? hipSuccess : hipErrorNotFound;
}
hipError_t hipModuleLaunchKernel(hipFunction_t /*kernel*/, unsigned /*x*/, unsigned rows,
                                 unsigned /*z*/, unsigned /*x*/, unsigned /*y*/, unsigned /*z*/,
                                 unsigned /*shared*/, hipStream_t /*stream*/, void** /*values*/,
                                 void** extra) {
  KernelArguments given{};
  if (*static_cast<size_t*>(extra[3]) != sizeof given) return hipErrorInvalidValue;
  std::memcpy(&given, extra[1], sizeof given);
  return status(fake::launch(given.in, given.out, given.behaviour, given.stride, rows));
}
// NOLINTEND(readability-identifier-naming)
