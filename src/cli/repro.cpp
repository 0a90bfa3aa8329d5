// `repro` and `shrink`: one case, which the second also makes smaller.
#include "campaign/describe.hpp"
#include "campaign/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/reading.hpp"
#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

ExitCode run_one_case(const Options& options, const StoredCase& stored, Judges& judges,
                      Hooks hooks) {
  const Case& content = stored.content;
  Campaign campaign({.settings = settings_of(options)}, OutputFolder(options.out, options.command),
                    judges, content, 1, announcer(options));
  hooks.observe = [&](const Outcome& outcome, const Reported* reported) {
    if (outcome.bad_input) throw UserError(outcome.verdict.reason);
    if (options.trace)
      say_trace(options, outcome.failed ? *outcome.failed : content, outcome.verdict);
    const std::string name = stored.path.empty() ? description_of(content) : stored.path;
    campaign.summary().items.push_back(item_of(name, outcome.verdict, reported));
  };
  campaign.run({1, [&](std::int64_t /*number*/) { return content; }}, hooks);
  return conclude(options, campaign.finish());
}

// The target stays, since the finding belongs to it.
CaseSpace shrinking_space(const Case& failed) {
  if (!failed.reduction) return CaseSpace({});
  subject_of(failed);
  return space_of(failed.subject, {{"target", std::string(name_of(failed.reduction->target))}});
}

}  // namespace

ExitCode run_repro(const Options& options) {
  const StoredCase stored = one_case_of(options);
  Judges judges(judging_of(options, settings_of(options), Effort::Thorough));
  Hooks hooks;
  if (!stored.path.empty() && options.out.empty()) {
    hooks.stored_as = [&](const Outcome& /*outcome*/) { return stored.path; };
  }
  return run_one_case(options, stored, judges, hooks);
}

ExitCode run_shrink(const Options& options) {
  const StoredCase stored = one_case_of(options);
  const CaseSpace space = shrinking_space(stored.content);
  Judges judges(judging_of(options, settings_of(options), Effort::Thorough));
  return run_one_case(options, stored, judges,
                      {.narrow = [&](Evidence& evidence, const Outcome& /*outcome*/) {
                        catch_interrupts();
                        shrink_evidence(evidence, space, judges);
                      }});
}

}  // namespace redfuzz
