// The contribution proof: from the terms of one run, that every output holds each of its inputs as
// often as it must, and nothing else.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/term.hpp"
#include "model/contract.hpp"
#include "model/input.hpp"
#include "model/rows.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// One expectation, and what a run left in its output.
struct Claim {
  const Contract& contract;
  const Expectation& expectation;
  const Rows& rows;
  const Terms& terms;
  std::span<const TermId> outputs;  // by element

  const Buffer& input() const { return contract.buffers[expectation.input]; }
  const Buffer& output() const { return contract.buffers[expectation.output]; }
};

// Why there is no proof. It is a failure only once one of its witnesses has been run and fails.
struct Doubt {
  struct Blamed {
    SiteId site;
    std::string what;
  };

  std::string cause;
  std::string explanation;     // one sentence, without its end
  std::optional<SiteId> site;  // the instruction that it is about
  std::vector<Mark> marks;
  std::vector<Input> witnesses;  // the smallest inputs that should show it
  std::vector<Blamed> blamed;    // where no one instruction is at fault
  std::string output;            // the element that it is about, if one
};

// Nothing if the claim holds for every input, up to rounding. Outputs that are constants are left
// to the comparison with the reference.
std::optional<Doubt> doubt_about(const Claim& claim);

// For any operator: whether this output ignores elements of its row, or uses others.
std::optional<Doubt> doubt_about_dependence(const Claim& claim, std::int64_t output);

}  // namespace redfuzz
