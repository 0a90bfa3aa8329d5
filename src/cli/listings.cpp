// `faults` and `doctor`.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <future>
#include <nlohmann/json.hpp>

#include "campaign/log.hpp"
#include "cli/commands.hpp"
#include "faults/faults.hpp"
#include "gpu/devices.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "read/llvm_ir.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"
#include "subjects/subject.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/cuda.hpp"

namespace redfuzz {
namespace {

struct Probe {
  std::string name;
  std::function<std::string()> describe;  // throws if it is not usable
};

std::string describe_gpus(Vendor vendor) {
  const DeviceList list = list_devices(vendor);
  const std::string caveat =
      vendor == Vendor::Amd ? "\nThe HIP executor has never run on AMD hardware." : "";
  if (list.devices.empty()) throw CannotCheck(list.why_none + caveat);
  Words devices;
  for (const DeviceInfo& device : list.devices) {
    devices.push_back(
        fmt::format("{} ({}, driver {})", device.name, device.architecture, device.driver));
  }
  return fmt::format("{}{}", fmt::join(devices, "\n"), caveat);
}

std::vector<Probe> all_probes() {
  std::vector<Probe> probes{
      {"simulator", [] { return fmt::format("redfuzz {}", program_version()); }},
      {"NVIDIA GPU", [] { return describe_gpus(Vendor::Nvidia); }},
      {"AMD GPU", [] { return describe_gpus(Vendor::Amd); }},
      {"PTX assembler", [] { return assembler_version(Vendor::Nvidia); }},
      {"CUDA compiler", nvrtc_version},
      {"HIP compiler", clang_version},
      {"LLVM IR reader", llvm_reader_path}};
  for (const std::string& name : adapter_names()) {
    probes.push_back({"adapter " + name, [name] { return subject_named(name).version(); }});
  }
  return probes;
}

}  // namespace

ExitCode run_faults(const Options& options) {
  std::size_t width = 0;
  for (const Fault& fault : all_faults()) width = std::max(width, fault.name.size());
  std::string text;
  Json list = Json::array();
  for (const Fault& fault : all_faults()) {
    text +=
        fmt::format("{:<{}}  {:<7}  {}{}\n", fault.name, width, name_of(fault.fault_class),
                    fault.summary, fault.report.empty() ? "" : fmt::format(" ({})", fault.report));
    list.push_back({{"name", fault.name},
                    {"class", name_of(fault.fault_class)},
                    {"summary", fault.summary},
                    {"report", fault.report}});
  }
  print_result(options.json ? format_json({{"faults", list}}) : text);
  return Clean;
}

ExitCode run_doctor(const Options& options) {
  constexpr int kNameWidth = 18;
  const std::vector<Probe> probes = all_probes();
  std::vector<std::future<std::string>> answers;
  answers.reserve(probes.size());
  for (const Probe& probe : probes)
    answers.push_back(std::async(std::launch::async, probe.describe));
  Json list = Json::array();
  for (std::size_t i = 0; i < probes.size(); ++i) {
    bool usable = true;
    std::string detail;
    try {
      detail = answers[i].get();
    } catch (const std::runtime_error& error) {
      usable = false;
      detail = error.what();
    }
    list.push_back({{"name", probes[i].name}, {"usable", usable}, {"detail", detail}});
    if (options.json) continue;
    print_result(
        printable(fmt::format("{:<{}}{:<5}{}\n", probes[i].name, kNameWidth, usable ? "yes" : "no",
                              indented(detail, std::string(kNameWidth + 5, ' ')))));
  }
  if (options.json) print_result(format_json({{"parts", list}}));
  return Clean;
}

}  // namespace redfuzz
