// What the measurements share. Each gives one rate; main.cpp sets rates beside their peers.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "process/process.hpp"

namespace redfuzz::bench {

void add_cpu_measurements();
void add_command_measurements();
void add_gpu_measurements();

// Registers work that runs once and gives its own rate a second. If it throws, the row is skipped.
void measure_once(const std::string& name, std::function<double(benchmark::State&)> rate);

int cores();
// `count` times REDFUZZ_BENCH_SCALE, which is 1 unless set.
int scaled(int count);
double seconds_of(const std::function<void()>& work);
// Shares the numbers below `count` among a thread a core.
void on_all_cores(int count, const std::function<void(int)>& work);

// The cases of `redfuzz fuzz --seed 1`.
std::vector<Case> fuzzed_cases(int count, const std::string& subject = "builtin");

// A new path in a folder that goes when the program ends.
std::string scratch_path(const std::string& suffix = "");
std::string scratch_file(const std::string& suffix, const std::string& text);
void remove_scratch();
// In tests/bench/kernels, from the repository's root.
std::string kernel_path(const std::string& name);

struct Timed {
  double seconds = 0;
  double peak_megabytes = 0;  // sampled, so 0 for a short run
  std::string output;
  int exit_code = 0;

  // A number in the summary that --json printed.
  double summary(const char* key) const;
  // Throws, with the finding, since the run's folder is not kept.
  void require_clean() const;
};

// Whole processes, which must exit 0, or 1 for a finding.
Timed time_program(const std::vector<std::string>& words);
// The redfuzz beside this program.
Timed time_redfuzz(std::vector<std::string> arguments);
// `fuzz --seed 1 --cases CASES`, and more.
Timed time_fuzz(int cases, int jobs, const std::vector<std::string>& more,
                const std::string& out = scratch_path());

}  // namespace redfuzz::bench
