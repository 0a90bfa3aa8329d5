#include <algorithm>
#include <random>

#include "campaign/describe.hpp"
#include "campaign/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/reading.hpp"
#include "cli/search.hpp"
#include "faults/faults.hpp"
#include "generators/cases.hpp"

namespace redfuzz {
namespace {

// Otherwise a clean run would read as a fault that was missed.
void note_unused_fault(const Series& series, Summary& summary) {
  constexpr std::int64_t kMostTried = 5000;
  const Settings& settings = summary.settings;
  if (settings.fault.empty() || !summary.findings.empty() || summary.tally.cases() == 0) return;
  const std::int64_t tried = std::min(*summary.next, kMostTried);
  for (std::int64_t number = 0; number < tried; ++number) {
    if (fault_applies(*series.at(number)->reduction, settings.fault)) return;
  }
  summary.notes.push_back(
      "the fault has nothing to edit in these cases: it may need more of them, other pins or an "
      "AMD --target");
}

}  // namespace

ExitCode run_fuzz(const Options& options) {
  constexpr double kUsualSeconds = 60;
  catch_interrupts();
  auto [start, folder] =
      start_search(options, {.seed = std::random_device()(), .seconds = kUsualSeconds});
  const Settings settings = start.settings;
  const CaseSpace space = space_of(settings.subject, settings.pins);
  const CaseGenerator generator(space);
  const Series series{
      .count = kEndless,
      .at =
          [&](std::int64_t number) {
            return for_subject(generator.at(settings.seed, number), settings);
          },
      .coverage_cell = [&](const Case& drawn) { return coverage_cell(space, *drawn.reduction); }};

  Judges judges(judging_of(options, settings, Effort::Quick));
  Campaign campaign(std::move(start), std::move(folder), judges, *series.at(0), jobs_of(options),
                    announcer(options));
  campaign.recall();
  campaign.keep_progress();
  campaign.run(series, {.narrow = [&](Evidence& evidence, const Outcome& outcome) {
                 shrink_found(evidence, *outcome.root, space, judges);
               }});
  note_unused_fault(series, campaign.summary());
  return conclude(options, campaign.finish());
}

}  // namespace redfuzz
