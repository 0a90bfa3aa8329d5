// What a worker needs of CUDA or HIP. Only workers load a driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpu/devices.hpp"
#include "ir/workload.hpp"

namespace redfuzz {

// The message is the error's name. HIP numbers its errors as CUDA does.
struct DriverError : std::runtime_error {
  static constexpr int kIllegalAddress = 700, kLaunchTimeout = 702, kMisalignedAddress = 716;

  DriverError(int number, const char* name)
      : std::runtime_error(name != nullptr ? name : "error " + std::to_string(number)),
        code(number) {}

  int code;
};

using DeviceAddress = std::uint64_t;

struct Geometry {
  Dim3 grid, block;
  int cluster = 1;
  int shared_bytes = 0;
  bool cooperative = false;
};

inline Geometry geometry_of(const Workload& workload, std::size_t number) {
  const Launch& launch = workload.launches[number];
  return {launch.grid, launch.block, launch.cluster, launch.shared_bytes,
          workload.programs[number].cooperative};
}

struct KernelParameter {
  std::uint64_t value = 0;
  std::uint8_t size = 8;
  bool in_arena = false;  // the value is an offset, to which the worker adds the arena's address
};

// Every method throws DriverError.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::vector<DeviceInfo> devices() = 0;
  virtual void select(int device) = 0;

  virtual DeviceAddress allocate(std::size_t size) = 0;
  virtual void release(DeviceAddress address) = 0;
  // Makes copies faster, where the system allows it.
  virtual bool pin(std::span<std::uint8_t> memory) = 0;
  virtual void unpin(std::span<std::uint8_t> memory) = 0;
  virtual void upload(DeviceAddress to, std::span<std::uint8_t> from) = 0;
  virtual void download(std::span<std::uint8_t> to, DeviceAddress from) = 0;

  virtual void* load(const std::string& image) = 0;
  virtual void unload(void* module) = 0;
  virtual void launch(void* module, const std::string& symbol, const Geometry& geometry,
                      std::span<KernelParameter> parameters) = 0;
  virtual void synchronize() = 0;
};

// These throw CannotCheck if the library is missing.
std::unique_ptr<Driver> load_cuda_driver();
std::unique_ptr<Driver> load_hip_driver();

}  // namespace redfuzz
