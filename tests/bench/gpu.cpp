// Fuzzing on a GPU, beside two ways of only compiling the same cases.
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <mutex>
#include <unordered_set>

#include "emit/ptx.hpp"
#include "emit/source.hpp"
#include "faults/faults.hpp"
#include "generators/cases.hpp"
#include "harness.hpp"
#include "judge/judge.hpp"
#include "lower/build.hpp"
#include "lower/lower.hpp"
#include "model/error.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz::bench {
namespace {

// As many as the last timed run came through, so that its peer gets the same ones.
int cases_fuzzed = 0;

void require_fuzzed_cases() {
  if (cases_fuzzed == 0) throw CannotCheck("it takes the cases of gpu/fuzz, which did not run");
}

double fuzz_rate(benchmark::State& state, const std::string& executors) {
  const Timed timed = time_fuzz(std::numeric_limits<int>::max(), cores(),
                                {"--on=" + executors, fmt::format("--time={}s", scaled(20))});
  cases_fuzzed = timed.summary("cases");
  state.counters["kernels"] = timed.summary("gpu_kernels");
  state.counters["peak_MB"] = timed.peak_megabytes;
  timed.require_clean();
  return timed.summary("gpu_kernels") / timed.seconds;
}

// The distinct kernels of the same cases, 64 a module, printed before the clock starts.
double assembling_alone(benchmark::State& state) {
  require_fuzzed_cases();
  constexpr int kModule = 64;
  std::vector<std::string> modules;
  std::unordered_set<std::string> seen;
  std::mutex mutex;
  const std::vector<Case> cases = fuzzed_cases(cases_fuzzed);
  on_all_cores(cases_fuzzed, [&](int number) {
    for (const Program& program : lower(*cases[number].reduction).programs) {
      std::string text;
      append_ptx_kernel(text, program, "k");
      const std::lock_guard lock(mutex);
      if (!seen.insert(std::move(text)).second) continue;
      if (seen.size() % kModule == 1) modules.push_back(ptx_header(Target::Sm90));
      append_ptx_kernel(modules.back(), program, fmt::format("k{}", seen.size()));
    }
  });
  state.counters["kernels"] = seen.size();
  return seen.size() / seconds_of([&] {
           on_all_cores(modules.size(), [&](int number) {
             assemble_ptx(modules[number], {"-arch=sm_90", "-maxrregcount=64"});
           });
         });
}

// Source to cubin, a kernel at a time, in a process a core. It launches nothing, which favours it.
double nvrtc_one_at_a_time(benchmark::State& /*state*/) {
  require_fuzzed_cases();
  const SharedLibrary nvrtc("NVRTC", cuda_library_candidates("nvrtc"));
  int (*create)(void**, const char*, const char*, int, const char**, const char**) = nullptr;
  int (*compile)(void*, int, const char**) = nullptr;
  int (*destroy)(void**) = nullptr;
  nvrtc.bind(create, "nvrtcCreateProgram");
  nvrtc.bind(compile, "nvrtcCompileProgram");
  nvrtc.bind(destroy, "nvrtcDestroyProgram");

  std::vector<std::string> sources;
  for (const Case& one : fuzzed_cases(scaled(60) * cores())) {
    for (const Kernel& kernel : build_with_fault(*one.reduction, "").kernels) {
      SourceModule module(kernel.target);
      module.add(kernel, kernel.name);
      sources.push_back(module.source().text);
    }
  }
  const auto compile_share = [&](std::size_t first) {
    std::array options{"-arch=sm_90", "--no-cache"};  // the second needs CUDA 12.9
    for (std::size_t i = first; i < sources.size(); i += cores()) {
      void* program = nullptr;
      create(&program, sources[i].c_str(), "kernel.cu", 0, nullptr, nullptr);
      if (compile(program, options.size(), options.data()) != 0) return 1;
      destroy(&program);
    }
    return 0;
  };
  return sources.size() / seconds_of([&] {
           std::vector<pid_t> children(cores());
           for (std::size_t i = 0; i < children.size(); ++i) {
             children[i] = fork();
             if (children[i] == 0) _exit(compile_share(i));
           }
           int failures = 0;
           for (const pid_t child : children) {
             int status = 0;
             failures += waitpid(child, &status, 0) != child || status != 0;
           }
           if (failures > 0) throw CannotCheck("NVRTC refused a case");
         });
}

const FieldValues kSweepPins{{"dynamic-block", "true"}, {"strategy", "shared-tree"}};

// One sweep takes less time than making a context, so this times later passes of one Judge.
double warm_sweep_rate(benchmark::State& state) {
  constexpr int kPasses = 3, kBatch = 64;
  Judge judge({.on = Executors::Gpu, .gpu_inputs = 4});
  const CaseSpace space = CaseSpace::of_lowering(pinned({}, kSweepPins));
  std::atomic<int> launched = 0;
  const auto pass = [&](int seed) {
    on_all_cores((kBlockShapes + kBatch - 1) / kBatch, [&](int batch) {
      std::vector<Case> cases;
      for (int i = batch * kBatch; i < std::min((batch + 1) * kBatch, kBlockShapes); ++i) {
        if (auto swept = swept_case(space, seed, i)) cases.push_back(std::move(*swept));
      }
      for (const Judged& one : judge.judge(cases)) launched += one.verdict.status == Status::Tested;
    });
  };
  pass(0);
  launched = 0;
  const double seconds = seconds_of([&] {
    for (int seed = 1; seed <= kPasses; ++seed) pass(seed);
  });
  state.counters["kernels"] = judge.gpu_kernels();
  return launched / seconds;
}

double whole_sweep_rate(benchmark::State& state) {
  std::vector<std::string> arguments{"sweep", "--on=gpu", "--json", "--out=" + scratch_path()};
  for (const auto& [field, value] : kSweepPins)
    arguments.push_back(fmt::format("--{}={}", field, value));
  const Timed timed = time_redfuzz(arguments);
  timed.require_clean();
  state.counters["kernels"] = timed.summary("gpu_kernels");
  return timed.summary("tested") / timed.seconds;
}

}  // namespace

void add_gpu_measurements() {
  measure_once("gpu/fuzz", [](auto& state) { return fuzz_rate(state, "gpu"); });
  measure_once("gpu/assemble", assembling_alone);
  measure_once("gpu/nvrtc", nvrtc_one_at_a_time);
  measure_once("gpu/both", [](auto& state) { return fuzz_rate(state, "both"); });
  measure_once("gpu/sweep", whole_sweep_rate);
  measure_once("gpu/warm-sweep", warm_sweep_rate);
}

}  // namespace redfuzz::bench
