// What the race check asks about values.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "sim/term_pool.hpp"

namespace redfuzz::sim {

enum class Likeness : std::uint8_t {
  // For every input, NaN and the sign of zero aside: up to the order of operands, and for operators
  // that do not round, up to their grouping. Any two undefined values count as the same.
  Same,
  // They are made of different inputs, or are float sums or products that are grouped differently.
  Different,
  // The same inputs, by steps that the rewriting cannot match. Only concrete inputs can tell.
  Undecided,
  // Likewise, with steps that round: Welford's update commutes only up to that.
  UndecidedAndRounded,
};

// Rewrites a run's terms, as far as they are asked about, into a form in which operands have one
// order and a compare-and-select has one spelling.
class Meanings {
 public:
  Likeness compare(const TermPool& pool, TermId a, TermId b);

 private:
  TermId meaning_of(const Terms& terms, TermId id);
  TermId meaning_of_select(const Terms& terms, const Term& select);
  bool same_regrouped(TermId a, TermId b) const;

  Likeness compare_makings(const Terms& terms, TermId a, TermId b);
  TermId intern(const Term& form);

  Terms forms_;
  std::unordered_multimap<Bits, TermId> by_hash_;
  std::vector<TermId> meanings_;                            // by the run's term
  std::map<std::pair<TermId, TermId>, Likeness> compared_;  // by the two meanings
  std::vector<std::uint32_t> visits_;  // by the run's term: the last walk that met it
  std::uint32_t walks_ = 0;
};

// Whether `part`, or some of its bytes, goes into `whole`.
bool draws_on(const TermPool& pool, TermId whole, TermId part);

}  // namespace redfuzz::sim
