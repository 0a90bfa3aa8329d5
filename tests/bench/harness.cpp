#include "harness.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "campaign/describe.hpp"
#include "generators/cases.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "subjects/subject.hpp"

namespace redfuzz::bench {
namespace {

std::filesystem::path scratch_folder() {
  return std::filesystem::temp_directory_path() / fmt::format("redfuzz-bench-{}", getpid());
}

double status_of(const std::string& process, std::string_view key) {
  std::ifstream status("/proc/" + process + "/status");
  double value = 0;
  for (std::string word; status >> word;) {
    if (word == key && status >> value) break;
  }
  return value;
}

// With its workers, whose shared libraries are not counted once for each.
double megabytes_of(int process) {
  double kilobytes = status_of(std::to_string(process), "VmHWM:");
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string other = entry.path().filename();
    const bool is_process = other[0] >= '1' && other[0] <= '9';
    if (is_process && status_of(other, "PPid:") == process)
      kilobytes += status_of(other, "RssAnon:");
  }
  return kilobytes / 1024;
}

}  // namespace

void measure_once(const std::string& name, std::function<double(benchmark::State&)> rate) {
  const auto body = [rate = std::move(rate)](benchmark::State& state) {
    for ([[maybe_unused]] auto once : state) {
      try {
        const double measured = rate(state);
        state.counters["rate"] = measured;
      } catch (const std::runtime_error& error) {
        state.SkipWithError(error.what());
        break;
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->Unit(benchmark::kSecond);
}

int cores() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

int scaled(int count) {
  const char* scale = std::getenv("REDFUZZ_BENCH_SCALE");
  return std::max(1, static_cast<int>(count * (scale != nullptr ? std::stod(scale) : 1)));
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void on_all_cores(int count, const std::function<void(int)>& work) {
  std::atomic<int> next = 0;
  std::vector<std::future<void>> threads(cores());
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (int number = next++; number < count; number = next++) work(number);
    });
  }
  for (auto& thread : threads) thread.get();
}

std::vector<Case> fuzzed_cases(int count, const std::string& subject) {
  const CaseGenerator generator(space_of(subject, {}));
  std::vector<Case> cases(count);
  on_all_cores(count, [&](int number) { cases[number] = generator.at(1, number); });
  return cases;
}

std::string scratch_path(const std::string& suffix) {
  static int paths = 0;
  std::filesystem::create_directories(scratch_folder());
  return scratch_folder() / fmt::format("{}{}", paths++, suffix);
}

std::string scratch_file(const std::string& suffix, const std::string& text) {
  std::string path = scratch_path(suffix);
  std::ofstream(path) << text;
  return path;
}

void remove_scratch() { std::filesystem::remove_all(scratch_folder()); }

std::string kernel_path(const std::string& name) {
  std::string path = "tests/bench/kernels/" + name;
  if (!std::filesystem::exists(path)) throw CannotCheck("run this from the repository's root");
  return path;
}

double Timed::summary(const char* key) const { return parse_json(output).at(key); }

void Timed::require_clean() const {
  if (exit_code == 0) return;
  const Json finding = parse_json(output).at("findings").at(0);
  throw CannotCheck(fmt::format("a finding in case {}: {}: {}", finding.at("number").dump(),
                                finding.at("description").dump(),
                                finding.at("explanation").dump()));
}

Timed time_program(const std::vector<std::string>& words) {
  using namespace std::chrono_literals;
  Timed timed;
  timed.seconds = seconds_of([&] {
    ChildProcess child({words});
    // No output is that long, so each read lasts until the deadline or the program's end.
    for (auto wait = 20ms; child.read(nullptr, 2 * ChildProcess::kMostOutput,
                                      deadline_after(wait)) == Transfer::TimedOut;
         wait = std::min(2 * wait, 500ms)) {
      timed.peak_megabytes = std::max(timed.peak_megabytes, megabytes_of(child.id()));
    }
    const Exit exit = child.wait(deadline_after(1h));
    timed.output = child.take_output();
    timed.exit_code = exit.code;
    const bool found = exit.code == 1 && words[0].ends_with("redfuzz");
    if (exit.succeeded() || found) return;
    const std::string errors = child.take_errors();
    throw CannotCheck(fmt::format("{} {}: {}", words[0], exit.describe(),
                                  errors.substr(errors.size() - std::min(errors.size(), 300UL))));
  });
  return timed;
}

Timed time_redfuzz(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   std::filesystem::path(this_program()).parent_path() / "redfuzz");
  return time_program(arguments);
}

Timed time_fuzz(int cases, int jobs, const std::vector<std::string>& more, const std::string& out) {
  std::vector<std::string> arguments{"fuzz",
                                     "--json",
                                     "--seed=1",
                                     "--out=" + out,
                                     fmt::format("--cases={}", cases),
                                     fmt::format("--jobs={}", jobs)};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return time_redfuzz(arguments);
}

}  // namespace redfuzz::bench
