#include "ir/term.hpp"

namespace redfuzz {

std::vector<std::uint8_t> terms_behind(const Terms& terms, std::span<const TermId> roots) {
  std::vector<std::uint8_t> used(terms.size());
  for (const TermId root : roots) used[root] = 1;
  for (std::size_t id = terms.size(); id-- > 1;) {
    if (!used[id]) continue;
    const Term& term = terms[id];
    // No branch on the arity, which changes from one term to the next.
    for (int i = 0, arity = term.arity(); i < 4; ++i) used[term.args[i] & -TermId{i < arity}] = 1;
  }
  used[kNoTerm] = 0;
  return used;
}

}  // namespace redfuzz
