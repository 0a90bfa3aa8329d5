#include "judge/wrong_value.hpp"

#include <fmt/core.h>

#include "ir/sites.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

std::string first_mismatch(const Finding& finding) {
  const Mismatch& first = finding.mismatches.front();
  return fmt::format("{} is {}, but should be {}.", first.element, first.actual, first.expected);
}

// Says so if the position that an output holds is wrong only by the tie rule.
void explain_tie(Finding& finding, const Claim& claim, std::int64_t output, const Memory& input,
                 Bits expected, Bits actual) {
  const auto row = claim.rows.elements(claim.rows.results()[output].row);
  if (expected >= row.size() || actual >= row.size()) return;
  const Buffer& buffer = claim.input();
  const auto value_at = [&](Bits position) {
    return format_value(buffer.type, load_element(input[claim.expectation.input], buffer.type,
                                                  buffer.storage_index(row[position])));
  };
  if (value_at(expected) != value_at(actual)) return;
  finding.cause = "tie";
  finding.explanation += fmt::format(
      " {} and {} tie at {}, and the {} position must win.", element_name(buffer, row[expected]),
      element_name(buffer, row[actual]), value_at(actual), name_of(claim.expectation.tie));
}

}  // namespace

void explain_wrong_value(Finding& finding, const Workload& workload, const Reference& reference,
                         const Run& run, const Memory& input) {
  finding.cause = "value";
  finding.explanation = first_mismatch(finding);
  const Contract& contract = workload.contract;
  const std::string& wrong = finding.mismatches.front().element;
  for (int index = 0; index < std::ssize(contract.expectations); ++index) {
    const Expectation& expectation = contract.expectations[index];
    const Claim claim{contract, expectation, reference.rows(index), run.terms,
                      run.outputs[expectation.output]};
    const Buffer& buffer = claim.output();
    if (!wrong.starts_with(buffer.name + "[")) continue;
    std::int64_t output = 0;
    while (output + 1 < buffer.elements() && element_name(buffer, output) != wrong) ++output;

    // Where the input steers, this run's terms leave out what lost a comparison.
    const auto doubt = run.steered_by_input ? std::nullopt : doubt_about_dependence(claim, output);
    if (doubt) return explain_by_doubt(finding, workload, *doubt);
    if (is_arg(expectation.op)) {
      explain_tie(
          finding, claim, output, input, reference.allowed(input, index)[output].first,
          load_element(run.memory[expectation.output], buffer.type, buffer.storage_index(output)));
    }
    return;
  }
}

void explain_by_doubt(Finding& finding, const Workload& workload, const Doubt& doubt) {
  finding.cause = doubt.cause;
  finding.explanation = fmt::format("{}{}. {}", doubt.explanation,
                                    doubt.site ? ", at " + place_of(workload, *doubt.site) : "",
                                    "For the failing input, " + first_mismatch(finding));
  finding.marks = doubt.marks;
  finding.sites.clear();
  if (doubt.site) finding.sites = {site_of(workload, *doubt.site, doubt.explanation)};
  for (const auto& [site, what] : doubt.blamed)
    finding.sites.push_back(site_of(workload, site, what));
}

}  // namespace redfuzz
