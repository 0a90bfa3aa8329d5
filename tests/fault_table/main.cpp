// Prints the table of docs/faults.md: how soon each planted fault is found and how far it shrinks.
#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <set>
#include <thread>

#include "gpu/devices.hpp"
#include "hunt.hpp"
#include "model/text.hpp"

namespace redfuzz::fault_table {
namespace {

constexpr std::string_view kUsage = R"(usage: redfuzz_fault_table [OPTION]... [FAULT]...
  --seeds N     cold starts for each fault (20)
  --cases N     after which a start counts as a miss (20000)
  --shrink N    starts whose finding is shrunk (all)
  --sweep       compare the shrunk blocks with the least that sweep finds failing
  --on WHERE    sim, gpu or both (sim)
  --jobs N      threads (one a core)
  --corpus DIR  write each fault's least case and its passing twin, unless they are there
  --verbose     print each shrunk case to stderr
Exits 1 if any start misses its fault.
)";

struct Options {
  int seeds = 20;
  int cases = 20'000;
  int shrunk_seeds = std::numeric_limits<int>::max();
  int jobs = std::max<int>(std::thread::hardware_concurrency(), 1);
  bool sweeps = false;
  bool verbose = false;
  Executors on = Executors::Sim;
  std::string corpus;
  std::vector<const Fault*> faults;
};

Options parse_options(int argc, char** argv) {
  const option known[] = {{"seeds", required_argument, nullptr, 's'},
                          {"cases", required_argument, nullptr, 'n'},
                          {"shrink", required_argument, nullptr, 'k'},
                          {"jobs", required_argument, nullptr, 'j'},
                          {"on", required_argument, nullptr, 'o'},
                          {"corpus", required_argument, nullptr, 'c'},
                          {"sweep", no_argument, nullptr, 'w'},
                          {"verbose", no_argument, nullptr, 'v'},
                          {}};
  Options options;
  for (int flag = 0; (flag = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
    const auto count = [](int least) { return parse_integer(optarg, least, 1 << 30); };
    switch (flag) {
      case 's': options.seeds = count(1); break;
      case 'n': options.cases = count(1); break;
      case 'k': options.shrunk_seeds = count(0); break;
      case 'j': options.jobs = count(1); break;
      case 'o': options.on = parse_name<Executors>(optarg, "executor"); break;
      case 'c': options.corpus = optarg; break;
      case 'w': options.sweeps = true; break;
      case 'v': options.verbose = true; break;
      default: throw UserError(std::string(kUsage));
    }
  }
  for (int i = optind; i < argc; ++i) options.faults.push_back(&fault_named(argv[i]));
  if (options.faults.empty()) {
    for (const Fault& fault : all_faults()) options.faults.push_back(&fault);
  }
  return options;
}

template <class Work>
void share_out(int count, int jobs, Work work) {
  std::atomic<int> next = 0;
  std::vector<std::future<void>> threads(std::min(jobs, count));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (int number = next++; number < count; number = next++) work(number);
    });
  }
  for (auto& thread : threads) thread.get();
}

int median_of(std::vector<int> numbers) {
  std::ranges::sort(numbers);
  return numbers.empty() ? 0 : numbers[numbers.size() / 2];
}

int threads_of(const Shrunk* shrunk) { return shrunk->smallest.reduction->block.count(); }

void write_twins(const std::filesystem::path& folder, const Fault& fault, const Shrunk& shrunk) {
  const auto write = [&](const Case& stored, std::string_view suffix) {
    const auto path = folder / fmt::format("{}{}.json", fault.name, suffix);
    if (std::filesystem::exists(path)) return;
    std::ofstream file(path);
    if (!(file << format_case(stored) << std::flush))
      throw UserError("cannot write " + path.string());
  };
  std::filesystem::create_directories(folder);
  Case failing = shrunk.smallest;
  failing.seed = 0;
  failing.recorded = RecordedVerdict{shrunk.finding.kind, shrunk.finding.on_gpu};
  failing.comment = fault.report.empty() ? std::string(fault.summary)
                                         : fmt::format("{} After {}.", fault.summary, fault.report);
  write(failing, "");
  write({.reduction = failing.reduction,
         .input = failing.input,
         .recorded = RecordedVerdict{},
         .comment = fmt::format("The case of {}.json, without the fault.", fault.name)},
        "-fixed");
}

// "33 (20 of 20)": the least over the default options and, in each binding, every set of options
// that shrinking ended with; and how many of the shrunk blocks are within 10% of it.
std::string against_sweep(const Fault& fault, const std::vector<const Shrunk*>& shrunk,
                          const Options& options, Judge& judge) {
  std::set<FieldValues> distinct{{}};
  for (const Shrunk* one : shrunk) {
    Reduction reduction = *one->smallest.reduction;
    for (reduction.reduce = 1; reduction.reduce <= 7; ++reduction.reduce) {
      distinct.insert(sweep_options(reduction));
    }
  }
  const std::vector<FieldValues> sweeps(distinct.begin(), distinct.end());
  std::vector<int> leasts(sweeps.size());
  const int limit = threads_of(std::ranges::min(shrunk, {}, threads_of));
  share_out(std::ssize(sweeps), options.jobs,
            [&](int i) { leasts[i] = least_failing_threads(fault, sweeps[i], limit, judge); });
  const int least = std::ranges::min(leasts);
  const auto near = std::ranges::count_if(
      shrunk, [&](const Shrunk* one) { return 10 * threads_of(one) <= 11 * least; });
  return fmt::format("{} ({} of {})", least, near, shrunk.size());
}

