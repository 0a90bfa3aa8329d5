// What the race check asks about values.
#pragma once

#include <unordered_map>
#include <vector>

#include "sim/term_pool.hpp"

namespace redfuzz::sim {

// Rewrites a run's terms, as far as they are asked about, into a form in which operands have one
// order and a compare-and-select has one spelling.
class Meanings {
 public:
  // Whether the two are equal for every input, NaN and the sign of zero aside: up to the order of
  // operands, and for operators that do not round, up to their grouping. Any two undefined values
  // count as the same.
  bool same(const TermPool& pool, TermId a, TermId b);

 private:
  TermId meaning_of(const Terms& terms, TermId id);
  TermId meaning_of_select(const Terms& terms, const Term& select);
  bool same_regrouped(TermId a, TermId b) const;

  TermId intern(const Term& form);

  Terms forms_;
  std::unordered_multimap<Bits, TermId> by_hash_;
  std::vector<TermId> meanings_;  // by the run's term
};

// Whether `part`, or some of its bytes, goes into `whole`.
bool draws_on(const TermPool& pool, TermId whole, TermId part);

}  // namespace redfuzz::sim
