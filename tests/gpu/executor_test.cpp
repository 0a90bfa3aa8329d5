#include "gpu/executor.hpp"

#include <thread>

#include "fixture.hpp"
#include "model/error.hpp"
#include "process/process.hpp"
#include "subjects/subject.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/clang.hpp"

namespace redfuzz::fake {
namespace {

using enum Behaviour;
using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

// As if we had lowered it: trusted, and printed into a shared module.
Workload own_workload(Behaviour behaviour, std::uint32_t constant = 1) {
  Workload workload = workload_of(sum_kernel(behaviour, constant));
  workload.device_code.reset();
  workload.trusted = true;
  return workload;
}

std::vector<Workload> own_workloads(std::initializer_list<Behaviour> behaviours) {
  std::vector<Workload> workloads;
  for (const Behaviour one : behaviours) workloads.push_back(own_workload(one, workloads.size()));
  return workloads;
}

// For each workload: "right", "wrong", the finding's kind and cause, or why it did not run.
std::vector<std::string> results_of(GpuExecutor& executor, const std::vector<Workload>& workloads,
                                    int instances = 64) {
  std::vector<int> right(workloads.size());
  std::vector<GpuJob> jobs;
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    const auto make = [&workloads, i](int instance) {
      Memory input{Bytes(workloads[i].contract.buffers[0].storage_bytes()), {}};
      for (int at = 0; at < kElements; ++at) {
        store_element(input[0], Type::F32, at, from_integer(Type::F32, 1000 * i + instance + 1));
      }
      return input;
    };
    const auto inspect = [&right, i](int instance, const Memory&, const Memory& output) {
      right[i] += load_element(output[1], Type::F32, 0) ==
                  from_integer(Type::F32, kElements * (1000 * i + instance + 1));
    };
    jobs.push_back({&workloads[i], instances, make, inspect});
  }
  std::vector<std::string> results;
  for (const GpuOutcome& outcome : executor.run(jobs)) {
    if (outcome.finding) {
      results.push_back(
          fmt::format("{} {}", name_of(outcome.finding->kind), outcome.finding->cause));
    } else if (!outcome.why_not_run.empty()) {
      results.push_back(outcome.why_not_run);
    } else {
      results.emplace_back(right[results.size()] == instances ? "right" : "wrong");
    }
  }
  return results;
}

std::vector<std::string> results_of(const std::vector<Workload>& workloads) {
  GpuExecutor executor(vendor_of(workloads.front().target), 60s);
  return results_of(executor, workloads);
}

TEST_P(AnyGpu, PinsEachTrapAndRunsTheRest) {
  const auto trap = testing::StartsWith("trap ");
  EXPECT_THAT(results_of(own_workloads({Right, Traps, DropsLast, Traps, Right})),
              ElementsAre("right", trap, "wrong", trap, "right"));
}

TEST_P(AnyGpu, PinsATimeoutOnTheSlowKernel) {
  GpuExecutor executor(Vendor::Nvidia, 1s);
  auto workloads = own_workloads({Right, Slow, Right});
  workloads[1].trusted = false;
  EXPECT_THAT(results_of(executor, workloads), ElementsAre("right", "timeout launch", "right"));
}

TEST_P(AnyGpu, PoisonsOutputsAndGuardsBuffers) {
  EXPECT_THAT(results_of(own_workloads({StoresNothing, WritesPastOutput, Right})),
              ElementsAre("wrong", "bounds guard-bytes", "right"));
}

TEST_P(AnyGpu, SplitsInputsThatOverflowTheStage) {
  auto workloads = own_workloads({Right, Right, Right});
  workloads[0].contract.buffers[0].shape = {300'000};
  workloads[2].contract.buffers[0].shape = {1'500'000};
  GpuExecutor executor(Vendor::Nvidia, 60s);
  EXPECT_THAT(results_of(executor, workloads, 5), Each("right"));
}

TEST_P(AnyGpu, AllowsLargeDynamicSharedMemory) {
  auto workloads = own_workloads({Right});
  workloads[0].launches[0].shared_bytes = 60 << 10;
  EXPECT_THAT(results_of(workloads), ElementsAre("right"));
}

TEST_F(FakeGpu, UsesOneModuleAndOneLaunchAKernel) {
  EXPECT_THAT(results_of(own_workloads({Right, Right, Right})), Each("right"));
  EXPECT_THAT(logged("assemble"), SizeIs(1));
  EXPECT_THAT(logged("load"), SizeIs(1));
  EXPECT_THAT(logged("launch"), ElementsAre(64, 64, 64));
}

TEST_F(FakeGpu, QueuesALaunchAnInputForForeignCode) {
  Workload workload = workload_of(sum_kernel(Right));
  workload.launches[0].arguments[3] = {Argument::Kind::Scalar};
  EXPECT_THAT(results_of({workload}), ElementsAre("right"));
  EXPECT_THAT(logged("launch"), testing::AllOf(SizeIs(64), Each(1)));
  EXPECT_THAT(logged("load"), SizeIs(1));
}

TEST_F(FakeGpu, ReloadsCodeWithGlobalVariablesForEachInput) {
  Workload workload = workload_of(sum_kernel(Right));
  workload.programs[0].variables.push_back({"counter", Space::Global, 4});
  EXPECT_THAT(results_of({workload}), ElementsAre("right"));
  EXPECT_THAT(logged("load"), SizeIs(64));
}

TEST_F(FakeGpu, AssemblesIdenticalKernelsOnceAcrossThreadsAndDevices) {
  set("FAKE_GPU_COUNT", "2");
  GpuExecutor executor(Vendor::Nvidia, 60s);
  const auto workloads = own_workloads({Right, Right, Right});
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_THAT(results_of(executor, workloads), Each("right")); });
  }
  threads.clear();
  EXPECT_EQ(executor.counts().kernels, 3);
  EXPECT_THAT(logged("context"), testing::UnorderedElementsAre(0, 1));
}

