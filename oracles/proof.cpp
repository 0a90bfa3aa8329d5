#include "oracles/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/validity.hpp"
#include "oracles/proof/doubts.hpp"

namespace redfuzz {
namespace proof {
namespace {

// Tells whether a partial holds exactly the ranks that it spans.
class RowChecker {
 public:
  RowChecker(const Partials& partials, std::size_t terms, std::size_t ranks)
      : partials_(partials), visited_(terms), seen_(ranks), verified_(terms) {}

  bool is_whole(const Partial& whole) {
    if (whole.is_run || verified_[whole.origin]) return true;
    const Rank length = whole.end - whole.first;
    if (partials_.counts_repeats() ? whole.count != length : whole.count < length) return false;
    // With the right count, no repeat goes unnoticed: it would leave a rank unseen.
    ++round_;
    Rank found = 0;
    for (open_ = {whole.origin}; !open_.empty();) {
      const TermId id = open_.back();
      open_.pop_back();
      if (id == kNoTerm || std::exchange(visited_[id], round_) == round_) continue;
      const Partial& partial = partials_[id];
      if (!partial.is_run) {
        open_.push_back(partial.left);
        open_.push_back(partial.right);
        continue;
      }
      for (Rank rank = partial.first; rank < partial.end; ++rank) {
        found += std::exchange(seen_[rank], round_) != round_;
      }
    }
    return verified_[whole.origin] = found == length;
  }

 private:
  const Partials& partials_;
  std::vector<std::uint32_t> visited_, seen_;  // the round in which each was last met
  std::vector<bool> verified_;
  std::vector<TermId> open_;
  std::uint32_t round_ = 0;
};

std::optional<Doubt> doubt_in_pass(const Claim& claim, const Partials& partials,
                                   std::size_t ranks) {
  RowChecker checker(partials, claim.terms.size(), ranks);
  const bool has_one_answer_for_one = is_arg(claim.expectation.op);
  for (std::size_t output = 0; output < claim.outputs.size(); ++output) {
    const auto [row, length, position] = claim.rows.results()[output];
    const TermId root = claim.outputs[output];
    if (claim.terms[root].kind == Term::Kind::Constant && length <= has_one_answer_for_one)
      continue;
    const Partial partial = partials.as_output(root, length);
    const Rank start = start_of(claim.rows, row);
    const bool has_initial = !partials.needs_initial() || partial.initials == 1 ||
                             (partial.initials > 1 && !partials.counts_repeats());
    if (partial.flaw != Flaw::None || partial.first != start || partial.end != start + length ||
        !has_initial || !checker.is_whole(partial)) {
      Doubt doubt = explain(claim, partials, output);
      doubt.output = element_name(claim.output(), output);
      return doubt;
    }
  }
  return std::nullopt;
}

}  // namespace
}  // namespace proof

std::optional<Doubt> doubt_about(const Claim& claim) {
  using proof::Partials;
  if (!Partials::follows(claim)) {
    // Sampled inputs can miss one lost element of a long row.
    constexpr int kLongRow = 512;
    const std::int64_t last = std::ssize(claim.outputs) - 1;
    if (last >= 0 && claim.rows.results()[last].length >= kLongRow) {
      if (auto doubt = doubt_about_dependence(claim, last)) return doubt;
    }
    return Doubt{.cause = "unknown",
                 .explanation = fmt::format("the proof has no rules for this {}",
                                            name_of(claim.expectation.op))};
  }
  const std::vector<proof::Rank> ranks = proof::ranks_of(claim);
  const Partials partials(claim, ranks, Partials::Half::Low);
  if (auto doubt = proof::doubt_in_pass(claim, partials, ranks.size())) return doubt;
  if (std::ranges::none_of(claim.outputs,
                           [&](TermId root) { return partials.covers_half_only(root); })) {
    return std::nullopt;
  }
  return proof::doubt_in_pass(claim, Partials(claim, ranks, Partials::Half::High), ranks.size());
}

}  // namespace redfuzz
