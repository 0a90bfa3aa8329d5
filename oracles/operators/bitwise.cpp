#include <functional>

#include "oracles/operators/operator.hpp"

namespace redfuzz::oracle {

void bitwise(const Problem& problem, std::span<Allowed> allowed) {
  switch (problem.expectation.op) {
    case Op::And: fold_integers(problem, ~Bits{0}, std::bit_and{}, allowed); break;
    case Op::Or: fold_integers(problem, 0, std::bit_or{}, allowed); break;
    default: fold_integers(problem, 0, std::bit_xor{}, allowed);
  }
}

}  // namespace redfuzz::oracle
