#include <fmt/format.h>

#include "campaign/describe.hpp"
#include "campaign/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/reading.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "report/escape.hpp"

namespace redfuzz {
namespace {

// A recorded verdict is about one compiler, which --subject may reach by another route.
bool is_built_again(const Case& stored, const Settings& settings) {
  if (is_lowering(stored.subject)) return is_lowering(settings.subject);
  return stored.subject == settings.subject || settings.subject.starts_with("cmd:");
}

}  // namespace

ExitCode run_replay(const Options& options) {
  const Settings settings = settings_of(options, {.keep_going = true});
  std::vector<StoredCase> cases = load_cases(options.paths);
  if (cases.empty()) {
    throw CannotCheck(
        fmt::format("no case ran: {} holds no case file", fmt::join(options.paths, ", ")));
  }
  std::string overrides;
  if (!options.subject.empty()) overrides += " --subject " + shell_word(options.subject);
  if (!options.fault.empty()) overrides += " --fault " + shell_word(options.fault);
  bool built_again = false;
  for (StoredCase& stored : cases) {
    if (!stored.content.reduction || !is_built_again(stored.content, settings)) continue;
    apply_subject(options, stored.content);
    built_again = true;
  }
  if (!overrides.empty() && !built_again) {
    throw UserError(fmt::format("{} applies to none of these cases: they are another subject's",
                                overrides.substr(1)));
  }

  catch_interrupts();
  Judges judges(judging_of(options, settings, Effort::Quick));
  // The first case starts its subject, which may be unknown.
  at_place(cases.front().path, [&] { return judges.batch_size_for(cases.front().content); });
  Campaign campaign({.settings = settings}, OutputFolder(options.out, options.command), judges,
                    cases.front().content, jobs_of(options), announcer(options));
  Summary& summary = campaign.summary();
  const auto item_for = [&](const Outcome& outcome) {
    const StoredCase& stored = cases[outcome.number];
    if (outcome.bad_input) throw UserError(stored.path + ": " + outcome.verdict.reason);
    const bool ran = outcome.verdict.status != Status::Unchecked;
    return replay_item(stored, outcome.verdict,
                       ran ? judges.for_case(stored.content).executors() : Executors::Auto);
  };
  const Hooks hooks{.observe =
                        [&](const Outcome& outcome, const Reported* reported) {
                          Item& item = summary.items.emplace_back(item_for(outcome));
                          if (reported != nullptr) item.signature = reported->signature;
                          if (item.result == Item::Result::Unchecked &&
                              outcome.verdict.status != Status::Unchecked) {
                            --summary.tally[outcome.verdict.status];
                            ++summary.tally[Status::Unchecked];
                            summary.add_reason(item.message, 1);
                          }
                        },
                    .stored_as = [&](const Outcome& outcome) -> std::optional<std::string> {
                      if (item_for(outcome).result != Item::Result::Failed) return std::nullopt;
                      return cases[outcome.number].path;
                    },
                    .overrides = overrides};
  campaign.run(series_of(cases), hooks);
  if (interrupted()) summary.ending = Ending::Incomplete;
  return conclude(options, campaign.finish());
}

}  // namespace redfuzz
