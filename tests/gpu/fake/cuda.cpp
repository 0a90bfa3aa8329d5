// libcuda for a fake sm_86 device, whose machine code is PTX text.
#include <string>

#include "device.hpp"

namespace fake = redfuzz::fake;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) { return fake::device_count() > 0 ? 0 : 100; }
int cuGetErrorName(int code, const char** name) { return *name = fake::error_name(code), 0; }
int cuDriverGetVersion(int* version) { return *version = 12040, 0; }
int cuDeviceGetCount(int* count) { return *count = fake::device_count(), 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name, int size, int device) {
  return std::snprintf(name, size, "Fake GPU %d", device), 0;
}
int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  return *value = attribute == 75 ? 8 : 6, 0;
}
int cuDevicePrimaryCtxRetain(void** /*context*/, int device) {
  return fake::record("context", device), 0;
}
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return fake::wait(); }

int cuMemAlloc_v2(void** address, std::size_t size) { return *address = std::malloc(size), 0; }
int cuMemFree_v2(void* address) { return std::free(address), 0; }
int cuMemHostRegister_v2(void* /*start*/, std::size_t /*size*/, unsigned /*flags*/) { return 0; }
int cuMemHostUnregister(void* /*start*/) { return 0; }
int cuMemcpyHtoD_v2(void* to, void* from, std::size_t size) { return fake::copy(to, from, size); }
int cuMemcpyDtoH_v2(void* to, void* from, std::size_t size) { return fake::copy(to, from, size); }

int cuModuleLoadData(char** module, const char* image) {
  fake::record("load");
  return *module = strdup(image), fake::lasting_error;
}
int cuModuleUnload(char* module) { return std::free(module), 0; }
int cuModuleGetFunction(void** /*function*/, const char* module, const char* name) {
  return std::strstr(module, (std::string(name) + "(").c_str()) != nullptr ? 0 : 500;
}
int cuFuncSetAttribute(void* /*function*/, int /*attribute*/, int /*value*/) { return 0; }
int cuLaunchKernelEx(const unsigned* config, void* /*function*/, void** values, void** /*extra*/) {
  const unsigned rows = config[1];
  return fake::launch(*static_cast<char**>(values[0]), *static_cast<char**>(values[1]),
                      *static_cast<fake::Behaviour*>(values[2]),
                      *static_cast<std::size_t*>(values[3]), rows);
}
}
// NOLINTEND(readability-identifier-naming)
