#include <fmt/format.h>

#include <algorithm>

#include "campaign/interrupt.hpp"
#include "campaign/log.hpp"
#include "cli/commands.hpp"
#include "cli/kernel_cases.hpp"
#include "cli/output.hpp"
#include "cli/reading.hpp"
#include "model/error.hpp"

namespace redfuzz {
namespace {

void find_passing_neighbour(Evidence& evidence, std::int64_t number, KernelCases& cases,
                            Judges& judges) {
  for (const std::int64_t other : cases.neighbours(number)) {
    try {
      const Case neighbour = cases.at(other);
      const Status status = judges.judge({&neighbour, 1}).front().verdict.status;
      if (status != Status::Proved && status != Status::Tested) continue;
      evidence.shrunk.nearest_passing = neighbour;
      evidence.shrunk.difference =
          fmt::format("{} in place of {}", cases.name_at(other), cases.name_at(number));
      return;
    } catch (const std::runtime_error& error) {
      log_detail(error.what());  // the run itself reports that point
    }
  }
}

void note_failing_points(Summary& summary) {
  constexpr std::size_t kMostNamed = 8;
  for (const Reported& reported : summary.findings) {
    Words names;
    for (const Item& item : summary.items) {
      if (item.signature == reported.signature && names.size() < kMostNamed)
        names.push_back(item.name);
    }
    const std::int64_t others = reported.count - std::ssize(names);
    summary.notes.push_back(fmt::format("{} at {}{}", reported.signature, fmt::join(names, ", "),
                                        others > 0 ? fmt::format(" and {} more", others) : ""));
  }
}

}  // namespace

ExitCode run_check(const Options& options) {
  const Settings settings = settings_of(options, {.keep_going = true});
  KernelCases cases(options);
  if (options.trace && cases.varies())
    throw UserError("--trace shows one case: give single values");
  if (cases.varies()) catch_interrupts();
  Judges judges(judging_of(options, settings, Effort::Thorough));
  Campaign campaign({.settings = settings}, OutputFolder(options.out, options.command), judges,
                    cases.uncompiled_at(0), jobs_of(options), announcer(options));
  Summary& summary = campaign.summary();

  // A point that does not compile is unchecked. If none does, the input is at fault.
  std::int64_t refused = 0;
  const Hooks hooks{.observe =
                        [&](const Outcome& outcome, const Reported* reported) {
                          if (outcome.bad_input && ++refused == cases.count())
                            throw UserError(outcome.verdict.reason);
                          if (options.trace && outcome.verdict.status != Status::Unchecked) {
                            say_trace(options, cases.at(0), outcome.verdict);
                          }
                          const std::string name = cases.varies() ? cases.name_at(outcome.number)
                                                                  : options.paths.front();
                          summary.items.push_back(item_of(name, outcome.verdict, reported));
                        },
                    .narrow =
                        [&](Evidence& evidence, const Outcome& outcome) {
                          find_passing_neighbour(evidence, outcome.number, cases, judges);
                        }};
  campaign.recall();
  campaign.run({cases.count(), [&](std::int64_t number) { return cases.at(number); }}, hooks);
  if (cases.varies()) note_failing_points(summary);
  if (interrupted()) summary.ending = Ending::Incomplete;
  return conclude(options, campaign.finish());
}

}  // namespace redfuzz
