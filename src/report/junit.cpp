#include <fmt/core.h>

#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

// One test a finding, one for each named case that has none, and one for the run as a whole.
std::vector<Item> junit_tests(const Summary& summary) {
  std::vector<Item> tests;
  for (const Reported& reported : summary.findings) {
    const bool replayed = summary.settings.command == "replay";
    tests.push_back({replayed ? reported.case_file : reported.signature,
                     reported.known ? Item::Result::Skipped : Item::Result::Failed,
                     finding_text(reported)});
  }
  for (const std::string& signature : summary.resolved) {
    tests.push_back(
        {signature, Item::Result::Passed, "No longer reproduces: take it out of the baseline."});
  }
  for (const Item& item : summary.items) {
    if (item.signature.empty()) tests.push_back(item);
  }
  const bool unexplained = summary.exit_code() == NotChecked && summary.reasons.empty();
  if (summary.items.empty() || unexplained) {
    const bool unchecked = unexplained || !summary.reasons.empty();
    tests.push_back({summary.settings.command,
                     unchecked ? Item::Result::Unchecked : Item::Result::Passed,
                     closing_text(summary)});
  }
  return tests;
}

}  // namespace

std::string summary_junit(const Summary& summary) {
  constexpr auto kElements = name_list("system-out", "failure", "error", "skipped");
  const std::string suite = markup_text("redfuzz." + summary.settings.command);
  std::array<int, kElements.size()> counts{};
  std::string body;
  const std::vector<Item> tests = junit_tests(summary);
  for (const Item& test : tests) {
    const auto result = static_cast<std::size_t>(test.result);
    ++counts[result];
    const std::string message = markup_text(test.message);
    const std::string attribute =
        test.result == Item::Result::Passed
            ? ""
            : fmt::format(R"( message="{}")", message.substr(0, message.find('\n')));
    body += fmt::format(
        "    <testcase classname=\"{0}\" name=\"{1}\">\n      <{2}{3}>{4}</{2}>\n    </testcase>\n",
        suite, markup_text(test.name), kElements[result], attribute, message);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                     suite, tests.size(), counts[1], counts[2], counts[3], summary.seconds, body);
}

}  // namespace redfuzz
