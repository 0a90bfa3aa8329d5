#include "generators/coverage.hpp"

#include <fmt/format.h>

#include <set>

#include "generators/geometry.hpp"
#include "lower/lower.hpp"
#include "model/text.hpp"

namespace redfuzz {

std::string coverage_cell(const CaseSpace& space, const Reduction& reduction) {
  std::string decisions;
  if (space.is_lowering()) {
    decisions = fmt::to_string(fmt::join(plan_decisions(reduction), " "));
  } else {
    decisions = fmt::format("{} {}", name_of(reduction.op), name_of(reduction.type));
    if (reduction.scan != Scan::None) decisions.append(" ").append(name_of(reduction.scan));
    for (const auto& [name, value] : reduction.knobs)
      decisions += fmt::format(" {}={}", name, value);
  }
  return fmt::format("{} | {} {}", decisions, name_of(group_class_of(reduction)),
                     name_of(group_layout_of(reduction)));
}

std::string coverage_report(const Coverage& coverage) {
  struct Tally {
    std::int64_t cases = 0;
    std::int64_t combinations = 0;
    std::set<std::string_view> decisions;
    std::set<std::string_view> geometries;
  };
  std::map<std::string_view, Tally> by_strategy;
  std::map<std::string_view, std::int64_t> by_class;
  for (const auto& [name, cases] : coverage) {
    const std::string_view cell = name;
    const std::size_t bar = std::min(cell.rfind('|'), cell.size());
    const auto decisions = split(trimmed(cell.substr(0, bar)), " ");
    const std::string_view geometry = trimmed(cell.substr(std::min(bar + 1, cell.size())));
    if (decisions.empty()) continue;
    Tally& tally = by_strategy[decisions[0]];
    tally.cases += cases;
    ++tally.combinations;
    tally.decisions.insert(decisions.begin() + 1, decisions.end());
    tally.geometries.insert(geometry);
    for (const auto word : split(geometry, " ")) by_class[word] += cases;
  }
  constexpr std::string_view kRow = "{:<16}{:>10}{:>11}{:>12}{:>14}\n";
  std::string report = fmt::format(kRow, "", "cases", "decisions", "geometries", "combinations");
  for (const auto& [strategy, tally] : by_strategy) {
    report += fmt::format(kRow, strategy, tally.cases, tally.decisions.size(),
                          tally.geometries.size(), tally.combinations);
  }
  for (const auto& [word, cases] : by_class) report += fmt::format("{:<16}{:>10}\n", word, cases);
  return report;
}

}  // namespace redfuzz
