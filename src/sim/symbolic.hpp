// The term of a pure operation's result. Operations that only move bytes become slices and joins,
// which is how both inputs and poison are followed byte by byte.
#pragma once

#include <array>

#include "sim/lanes.hpp"
#include "sim/term_pool.hpp"

namespace redfuzz::sim {

struct Value {
  Bits bits = 0;
  TermId term = kNoTerm;
};

// Which lanes of a register hold more than plain bits.
struct Shadow {
  LaneMask tracked = 0;    // those with a term, and the unwritten
  LaneMask unwritten = 0;  // they get their poison when first read
};

// A view of one register, or of a bank's first.
struct Lanes {
  Bits* bits = nullptr;
  TermId* terms = nullptr;
  Shadow* shadow = nullptr;

  TermId term(int lane) const { return has_lane(shadow->tracked, lane) ? terms[lane] : kNoTerm; }
  Value operator[](int lane) const { return {bits[lane], term(lane)}; }
};

// How many bytes the operation reads from each of its sources; 0 for one that it lacks.
using SourceSizes = std::array<std::uint8_t, 4>;
SourceSizes source_sizes(Operation operation);

// kNoTerm if the result is the same for every input.
TermId term_of(TermPool& pool, Operation operation, SourceSizes sizes,
               const std::array<Value, 4>& sources);

// term_of() for each of `lanes`. Returns those that get a term.
LaneMask terms_of_lanes(TermPool& pool, Operation operation, SourceSizes sizes,
                        const std::array<Lanes, 4>& sources, LaneMask lanes, TermId* results);

// Both the bits and the term of one lane's result.
Value compute(TermPool& pool, Operation operation, Value a, Value b = {}, Value c = {});

}  // namespace redfuzz::sim
