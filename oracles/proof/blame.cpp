#include "oracles/proof/blame.hpp"

#include <fmt/core.h>

namespace redfuzz::proof {

std::vector<Doubt::Blamed> blame_for(const Claim& claim, std::int64_t output, std::int64_t element,
                                     Mark::Kind how) {
  const TermId root = claim.outputs[output];
  const std::vector<std::uint8_t> behind = terms_behind(claim.terms, {&root, 1});
  const std::string name = element_name(claim.input(), element);
  const std::string result = element_name(claim.output(), output);
  std::vector<std::uint8_t> holds(claim.terms.size());
  std::optional<SiteId> last_use;
  for (TermId id = 1; id < claim.terms.size(); ++id) {
    const Term& term = claim.terms[id];
    int holders = 0;
    for (int i = 0; i < term.arity(); ++i) holders += holds[term.args[i]];
    holds[id] = holders > 0 || (term.kind == Term::Kind::Input &&
                                static_cast<int>(term.args[0]) == claim.expectation.input &&
                                term.args[1] == claim.input().storage_index(element));
    if (holders == 0 || term.kind != Term::Kind::Apply) continue;
    if (how == Mark::Kind::Doubled && holders > 1 && behind[id]) {
      return {{term.site, fmt::format("both operands hold {}", name)}};
    }
    if (how == Mark::Kind::Lost || behind[id]) last_use = term.site;
  }
  std::vector<Doubt::Blamed> blamed;
  if (last_use) {
    blamed.push_back(
        {*last_use, how == Mark::Kind::Lost
                        ? fmt::format("the last use of {}", name)
                        : fmt::format("{} gets its value, with {} in it", result, name)});
  }
  if (how == Mark::Kind::Lost && claim.terms[root].kind == Term::Kind::Apply) {
    blamed.push_back(
        {claim.terms[root].site, fmt::format("{} gets its value, without {}", result, name)});
  }
  return blamed;
}

}  // namespace redfuzz::proof
