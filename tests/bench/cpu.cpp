// The simulator and the fuzzing loop, with Oclgrind and the subjects' compilers as peers.
#include <fmt/core.h>

#include <algorithm>

#include "harness.hpp"
#include "judge/simulated.hpp"
#include "lower/lower.hpp"
#include "model/error.hpp"
#include "model/fields.hpp"
#include "subjects/catalog.hpp"
#include "subjects/protocol.hpp"
#include "subjects/subject.hpp"

namespace redfuzz::bench {
namespace {

// Every check and the proof, on one block's shared-memory tree sum.
void simulate_tree(benchmark::State& state, const char* threads, const char* target) {
  const Workload workload = lower(reduction_from(
      {{"strategy", "shared-tree"}, {"type", "f32"}, {"block", threads}, {"target", target}}));
  for ([[maybe_unused]] auto iteration : state) {
    if (judge_on_simulator(workload, {}).verdict.status != Status::Proved) {
      state.SkipWithError("the kernel was not proved");
      break;
    }
  }
  state.counters["rate"] = benchmark::Counter(state.iterations(), benchmark::Counter::kIsRate);
}

// Work-groups a second, without the time that Oclgrind takes to start and compile.
double oclgrind_rate(benchmark::State& /*state*/) {
  const auto seconds_for = [](int groups) {
    const std::string run = scratch_file(
        ".sim", fmt::format("{}\ntree\n{} 1 1\n256 1 1\n<size={} fill=1 float>\n"
                            "<size={} fill=0 float>\n",
                            kernel_path("tree.cl"), 256 * groups, 1024 * groups, 4 * groups));
    return time_program({"oclgrind-kernel", "--data-races", "--num-threads", "1", run}).seconds;
  };
  const double start_up = std::min(seconds_for(1), seconds_for(1));
  return 300 / (seconds_for(301) - start_up);
}

void measure_fuzz(const std::string& name, int cases, int jobs, const std::string& option) {
  measure_once(name, [=](benchmark::State& state) {
    const Timed timed = time_fuzz(cases, jobs, {"--on=sim", option});
    timed.require_clean();
    state.counters["peak_MB"] = timed.peak_megabytes;
    return timed.summary("cases") / timed.seconds;
  });
}

// The adapter is sent the same cases, and its replies are thrown away.
double compiler_alone(const std::string& subject, int count) {
  using namespace std::chrono_literals;
  std::vector<Reduction> reductions;
  for (const Case& one : fuzzed_cases(count, subject)) reductions.push_back(*one.reduction);
  return count / seconds_of([&] {
           ChildProcess adapter(adapter_command(subject));
           std::string line;
           const auto await_line = [&] {
             if (adapter.read_line(line, deadline_after(10min)) == Transfer::Done) return;
             throw CannotCheck("the adapter stopped answering");
           };
           await_line();
           const Declaration declaration = parse_declaration(line);
           for (std::span<const Reduction> rest = reductions; !rest.empty(); await_line()) {
             const auto batch = rest.first(std::min<std::size_t>(declaration.batch, rest.size()));
             adapter.write(format_request(declaration, batch), deadline_after(10min));
             rest = rest.subspan(batch.size());
           }
         });
}

}  // namespace

void add_cpu_measurements() {
  benchmark::RegisterBenchmark("sim/tree-256", simulate_tree, "256", "sm_90");
  benchmark::RegisterBenchmark("sim/tree-128", simulate_tree, "128", "sm_90");
  benchmark::RegisterBenchmark("sim/tree-1024", simulate_tree, "1024", "sm_90");
  benchmark::RegisterBenchmark("sim/tree-256-gfx942", simulate_tree, "256", "gfx942");
  measure_once("sim/oclgrind", oclgrind_rate);

  measure_fuzz("fuzz/one-core", scaled(10'000), 1, "--target=sm_90");
  measure_fuzz("fuzz/all-cores", scaled(10'000) * cores(), cores(), "--target=sm_90");
  measure_fuzz("fuzz/gfx942", scaled(10'000), 1, "--target=gfx942");

  for (const std::string& subject : adapter_names()) {
    const int count = scaled(200);
    measure_once("subject/" + subject + "-alone",
                 [=](benchmark::State&) { return compiler_alone(subject, count); });
    measure_once("subject/" + subject, [=](benchmark::State&) {
      return count /
             time_fuzz(count, 1, {"--on=sim", "--keep-going", "--subject=" + subject}).seconds;
    });
  }
}

}  // namespace redfuzz::bench
