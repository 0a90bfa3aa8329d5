#include "oracles/operators/operator.hpp"

namespace redfuzz::oracle {
namespace {

// Follows where the maps so far take 0, and their slope.
struct Composition {
  int half;
  Bits slope = 1;
  Bits image_of_zero = 0;

  void add(Bits map) {
    slope *= map >> half;
    image_of_zero = (map >> half) * image_of_zero + map;
  }
  Allowed result() const { return {.bits = slope << half | (image_of_zero & low_bits(half))}; }
};

}  // namespace

void affine(const Problem& problem, std::span<Allowed> allowed) {
  fold_rows(problem, problem.integers, Composition{4 * size_of(problem.output)}, allowed);
}

}  // namespace redfuzz::oracle
