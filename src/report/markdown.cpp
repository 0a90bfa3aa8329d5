#include <fmt/core.h>

#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {

std::string summary_markdown(const Summary& summary) {
  std::string text = fmt::format("## redfuzz {}: {}\n\n", markdown_text(summary.settings.command),
                                 headline(summary));
  if (!summary.findings.empty()) {
    text += "| Finding | State | Cases | Threads |\n|---|---|--:|--:|\n";
    for (const Reported& reported : summary.findings) {
      text +=
          fmt::format("| {} | {} | {} | {} |\n", markdown_text(reported.signature),
                      reported.known ? "known" : "**new**", reported.count, reported.block.count());
    }
    text += "\n";
  }
  for (const Reported& reported : summary.findings) {
    text += markdown_block(finding_text(reported)) + "\n";
  }
  std::string rest;
  for (const Item& item : summary.items) {
    if (item.result != Item::Result::Passed || summary.items.size() == 1) rest += item_text(item);
  }
  return text + markdown_block(rest + closing_text(summary));
}

}  // namespace redfuzz
