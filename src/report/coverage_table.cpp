#include <limits>

#include "model/text.hpp"
#include "report/formats.hpp"

namespace redfuzz {

std::string coverage_table(const Coverage& coverage) {
  std::string text;
  for (const auto& [cell, cases] : coverage) {
    text.append(std::to_string(cases)).append("\t").append(cell).append("\n");
  }
  return text;
}

Coverage parse_coverage_table(std::string_view text) {
  constexpr std::int64_t kMostCases = std::numeric_limits<std::int64_t>::max() >> 16;
  Coverage coverage;
  for (const std::string_view line : split(trimmed(text), "\n")) {
    const std::string_view cases = line.substr(0, line.find('\t'));
    coverage.emplace_hint(coverage.end(), trimmed(line.substr(cases.size())),
                          parse_integer(cases, 0, kMostCases));
  }
  return coverage;
}

}  // namespace redfuzz
