// The term of a pure operation's result. Operations that only move bytes become slices and joins,
// which is how both inputs and poison are followed byte by byte.
#pragma once

#include <array>

#include "sim/term_pool.hpp"

namespace redfuzz::sim {

struct Value {
  Bits bits = 0;
  TermId term = kNoTerm;
};

// How many bytes the operation reads from each of its sources; 0 for one that it lacks.
using SourceSizes = std::array<std::uint8_t, 4>;
SourceSizes source_sizes(Operation operation);

// kNoTerm if the result is the same for every input.
TermId term_of(TermPool& pool, Operation operation, SourceSizes sizes,
               const std::array<Value, 4>& sources);

// Both the bits and the term of one lane's result.
Value compute(TermPool& pool, Operation operation, Value a, Value b = {}, Value c = {});

}  // namespace redfuzz::sim
