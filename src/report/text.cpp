#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "generators/cases.hpp"
#include "model/text.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

std::string with_commas(std::int64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string size_text(const Reported& reported) {
  const std::int64_t threads = reported.block.count();
  std::string text =
      fmt::format("{} ({})", format_dim3(reported.block), counted(threads, "thread"));
  if (reported.original_threads > threads) {
    text += fmt::format(", shrunk from {}", with_commas(reported.original_threads));
  }
  return text;
}

}  // namespace

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  for (const char letter : trimmed(text)) {
    result += letter;
    if (letter == '\n') result += margin;
  }
  return result;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string site_text(const Site& site) {
  return fmt::format("{}{}", site.file.empty() ? "instruction " : site.file + ":", site.line);
}

std::string finding_text(const Reported& reported) {
  const Finding& finding = reported.finding;
  std::string text = fmt::format("{} {}\n  {}\n", reported.known ? "KNOWN" : "FINDING",
                                 reported.signature, indented(finding.explanation, "  "));
  for (const Site& site : finding.sites) {
    text += fmt::format("    {}: {}\n", site_text(site), site.what);
  }
  for (const Mismatch& mismatch : finding.mismatches) {
    text += fmt::format("    {}: expected {}, got {}\n", mismatch.element, mismatch.expected,
                        mismatch.actual);
  }
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<9}{}\n", label, value);
  };
  add("case", reported.description);
  add("block", size_text(reported));
  add("input", reported.input);
  add("passes", reported.nearest_passing.empty() ? "" : "with " + reported.nearest_passing);
  if (finding.on_gpu) {
    add("GPU", fmt::format("failed {} of {}", finding.failed_runs, counted(finding.runs, "run")));
  }
  add("repro", reported.repro_command());
  return printable(text);
}

std::string item_text(const Item& item) {
  return printable(fmt::format("{}: {}\n", item.name, indented(item.message, "  ")));
}

std::string headline(const Summary& summary) {
  const std::int64_t fresh = summary.new_findings();
  const std::int64_t known = std::ssize(summary.findings) - fresh;
  std::string text;
  switch (summary.exit_code()) {
    case Clean:
      text = known > 0 ? "no new finding" : "clean";
      if (summary.settings.command == "replay") text = "no verdict changed";
      break;
    case Found:
      text = summary.settings.command == "replay"
                 ? counted(summary.count_of(Item::Result::Failed), "verdict") + " changed"
                 : counted(fresh, known > 0 ? "new finding" : "finding");
      break;
    default:
      text = summary.tally.cases() == summary.tally[Status::Declined] ? "no case ran"
                                                                      : "not all checked";
  }
  return known > 0 ? fmt::format("{} ({} known)", text, known) : text;
}

std::string tally_text(const Tally& tally) {
  std::vector<std::string> parts;
  for (const Status status : all_of_enum<Status>()) {
    if (tally[status] == 0) continue;
    parts.push_back(fmt::format("{} {}", with_commas(tally[status]), name_of(status)));
  }
  if (tally.launched > 0) parts.push_back(with_commas(tally.launched) + " ran on a GPU");
  return fmt::format("{}{}{}", counted(tally.cases(), "case"), parts.empty() ? "" : ": ",
                     fmt::join(parts, ", "));
}

std::string closing_text(const Summary& summary) {
  std::string text;
  if (summary.items.empty()) {  // an item gives its own reason
    for (const auto& [reason, count] : summary.reasons) {
      text += fmt::format("UNCHECKED {}: {}\n", counted(count, "case"), indented(reason, "  "));
    }
    for (const Reported& reported : summary.findings) {
      if (reported.count < 2) continue;
      text += fmt::format("{}: {}\n", reported.signature, counted(reported.count, "case"));
    }
  }
  for (const std::string& signature : summary.resolved) {
    text +=
        fmt::format("RESOLVED {} no longer reproduces: take it out of the baseline\n", signature);
  }
  for (const std::string& note : summary.notes) text += note + "\n";
  if (!summary.shapes.empty()) {
    const auto not_run = std::ranges::count(summary.shapes, kShapeNotRun);
    text += fmt::format("swept {} of {}", with_commas(kBlockShapes - not_run),
                        counted(kBlockShapes, "block shape"));
    if (const auto block = summary.smallest_failing_block()) {
      text += fmt::format("; the smallest that fails is {} ({})", format_dim3(*block),
                          counted(block->count(), "thread"));
    }
    text += "\n";
  }
  if (!summary.coverage.empty()) {
    text += fmt::format("coverage: {} of plan and geometry\n",
                        counted(std::ssize(summary.coverage), "combination"));
  }
  text += fmt::format("{}; {}; {:.2f} s on {}", headline(summary), tally_text(summary.tally),
                      summary.seconds, summary.executors);
  if (summary.settings.command == "fuzz") text += fmt::format("; seed {}", summary.settings.seed);
  if (summary.ending != Ending::Finished) text += fmt::format("; {}", name_of(summary.ending));
  return printable(text + "\n");
}

}  // namespace redfuzz