void print_shrunk(const Shrunk& shrunk) {
  std::string flags;
  for (const auto& [name, value] : values_of(*shrunk.smallest.reduction)) {
    flags += fmt::format(" --{} {}", name, value);
  }
  const auto& input = shrunk.smallest.input;
  fmt::print(stderr, "  {}{}; input {}; {} evaluations; passes with {}\n",
             name_of(shrunk.finding.kind), flags,
             input ? fmt::format("{}+{}", name_of(input->pattern), input->overrides.size()) : "any",
             shrunk.evaluations, shrunk.difference);
}

struct Totals {
  std::vector<int> median_cases;
  std::vector<int> evaluations;
  int always_found = 0;
};

void print_row(const Fault& fault, const std::vector<Hunt>& hunts, const Options& options,
               Judge& judge, Totals& totals) {
  std::vector<int> cases;
  std::vector<int> evaluations;
  std::vector<const Shrunk*> shrunk;
  std::set<std::string_view> kinds;
  for (const Hunt& one : hunts) {
    cases.push_back(one.cases.value_or(options.cases + 1));
    if (one.cases) kinds.insert(name_of(one.kind));
    if (one.unchecked > 0)
      kinds.insert(options.on == Executors::Gpu ? "not launched" : "unchecked");
    if (!one.shrunk) continue;
    shrunk.push_back(&*one.shrunk);
    evaluations.push_back(one.shrunk->evaluations);
    if (options.verbose) print_shrunk(*one.shrunk);
  }
  const auto found = std::ranges::count_if(cases, [&](int n) { return n <= options.cases; });
  const auto shown = [&](int n) { return n <= options.cases ? std::to_string(n) : "-"; };
  std::string shrinking = "- | - | -";
  if (!shrunk.empty()) {
    const auto [least, most] = std::ranges::minmax(shrunk, {}, threads_of);
    shrinking = fmt::format(
        "{}{} | {} | {}", threads_of(least),
        threads_of(most) > threads_of(least) ? fmt::format("-{}", threads_of(most)) : "",
        options.sweeps ? against_sweep(fault, shrunk, options, judge) : "-",
        median_of(evaluations));
    if (!options.corpus.empty()) write_twins(options.corpus, fault, *least);
  }
  fmt::print("| `{}`{} | {} | {} of {} | {} | {} | {} | {} |\n", fault.name,
             fault.target ? fmt::format(" on {}", name_of(*fault.target)) : "",
             name_of(fault.fault_class), found, options.seeds, shown(median_of(cases)),
             shown(std::ranges::max(cases)), fmt::join(kinds, ", "), shrinking);
  std::fflush(stdout);
  totals.median_cases.push_back(median_of(cases));
  totals.evaluations.insert(totals.evaluations.end(), evaluations.begin(), evaluations.end());
  totals.always_found += found == options.seeds ? 1 : 0;
}

int print_table(const Options& options) {
  Judge judge({.on = options.on});
  fmt::print(
      "| Fault | Class | Found | Median cases | Most cases | Shows as | Shrunk threads | Least "
      "(within 10%) | Median evaluations |\n|---|---|---|---|---|---|---|---|---|\n");
  std::vector<const Fault*> rows = options.faults;
  // The one judge looks for NVIDIA devices.
  if (options.on != Executors::Sim)
    std::erase_if(rows, [](const Fault* f) { return f->target.has_value(); });
  std::map<std::optional<Target>, Ground> grounds;
  for (const Fault* fault : rows) grounds.try_emplace(fault->target, fault->target);

  // A row is printed as soon as its starts are done, while those of later rows go on.
  std::vector<std::packaged_task<Hunt()>> starts;
  std::vector<std::future<Hunt>> results;
  for (const Fault* fault : rows) {
    for (int i = 0; i < options.seeds; ++i) {
      starts.emplace_back([&, fault, i] {
        return hunt(*fault, grounds.at(fault->target), i + 1, options.cases,
                    i < options.shrunk_seeds, judge);
      });
      results.push_back(starts.back().get_future());
    }
  }
  const std::jthread running(
      [&] { share_out(std::ssize(starts), options.jobs, [&](int i) { starts[i](); }); });
  Totals totals;
  for (auto result = results.begin(); const Fault* fault : rows) {
    std::vector<Hunt> hunts(options.seeds);
    for (Hunt& one : hunts) one = result++->get();
    print_row(*fault, hunts, options, judge, totals);
  }
  const auto tried = std::ssize(rows);
  fmt::print(
      "\nOn {}, {} of {} faults were found from every seed. Median over faults: {} cases. "
      "Median shrink: {} evaluations.\n",
      judge.description(), totals.always_found, tried, median_of(totals.median_cases),
      median_of(totals.evaluations));
  return totals.always_found == tried ? 0 : 1;
}

}  // namespace
}  // namespace redfuzz::fault_table

int main(int argc, char** argv) {
  using namespace redfuzz;
  try {
    if (const auto code = run_if_gpu_worker(argc, argv)) return *code;
    return fault_table::print_table(fault_table::parse_options(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
