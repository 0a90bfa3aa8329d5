#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "report/summary.hpp"

namespace redfuzz {

// Plain text, for a terminal or a log.
std::string finding_text(const Reported& reported);
std::string item_text(const Item& item);
// What follows the findings and items: unchecked cases, notes, and the closing lines.
std::string closing_text(const Summary& summary);
// "rows.cu:12", or for a built-in kernel "instruction 12"
std::string site_text(const Site& site);
// "1 new finding", "clean"
std::string headline(const Summary& summary);
// "2,000 cases: 1,900 proved, 100 tested"
std::string tally_text(const Tally& tally);
// Trimmed, with the margin before each line but the first.
std::string indented(std::string_view text, std::string_view margin);
// "1 case", "25,670 cases"
std::string counted(std::int64_t count, std::string_view noun);

// With a sweep's map, which resuming and merging need, or without.
enum class Detail : std::uint8_t { Brief, Full };
std::string summary_json(const Summary& summary, Detail detail);
std::string finding_json(const Reported& reported);
// These two throw UserError, also for a newer format.
Summary parse_summary(std::string_view text);
Reported parse_finding(std::string_view text);

// Cases, a tab and the combination, one a line. It can be megabytes, so it stays out of the JSON.
std::string coverage_table(const Coverage& coverage);
Coverage parse_coverage_table(std::string_view text);

std::string summary_junit(const Summary& summary);
std::string summary_sarif(const Summary& summary);
std::string summary_markdown(const Summary& summary);

}  // namespace redfuzz
