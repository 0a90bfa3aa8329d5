#include "cli/output.hpp"

#include "campaign/exhibit.hpp"
#include "campaign/log.hpp"
#include "model/error.hpp"
#include "report/escape.hpp"
#include "report/formats.hpp"

namespace redfuzz {

// A verdict stands even where it cannot be printed, so a failure here waits for conclude().
void say(const Options& options, std::string_view text) {
  try {
    (options.json ? log_info : print_result)(text);
  } catch (const CannotCheck&) {
    log_info(text);
  }
}

Campaign::Announce announcer(const Options& options) {
  return [&options](const Reported& reported) { say(options, finding_text(reported)); };
}

Item item_of(std::string name, const Verdict& verdict, const Reported* reported) {
  Item item{std::move(name), Item::Result::Passed, verdict_text(verdict)};
  for (const std::string& note : verdict.notes) item.message += "\nnote: " + note;
  if (verdict.status == Status::Unchecked) item.result = Item::Result::Unchecked;
  if (verdict.status == Status::Declined) item.result = Item::Result::Skipped;
  if (reported != nullptr) {
    item.result = reported->known ? Item::Result::Skipped : Item::Result::Failed;
    item.signature = reported->signature;
  }
  return item;
}

void say_trace(const Options& options, Case traced, const Verdict& verdict) {
  if (options.input.empty() && verdict.finding && verdict.finding->input) {
    traced.input = verdict.finding->input;
  }
  try {
    say(options, printable(trace_of(traced)));
  } catch (const CannotCheck& error) {
    log_warning(std::string("there is no trace: ") + error.what());
  }
}

ExitCode conclude(const Options& options, Summary summary) {
  const auto attempt = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const CannotCheck& error) {
      log_error(error.what());
      summary.ending = Ending::Incomplete;
    }
  };
  if (!options.junit.empty()) attempt([&] { write_file(options.junit, summary_junit(summary)); });
  if (!options.sarif.empty()) attempt([&] { write_file(options.sarif, summary_sarif(summary)); });
  if (!options.markdown.empty())
    attempt([&] { write_file(options.markdown, summary_markdown(summary)); });

  std::string text;
  for (const Item& item : summary.items) {
    const bool told_by_finding = !item.signature.empty() && summary.settings.command != "replay";
    const bool is_news = item.result != Item::Result::Passed || summary.items.size() == 1;
    if (options.verbose || (is_news && !told_by_finding)) text += item_text(item);
  }
  if (options.verbose && !summary.coverage.empty()) text += coverage_report(summary.coverage);
  text += closing_text(summary);
  if (options.json) log_info(text);
  attempt([&] { print_result(options.json ? summary_json(summary, Detail::Brief) : text); });
  return summary.exit_code();
}

}  // namespace redfuzz
