// Launches the first cases of `fuzz --seed 1` once each, for compute-sanitizer to watch:
//   compute-sanitizer --tool racecheck --error-exitcode 1 build/gpu_sample 200 [FAULT]
// The executor's one poisoned arena would hide overruns and unwritten bytes from that tool, so here
// each buffer is an allocation of its exact size, and outputs and scratch stay uninitialised.
#include <fmt/core.h>

#include "faults/faults.hpp"
#include "generators/cases.hpp"
#include "generators/inputs.hpp"
#include "gpu/kernel_cache.hpp"
#include "judge/simulated.hpp"
#include "model/error.hpp"

namespace redfuzz {
namespace {

std::vector<Workload> sampled_workloads(int count, std::string_view fault) {
  const CaseGenerator generator(CaseSpace::of_lowering({}));
  std::vector<Workload> workloads;
  for (int number = 0; number < count; ++number) {
    Workload workload = lower_with_fault(*generator.at(1, number).reduction, fault);
    if (fault.empty() || judge_on_simulator(workload, {}).safe_to_launch) {
      workloads.push_back(std::move(workload));
    }
  }
  return workloads;
}

class Sampler {
 public:
  Sampler() { driver_->select(0); }

  std::string architecture() const { return driver_->devices().at(0).architecture; }

  void run(const Workload& workload, const std::vector<DeviceKernel>& kernels) {
    std::vector<DeviceAddress> buffers;
    for (Bytes& input : InputMaker(workload.contract).make({.pattern = Pattern::Distinct})) {
      const std::int64_t size = workload.contract.buffers[buffers.size()].storage_bytes();
      buffers.push_back(driver_->allocate(std::max<std::int64_t>(size, 1)));
      if (!input.empty()) driver_->upload(buffers.back(), input);
    }
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      std::vector<KernelParameter> parameters;
      for (const Argument& argument : workload.launches[i].arguments) {
        const bool is_buffer = argument.kind == Argument::Kind::Buffer;
        parameters.push_back({is_buffer ? buffers[argument.buffer] : argument.value});
      }
      driver_->launch(loaded(kernels[i]), kernels[i].symbol, geometry_of(workload, i), parameters);
    }
    driver_->synchronize();
    for (const DeviceAddress buffer : buffers) driver_->release(buffer);
  }

 private:
  void* loaded(const DeviceKernel& kernel) {
    if (!kernel.module) throw CannotCheck(kernel.failure.text);
    void*& handle = modules_[kernel.module->id];
    if (handle == nullptr) handle = driver_->load(kernel.module->image);
    return handle;
  }

  std::unique_ptr<Driver> driver_ = load_cuda_driver();
  std::map<ModuleId, void*> modules_;
};

void launch_sample(int count, std::string_view fault) {
  const std::vector<Workload> workloads = sampled_workloads(count, fault);
  std::vector<const Workload*> pointers;
  pointers.reserve(workloads.size());
  for (const Workload& workload : workloads) pointers.push_back(&workload);

  Sampler sampler;
  KernelCache cache(sampler.architecture());
  const auto kernels = cache.kernels_of(pointers);
  for (std::size_t i = 0; i < workloads.size(); ++i) sampler.run(workloads[i], kernels[i]);
  fmt::print("launched {} cases, with {} distinct kernels\n", workloads.size(), cache.assembled());
}

}  // namespace
}  // namespace redfuzz

int main(int argc, char** argv) try {
  redfuzz::launch_sample(argc > 1 ? std::stoi(argv[1]) : 200, argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 3;
}
