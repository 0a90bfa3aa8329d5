#include "ir/term.hpp"

namespace redfuzz {

std::vector<std::uint8_t> terms_behind(const Terms& terms, std::span<const TermId> roots) {
  std::vector<std::uint8_t> used(terms.size());
  for (const TermId root : roots) used[root] = 1;
  for (std::size_t id = terms.size(); id-- > 1;) {
    if (!used[id]) continue;
    for (int i = terms[id].arity(); i-- > 0;) used[terms[id].args[i]] = 1;
  }
  used[kNoTerm] = 0;
  return used;
}

}  // namespace redfuzz
