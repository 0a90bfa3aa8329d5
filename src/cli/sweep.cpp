#include "campaign/describe.hpp"
#include "campaign/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/reading.hpp"
#include "cli/search.hpp"
#include "generators/cases.hpp"
#include "model/text.hpp"

namespace redfuzz {
namespace {

// A kernel that reads its block size at run time serves many shapes, each with inputs of its own.
constexpr int kInputsForSharedKernel = 4;

Case first_case(const Series& series) {
  for (std::int64_t number = 0; number < series.count; ++number) {
    if (std::optional<Case> found = series.at(number)) return *found;
  }
  throw UserError("no block shape fits the options given");
}

}  // namespace

ExitCode run_sweep(const Options& options) {
  catch_interrupts();
  auto [start, folder] = start_search(options, {.keep_going = true});
  start.shapes.resize(kBlockShapes, kShapeNotRun);
  const Settings settings = start.settings;
  const CaseSpace space = space_of(settings.subject, settings.pins);
  const Series series{
      .count = kBlockShapes,
      .at = [&](std::int64_t number) -> std::optional<Case> {
        const std::optional<Case> swept =
            swept_case(space, settings.seed, static_cast<int>(number));
        if (!swept) return std::nullopt;
        return for_subject(*swept, settings);
      },
      .coverage_cell = [&](const Case& swept) { return coverage_cell(space, *swept.reduction); }};

  const Case first = first_case(series);
  JudgeOptions judging = judging_of(options, settings, Effort::Quick);
  if (first.reduction->dynamic_block) judging.gpu_inputs = kInputsForSharedKernel;
  Judges judges(judging);
  Campaign campaign(std::move(start), std::move(folder), judges, first, jobs_of(options),
                    announcer(options));
  Summary& summary = campaign.summary();
  const Hooks hooks{
      .observe =
          [&](const Outcome& outcome, const Reported* /*reported*/) {
            summary.shapes[outcome.number] =
                kShapeLetters[static_cast<int>(outcome.verdict.status)];
          },
      // Shapes come from the fewest threads up, so this block is already the smallest.
      .narrow =
          [&](Evidence& evidence, const Outcome& outcome) {
            FieldValues pins = settings.pins;
            pins["block"] = format_dim3(block_shape(static_cast<int>(outcome.number)));
            shrink_found(evidence, *outcome.root, space_of(settings.subject, pins), judges);
          }};
  campaign.recall();
  campaign.keep_progress();
  campaign.run(series, hooks);
  const std::int64_t wanted =
      std::min<std::int64_t>(kBlockShapes, settings.cases.value_or(kBlockShapes));
  if (*summary.next < wanted) summary.ending = Ending::Incomplete;
  return conclude(options, campaign.finish());
}

}  // namespace redfuzz
