// HIP's runtime. Its structs change between major versions, so this is compiled against the real
// headers and loads the library of their version.
#include <fmt/core.h>

#include <array>
#include <cstring>

#include "gpu/driver.hpp"
#include "model/error.hpp"
#include "toolchain/shared_library.hpp"

#ifdef REDFUZZ_HAS_HIP
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

// The function's type and name, after the header's macros have renamed it.
#define REDFUZZ_HIP_TEXT(name) #name
#define REDFUZZ_HIP(name) bound<decltype(name)>(REDFUZZ_HIP_TEXT(name))

namespace redfuzz {
namespace {

class HipDriver final : public Driver {
 public:
  std::vector<DeviceInfo> devices() override {
    int count = 0, version = 0;
    check(REDFUZZ_HIP(hipGetDeviceCount)(&count));
    check(REDFUZZ_HIP(hipRuntimeGetVersion)(&version));
    std::vector<DeviceInfo> found;
    for (int device = 0; device < count; ++device) {
      hipDeviceProp_t properties{};
      check(REDFUZZ_HIP(hipGetDeviceProperties)(&properties, device));
      const std::string_view full = properties.gcnArchName;  // "gfx942:sramecc+:xnack-"
      found.push_back({properties.name, std::string(full.substr(0, full.find(':'))),
                       fmt::format("HIP {}.{}", version / 10'000'000, version / 100'000 % 100)});
    }
    return found;
  }

  void select(int device) override { check(REDFUZZ_HIP(hipSetDevice)(device)); }

  DeviceAddress allocate(std::size_t size) override {
    void* address = nullptr;
    // The header overloads this one with a template.
    check(bound<hipError_t(void**, std::size_t)>("hipMalloc")(&address, size));
    return reinterpret_cast<DeviceAddress>(address);
  }
  void release(DeviceAddress address) override { check(REDFUZZ_HIP(hipFree)(pointer(address))); }
  bool pin(std::span<std::uint8_t> memory) override {
    return REDFUZZ_HIP(hipHostRegister)(memory.data(), memory.size(), 0) == hipSuccess;
  }
  void unpin(std::span<std::uint8_t> memory) override {
    check(REDFUZZ_HIP(hipHostUnregister)(memory.data()));
  }
  void upload(DeviceAddress to, std::span<std::uint8_t> from) override {
    check(REDFUZZ_HIP(hipMemcpyHtoD)(pointer(to), from.data(), from.size()));
  }
  void download(std::span<std::uint8_t> to, DeviceAddress from) override {
    check(REDFUZZ_HIP(hipMemcpyDtoH)(to.data(), pointer(from), to.size()));
  }

  void* load(const std::string& image) override {
    hipModule_t module = nullptr;
    check(REDFUZZ_HIP(hipModuleLoadData)(&module, image.data()));
    return module;
  }
  void unload(void* module) override {
    check(REDFUZZ_HIP(hipModuleUnload)(static_cast<hipModule_t>(module)));
  }

  void launch(void* module, const std::string& symbol, const Geometry& geometry,
              std::span<KernelParameter> parameters) override {
    // Launched in the plain way, it could wait for ever for blocks that have not started.
    if (geometry.cooperative) throw CannotCheck("a grid-wide barrier is not launched through HIP");
    hipFunction_t function = nullptr;
    check(REDFUZZ_HIP(hipModuleGetFunction)(&function, static_cast<hipModule_t>(module),
                                            symbol.c_str()));
    // One naturally aligned block is the form that every release documents.
    std::string block;
    for (const KernelParameter& parameter : parameters) {
      block.resize((block.size() + parameter.size - 1) / parameter.size * parameter.size);
      block.append(reinterpret_cast<const char*>(&parameter.value), parameter.size);
    }
    std::size_t size = block.size();
    std::array<void*, 5> extra{HIP_LAUNCH_PARAM_BUFFER_POINTER, block.data(),
                               HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    const Dim3 grid = geometry.grid, threads = geometry.block;
    check(REDFUZZ_HIP(hipModuleLaunchKernel)(function, grid.x, grid.y, grid.z, threads.x, threads.y,
                                             threads.z, geometry.shared_bytes, nullptr, nullptr,
                                             extra.data()));
  }

  void synchronize() override { check(REDFUZZ_HIP(hipDeviceSynchronize)()); }

 private:
  static void* pointer(DeviceAddress address) {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  static std::vector<std::string> candidates() {
    const std::string name = fmt::format("libamdhip64.so.{}", HIP_VERSION_MAJOR);
    return {name, "/opt/rocm/lib/" + name};
  }

  template <class Function>
  Function* bound(const char* symbol) {
    Function* function = nullptr;
    library_.bind(function, symbol);
    return function;
  }

  void check(hipError_t code) {
    if (code != hipSuccess) throw DriverError(code, REDFUZZ_HIP(hipGetErrorName)(code));
  }

  SharedLibrary library_{"HIP's runtime", candidates()};
};

}  // namespace

std::unique_ptr<Driver> load_hip_driver() { return std::make_unique<HipDriver>(); }

}  // namespace redfuzz

#else

std::unique_ptr<redfuzz::Driver> redfuzz::load_hip_driver() {
  throw CannotCheck("redfuzz was built without HIP's headers (Debian: libamdhip64-dev)");
}

#endif
