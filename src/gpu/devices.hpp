#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/target.hpp"

namespace redfuzz {

enum class Vendor : std::uint8_t { Nvidia, Amd };
constexpr auto enum_names(Vendor /*tag*/) { return name_list("nvidia", "amd"); }
constexpr Vendor vendor_of(Target target) { return is_amd(target) ? Vendor::Amd : Vendor::Nvidia; }

struct DeviceInfo {
  std::string name;          // "NVIDIA H100 80GB HBM3"
  std::string architecture;  // "sm_90"
  std::string driver;        // "13.0"
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  // the visible ones
  std::string why_none;
};

// Asks a worker process, so this one never loads a driver.
DeviceList list_devices(Vendor vendor);

// What turns PTX or AMD code into a device's own: "ptxas 13.0.88". Throws CannotCheck if missing.
std::string assembler_version(Vendor vendor);

// A GPU worker is this same program, started again. So main() must begin with
//   if (const auto code = run_if_gpu_worker(argc, argv)) return *code;
std::optional<int> run_if_gpu_worker(int argc, char** argv);

}  // namespace redfuzz
