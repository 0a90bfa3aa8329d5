#pragma once

#include <cstdint>
#include <vector>

#include "model/contract.hpp"
#include "model/input.hpp"
#include "model/rows.hpp"

namespace redfuzz {

// Makes inputs for one contract, which must outlive it. Every pattern keeps to values for which the
// contract's operators have one right answer, up to the oracle's bound.
class InputMaker {
 public:
  explicit InputMaker(const Contract& contract);
  InputMaker(InputMaker&&) noexcept;
  ~InputMaker();

  // The storage of the Input and Filled buffers; the others are left empty.
  Memory make(const Input& input) const;

  // `count` recipes, the most revealing first: Distinct, then every pattern that suits the
  // operators, then one-hots and ties at the edges of warps and rows and at random places.
  // For a checked sum, Negative is the tripwire, on which the kernel must trap.
  std::vector<Input> battery(std::uint64_t seed, int count) const;

  // Recipes in which each position of a row takes its turn as the hot or extreme one, and for
  // argmin and argmax ties with others. Past `most` recipes, positions are sampled.
  std::vector<Input> sweep(std::uint64_t seed, int most) const;

  struct Reader;

 private:
  template <class Recipes>
  std::vector<Input> take_turns(std::uint64_t seed, int most, Recipes recipes) const;

  const Contract& contract_;
  std::vector<std::vector<Reader>> readers_;  // by buffer
};

}  // namespace redfuzz
