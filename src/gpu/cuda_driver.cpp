// CUDA's driver API, declared here so that building needs no toolkit.
#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "gpu/driver.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz {
namespace {

class CudaDriver final : public Driver {
 public:
  CudaDriver() {
    // There is only one stream, and a context with fewer queues is made sooner.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    call("cuInit", 0U);
  }

  std::vector<DeviceInfo> devices() override {
    int count = 0, version = 0;
    call("cuDeviceGetCount", &count);
    call("cuDriverGetVersion", &version);
    std::vector<DeviceInfo> found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      const int device = device_at(ordinal);
      std::array<char, 256> name{};
      int major = 0, minor = 0;
      call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
      call("cuDeviceGetAttribute", &major, kCapabilityMajor, device);
      call("cuDeviceGetAttribute", &minor, kCapabilityMinor, device);
      found.push_back({name.data(), fmt::format("sm_{}{}", major, minor),
                       fmt::format("{}.{}", version / 1000, version % 1000 / 10)});
    }
    return found;
  }

  void select(int device) override {
    void* context = nullptr;
    call("cuDevicePrimaryCtxRetain", &context, device_at(device));
    call("cuCtxSetCurrent", context);
  }

  DeviceAddress allocate(std::size_t size) override {
    DeviceAddress address = 0;
    call("cuMemAlloc_v2", &address, size);
    return address;
  }
  void release(DeviceAddress address) override { call("cuMemFree_v2", address); }
  bool pin(std::span<std::uint8_t> memory) override {
    return attempt("cuMemHostRegister_v2", start_of(memory), memory.size(), 0U) == 0;
  }
  void unpin(std::span<std::uint8_t> memory) override {
    call("cuMemHostUnregister", start_of(memory));
  }
  void upload(DeviceAddress to, std::span<std::uint8_t> from) override {
    call("cuMemcpyHtoD_v2", to, start_of(from), from.size());
  }
  void download(std::span<std::uint8_t> to, DeviceAddress from) override {
    call("cuMemcpyDtoH_v2", start_of(to), from, to.size());
  }

  void* load(const std::string& image) override {
    void* module = nullptr;
    call("cuModuleLoadData", &module, image.c_str());
    return module;
  }
  void unload(void* module) override { call("cuModuleUnload", module); }

  void launch(void* module, const std::string& symbol, const Geometry& geometry,
              std::span<KernelParameter> parameters) override {
    void* function = nullptr;
    call("cuModuleGetFunction", &function, module, symbol.c_str());
    if (geometry.shared_bytes > 0) {
      call("cuFuncSetAttribute", function, kMaxDynamicShared, geometry.shared_bytes);
    }
    if (geometry.cluster > 8) call("cuFuncSetAttribute", function, kNonPortableCluster, 1);

    std::vector<void*> values;
    for (KernelParameter& parameter : parameters) values.push_back(&parameter.value);
    std::vector<LaunchAttribute> attributes;
    if (geometry.cluster > 1) attributes.push_back({kClusterDimension, {geometry.cluster, 1, 1}});
    if (geometry.cooperative) attributes.push_back({kCooperative, {1}});
    const LaunchConfig config{geometry.grid,         geometry.block,
                              geometry.shared_bytes, nullptr,
                              attributes.data(),     static_cast<unsigned>(attributes.size())};
    call("cuLaunchKernelEx", &config, function, values.data(), static_cast<void**>(nullptr));
  }

  void synchronize() override { call("cuCtxSynchronize"); }

 private:
  static constexpr int kCapabilityMajor = 75, kCapabilityMinor = 76;     // CUdevice_attribute
  static constexpr int kMaxDynamicShared = 8, kNonPortableCluster = 14;  // CUfunction_attribute
  static constexpr int kCooperative = 2, kClusterDimension = 4;          // CUlaunchAttributeID

  struct LaunchAttribute {
    int id;
    alignas(8) std::array<int, 16> value;
  };
  struct LaunchConfig {
    Dim3 grid, block;
    int shared_bytes;
    void* stream;
    const LaunchAttribute* attributes;
    unsigned attribute_count;
  };

  static void* start_of(std::span<std::uint8_t> memory) { return memory.data(); }

  // The arguments' types must be exactly the function's.
  template <class... Arguments>
  int attempt(const char* symbol, Arguments... arguments) {
    int (*function)(Arguments...) = nullptr;
    library_.bind(function, symbol);
    return function(arguments...);
  }

  template <class... Arguments>
  void call(const char* symbol, Arguments... arguments) {
    if (const int code = attempt(symbol, arguments...)) {
      const char* name = nullptr;
      attempt("cuGetErrorName", code, &name);
      throw DriverError(code, name);
    }
  }

  int device_at(int ordinal) {
    int device = 0;
    call("cuDeviceGet", &device, ordinal);
    return device;
  }

  SharedLibrary library_{"NVIDIA's driver", {"libcuda.so.1"}};
};

}  // namespace

std::unique_ptr<Driver> load_cuda_driver() { return std::make_unique<CudaDriver>(); }

}  // namespace redfuzz
