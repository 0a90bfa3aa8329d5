// Whole commands at growing sizes. Rates are in units of work, so linear time keeps them level.
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "faults/faults.hpp"
#include "harness.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz::bench {
namespace {

constexpr int kUsualRows = 4;

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

double median_seconds(int runs, const std::function<Timed()>& run) {
  std::vector<double> seconds(runs);
  for (double& one : seconds) one = run().seconds;
  return median_of(seconds);
}

double check_rate(benchmark::State& state, int times_usual) {
  std::ifstream file(kernel_path("tree.cu"));
  const Source cuda{Language::Cuda, "tree.cu", {std::istreambuf_iterator<char>(file), {}}};
  const std::string ptx = scratch_file(".ptx", compile_to_readable(cuda, Target::Sm90, "").text);
  const int rows = kUsualRows * times_usual;
  return times_usual / median_seconds(9, [&] {
           Timed timed = time_redfuzz(
               {"check", ptx, "--on=sim", "--block=256", fmt::format("--grid={}", rows),
                fmt::format("--arg=in:f32[{},256]", rows), fmt::format("--arg=out:f32[{}]", rows),
                "--expect=out=sum(in,axis=1)"});
           if (timed.exit_code != 0) throw CannotCheck("the kernel did not pass");
           state.counters["peak_MB"] = timed.peak_megabytes;
           return timed;
         });
}

double racecheck_rate(benchmark::State& /*state*/) {
  if (!find_program("compute-sanitizer")) throw CannotCheck("no compute-sanitizer");
  const std::string program = scratch_path();
  time_program({"nvcc", "-arch=native", "-DWITH_MAIN", kernel_path("tree.cu"), "-o", program});
  return 1 / median_seconds(3, [&] {
           return time_program({"compute-sanitizer", "--tool", "racecheck", program});
         });
}

double replay_rate(int count) {
  const std::string folder = scratch_path();
  mkdir(folder.c_str(), 0700);
  for (int number = 0; Case& stored : fuzzed_cases(count)) {
    stored.recorded = RecordedVerdict{};
    std::ofstream(fmt::format("{}/{}.json", folder, number++)) << format_case(stored);
  }
  return count / time_redfuzz({"replay", "--on=sim", folder}).seconds;
}

// Shards of a run with a planted fault, so that each holds findings.
std::vector<std::string> shard_folders(int shards) {
  std::vector<std::string> folders;
  for (int shard = 1; shard <= shards; ++shard) {
    folders.push_back(scratch_path());
    time_fuzz(100 * shards, 1,
              {"--on=sim", "--keep-going", "--fault=no-broadcast",
               fmt::format("--shard={}/{}", shard, shards)},
              folders.back());
  }
  return folders;
}

double merge_rate(int shards) {
  std::vector<std::string> arguments = shard_folders(shards);
  arguments.insert(arguments.begin(), {"merge", "--out", scratch_path()});
  return shards / time_redfuzz(arguments).seconds;
}

// The median over those of `faults` that a short run finds.
double shrink_evaluations(benchmark::State& state, const std::string& executors,
                          const std::vector<std::string_view>& faults) {
  std::vector<double> evaluations, seconds;
  for (const std::string_view fault : faults) {
    const Timed timed =
        time_fuzz(2000, cores(), {"--on=" + executors, fmt::format("--fault={}", fault)});
    const Json findings = parse_json(timed.output).at("findings");
    if (findings.empty()) continue;
    evaluations.push_back(findings[0].at("evaluations"));
    seconds.push_back(timed.seconds);
  }
  if (evaluations.empty()) throw CannotCheck("no fault was found");
  state.counters["found"] = evaluations.size();
  state.counters["faults"] = faults.size();
  state.counters["median_s"] = median_of(seconds);
  return median_of(evaluations);
}

}  // namespace

void add_command_measurements() {
  for (const int times : {1, 10, 100}) {
    measure_once(fmt::format("check/{}x", times),
                 [=](auto& state) { return check_rate(state, times); });
  }
  measure_once("check/racecheck", racecheck_rate);
  measure_once("replay/1x", [](auto&) { return replay_rate(scaled(1000)); });
  measure_once("replay/10x", [](auto&) { return replay_rate(scaled(10'000)); });
  measure_once("merge/1x", [](auto&) { return merge_rate(4); });
  measure_once("merge/10x", [](auto&) { return merge_rate(40); });
  measure_once("shrink/sim", [](auto& state) {
    std::vector<std::string_view> names;
    for (const Fault& fault : all_faults()) {
      if (!fault.target) names.push_back(fault.name);
    }
    return shrink_evaluations(state, "sim", names);
  });
  measure_once("shrink/gpu", [](auto& state) {
    return shrink_evaluations(
        state, "gpu", {"tail-without-barrier", "second-stage-ignores-group", "no-broadcast"});
  });
  measure_once("report/page", [](auto&) {
    const std::string folder = shard_folders(1).front();
    return 1 / median_seconds(3, [&] { return time_redfuzz({"report", folder}); });
  });
}

}  // namespace redfuzz::bench
