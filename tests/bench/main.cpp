// Times each interface beside its peer, in one run, and prints the ratios. It takes Google
// Benchmark's flags, such as --benchmark_filter=^gpu/. REDFUZZ_BENCH_SCALE=0.1 makes it shorter.
#include <fmt/core.h>

#include <map>

#include "gpu/devices.hpp"
#include "harness.hpp"
#include "subjects/subject.hpp"

namespace redfuzz::bench {
namespace {

struct Comparison {
  std::string what, ours, peer, target;
};

std::vector<Comparison> comparisons() {
  std::vector<Comparison> rows{{"Simulator, 256-thread tree", "sim/tree-256", "sim/oclgrind", "50"},
                               {"Proof of 128 threads", "sim/tree-128", "", "10000/s"},
                               {"1,024 threads", "sim/tree-1024", "sim/tree-256", "0.25"},
                               {"256 threads on AMD", "sim/tree-256-gfx942", "sim/tree-256", ""},
                               {"fuzz --on sim, one core", "fuzz/one-core", "sim/oclgrind", "10"},
                               {fmt::format("fuzz --on sim, {} cores", cores()), "fuzz/all-cores",
                                "fuzz/one-core", fmt::format("{:.1f}", cores() * 13.0 / 16)},
                               {"fuzz --target gfx942", "fuzz/gfx942", "fuzz/one-core", ""},
                               {"fuzz --on gpu, kernels", "gpu/fuzz", "gpu/assemble", "0.85"},
                               {"fuzz --on gpu, kernels", "gpu/fuzz", "gpu/nvrtc", "5"},
                               {"fuzz --on both, kernels", "gpu/both", "gpu/fuzz", ""},
                               {"sweep --on gpu, shapes", "gpu/sweep", "", "50000/s"},
                               {"the same, once started", "gpu/warm-sweep", "", "50000/s"},
                               {"check on PTX", "check/1x", "check/racecheck", "50"},
                               {"check, 10x the size", "check/10x", "check/1x", "1"},
                               {"check, 100x the size", "check/100x", "check/10x", "1"},
                               {"replay, 10x the cases", "replay/10x", "replay/1x", "1"},
                               {"merge, 10x the shards", "merge/10x", "merge/1x", "1"},
                               {"report", "report/page", "", ""},
                               {"Evaluations to shrink", "shrink/sim", "", "<300"},
                               {"the same, on the GPU", "shrink/gpu", "", "<300"}};
  for (const std::string& subject : adapter_names()) {
    rows.push_back({"fuzz --subject " + subject, "subject/" + subject,
                    "subject/" + subject + "-alone", "0.9"});
  }
  return rows;
}

class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {  // NOLINT(readability-identifier-naming)
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      const auto rate = run.counters.find("rate");
      if (run.run_type == Run::RT_Iteration && rate != run.counters.end()) {
        rates_[run.run_name.function_name] = rate->second;
      }
    }
  }

  void print_ratios() const {
    const auto line = [](auto... cells) {
      fmt::print("{:28} {:>10}  {:24} {:>10} {:>8} {:>8}\n", cells...);
    };
    fmt::print("\n");
    line("What (a second)", "Ours", "Beside", "Its", "Ratio", "Target");
    for (const auto& [what, ours, peer, target] : comparisons()) {
      if (!rates_.contains(ours) && !rates_.contains(peer)) continue;
      const bool both = rates_.contains(ours) && rates_.contains(peer);
      line(what, rate_text(ours), peer, rate_text(peer),
           both ? fmt::format("{:.2f}", rates_.at(ours) / rates_.at(peer)) : "", target);
    }
  }

 private:
  std::string rate_text(const std::string& name) const {
    if (rates_.contains(name)) return fmt::format("{:.1f}", rates_.at(name));
    return name.empty() ? "" : "skipped";
  }

  std::map<std::string, double> rates_;
};

}  // namespace
}  // namespace redfuzz::bench

int main(int argc, char** argv) {
  using namespace redfuzz::bench;
  if (const auto code = redfuzz::run_if_gpu_worker(argc, argv)) return *code;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  add_cpu_measurements();
  add_command_measurements();
  add_gpu_measurements();

  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  reporter.print_ratios();
  remove_scratch();
}
