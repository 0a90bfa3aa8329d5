#include "report/summary.hpp"

#include <algorithm>
#include <numeric>

#include "generators/cases.hpp"
#include "report/escape.hpp"

namespace redfuzz {

bool Settings::draws_like(const Settings& other) const {
  return command == other.command && seed == other.seed && subject == other.subject &&
         fault == other.fault && pins == other.pins;
}

std::int64_t Tally::cases() const {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

std::string Reported::repro_command() const {
  if (case_file.empty()) return "";
  // Under both executors, the simulator's verdict would come first and hide the GPU's.
  const bool gpu_only = finding.on_gpu && finding.kind != FindingKind::Disagreement;
  return "redfuzz repro " + shell_word(case_file) + overrides + (gpu_only ? " --on gpu" : "");
}

Reported* Summary::find(std::string_view signature) {
  const auto found = std::ranges::find(findings, signature, &Reported::signature);
  return found == findings.end() ? nullptr : &*found;
}

void Summary::add_reason(const std::string& reason, std::int64_t count) {
  constexpr std::size_t kMostReasons = 10;
  const bool has_room = reasons.size() < kMostReasons || reasons.contains(reason);
  reasons[has_room ? reason : "other reasons"] += count;
}

std::int64_t Summary::new_findings() const {
  return std::ranges::count(findings, false, &Reported::known);
}

std::int64_t Summary::count_of(Item::Result result) const {
  return std::ranges::count(items, result, &Item::result);
}

std::optional<Dim3> Summary::smallest_failing_block() const {
  const std::size_t index = shapes.find(kShapeLetters[static_cast<int>(Status::Failed)]);
  if (index == std::string::npos) return std::nullopt;
  return block_shape(static_cast<int>(index));
}

ExitCode Summary::exit_code() const {
  if (new_findings() > 0 || count_of(Item::Result::Failed) > 0) return Found;
  const bool none_ran = tally.cases() == tally[Status::Declined];
  const bool cut_short = ending == Ending::Running || ending == Ending::Incomplete;
  return none_ran || cut_short || !reasons.empty() ? NotChecked : Clean;
}

}  // namespace redfuzz