TEST_F(FakeGpu, PinsAWorkersCrash) {
  EXPECT_THAT(results_of(own_workloads({Right, CrashesWorker, Right})),
              ElementsAre("right", "trap worker-crash", "right"));
}

TEST_F(FakeGpu, KeepsTheContextWhenALaunchIsRefused) {
  EXPECT_THAT(results_of(own_workloads({TooLargeToLaunch, Right})),
              ElementsAre(HasSubstr("OUT_OF_RESOURCES"), "right"));
  EXPECT_THAT(logged("context"), SizeIs(1));
}

TEST_F(FakeGpu, PassesNothingOfABatchWhoseFaultCannotBePinned) {
  EXPECT_THAT(results_of(own_workloads({Right, TrapsOnlyInCompany})),
              Each(HasSubstr("ILLEGAL_INSTRUCTION ended a batch")));
}

TEST_F(FakeGpu, PinsTheAssemblersFailures) {
  EXPECT_THAT(results_of({own_workload(Right, 1), own_workload(Right, kRefusedConstant),
                          own_workload(Right, 2), own_workload(Right, kCrashingConstant),
                          own_workload(Right, kConfusingConstant)}),
              ElementsAre("right", HasSubstr("bad constant"), "right", "compiler-crash assembler",
                          "compiler-crash assembler"));
}

TEST_F(FakeGpu, RunsOlderTargetsButNotNewer) {
  auto workloads = own_workloads({Right, Right, Right, Right});
  workloads[1].target = Target::Sm86;
  workloads[2].target = Target::Sm90;
  workloads[3].target = Target::Gfx942;
  EXPECT_THAT(results_of(workloads),
              ElementsAre("right", "right", HasSubstr("sm_90"), HasSubstr("gfx942")));
}

TEST_F(FakeGpu, ListsDevicesOrSaysWhyNot) {
  const DeviceInfo device = list_devices(Vendor::Nvidia).devices.at(0);
  EXPECT_EQ(device.name + ", " + device.architecture + ", " + device.driver,
            "Fake GPU 0, sm_86, 12.4");
  set("FAKE_GPU_COUNT", "0");
  EXPECT_THAT(list_devices(Vendor::Nvidia).why_none, HasSubstr("the driver reports"));
  EXPECT_THROW(GpuExecutor(Vendor::Nvidia, 1s), CannotCheck);
}

TEST(Ptxas, TakesCodeCompiledForDebugging) {
  if (!find_program("ptxas")) GTEST_SKIP() << "no ptxas";
  const std::string ptx = R"(.version 7.0
.target sm_75, debug
.address_size 64
.visible .entry k() { ret; }
.section .debug_info { }
)";
  EXPECT_THAT(assemble_ptx(ptx, {"-arch=sm_75"}), testing::StartsWith("\177ELF"));
  const std::string from_the_future = ".version 99.1\n.target sm_75\n.visible .entry k() { ret; }";
  EXPECT_THAT(assemble_ptx(from_the_future, {"-arch=sm_75"}), testing::StartsWith("\177ELF"));
}

#ifdef REDFUZZ_HAS_HIP
TEST_F(FakeGpu, HipSharesBatchingAndRecovery) {
  try {
    clang_version();
  } catch (const CannotCheck& missing) {
    GTEST_SKIP() << missing.what();
  }
  auto workloads = own_workloads({Right, Traps, DropsLast, Right});
  for (Workload& workload : workloads) {
    workload.target = Target::Gfx942;
    workload.device_code = {Language::Hip, "sum.hip",
                            "#include <hip/hip_runtime.h>\nextern \"C\" __global__ void sum() {}"};
  }
  EXPECT_THAT(results_of(workloads),
              ElementsAre("right", "trap ILLEGAL_INSTRUCTION", "wrong", "right"));
}

TEST(Hip, TheRealRuntimeGivesDevicesOrAReason) {
  const DeviceList list = list_devices(Vendor::Amd);
  if (list.devices.empty()) {
    EXPECT_THAT(list.why_none, testing::AnyOf(HasSubstr("hipError"), HasSubstr("not found")));
  } else {
    EXPECT_THAT(list.devices[0].architecture, testing::StartsWith("gfx"));
  }
}
#endif

}  // namespace
}  // namespace redfuzz::fake
