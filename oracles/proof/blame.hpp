// Which instruction to show for an element that an output holds too seldom or too often.
#pragma once

#include "model/verdict.hpp"
#include "oracles/proof.hpp"

namespace redfuzz::proof {

// `how` is Lost, Doubled, or Offending for an element of another row. Empty where the element is
// only ever copied, as a copy makes no term.
std::vector<Doubt::Blamed> blame_for(const Claim& claim, std::int64_t output, std::int64_t element,
                                     Mark::Kind how);

}  // namespace redfuzz::proof
