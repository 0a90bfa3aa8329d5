// What a run was asked to do and what it found. Every report is a view of this.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/coverage.hpp"
#include "model/fields.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

std::string_view program_version();

enum ExitCode : std::uint8_t { Clean = 0, Found = 1, BadUsage = 2, NotChecked = 3 };

// Takes the cases whose number is `index` modulo `count`.
struct Shard {
  int index = 0, count = 1;

  bool operator==(const Shard&) const = default;
};

struct Settings {
  std::string command;
  std::uint64_t seed = 0;
  std::string subject = "builtin";
  std::string fault;
  FieldValues pins;
  std::string on = "auto";
  Shard shard;
  bool keep_going = false;
  std::optional<std::int64_t> cases;  // over all shards
  std::optional<double> seconds;
  std::vector<std::string> baseline;
  std::string corpus;

  // Whether case N is the same case under both.
  bool draws_like(const Settings& other) const;
};

struct Tally {
  std::array<std::int64_t, enum_names(Status{}).size()> counts{};
  std::int64_t launched = 0;     // cases that ran on a GPU
  std::int64_t gpu_kernels = 0;  // distinct ones assembled for it

  std::int64_t& operator[](Status status) { return counts[static_cast<std::size_t>(status)]; }
  std::int64_t operator[](Status status) const { return counts[static_cast<std::size_t>(status)]; }
  std::int64_t cases() const;
};

// One root cause.
struct Reported {
  std::string signature;
  Finding finding;                     // of the shrunk case
  std::optional<std::int64_t> number;  // of the first case that showed it; none for a stored one
  std::int64_t count = 0;              // of the cases that showed it
  bool known = false;                  // it is in the baseline
  std::string description;             // the shrunk case, as the flags that give it
  std::string input;                   // in words
  Dim3 block;
  Target target = Target::Sm90;
  std::int64_t original_threads = 0;
  int evaluations = 0;          // that shrinking took
  std::string nearest_passing;  // how that case differs
  std::string versions;
  std::string source_file;  // that `check` was given
  std::string folder;       // empty if it has none of its own
  std::string case_file;    // empty if it could not be stored
  std::string overrides;    // options that change that case: " --fault NAME"

  // The command that shows it again.
  std::string repro_command() const;
};

// A case that the user named: a file, or one point of a kernel's parameters.
struct Item {
  enum class Result : std::uint8_t { Passed, Failed, Unchecked, Skipped };

  std::string name;
  Result result = Result::Passed;
  std::string message;
  std::string signature;  // of the finding that tells more, if any
};
constexpr auto enum_names(Item::Result /*tag*/) {
  return name_list("passed", "failed", "unchecked", "skipped");
}

enum class Ending : std::uint8_t {
  Running,  // or killed
  Finished,
  Interrupted,
  Incomplete,  // something that was asked for is missing: a shard, part of a sweep, a file
};
constexpr auto enum_names(Ending /*tag*/) {
  return name_list("running", "finished", "interrupted", "incomplete");
}

// In Summary::shapes, for each Status and for a shape that has not run.
constexpr std::string_view kShapeLetters = "ptF?-";
constexpr char kShapeNotRun = '.';

struct Summary {
  Settings settings;
  std::string executors;
  Ending ending = Ending::Running;
  std::optional<std::int64_t> next;  // the case that a resumed run starts from; none once merged
  double seconds = 0;
  Tally tally;
  std::int64_t replayed = 0;  // corpus and baseline cases, which the tally leaves out
  std::vector<Reported> findings;
  std::vector<std::string> resolved;            // baseline signatures that no longer reproduce
  std::map<std::string, std::int64_t> reasons;  // why cases went unchecked: the first few kinds
  std::vector<std::string> notes;
  std::vector<Item> items;
  Coverage coverage;
  std::string shapes;  // for a sweep, one letter a block shape

  Reported* find(std::string_view signature);
  void add_reason(const std::string& reason, std::int64_t count);
  std::int64_t new_findings() const;
  std::int64_t count_of(Item::Result result) const;
  // For a sweep: the failing block with the fewest threads.
  std::optional<Dim3> smallest_failing_block() const;
  ExitCode exit_code() const;
};

}  // namespace redfuzz
