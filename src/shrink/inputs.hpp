#pragma once

#include <vector>

#include "model/contract.hpp"
#include "model/input.hpp"

namespace redfuzz::shrinking {

// One-hot inputs at a row's edges and at a few other places.
std::vector<Input> one_hot_inputs(const Input& input, const Contract& contract);
// The same values, written out as overrides of a neutral background, so that they can be thinned.
std::vector<Input> spell_out_input(const Input& input, const Contract& contract);
// Without runs of overrides, then with plainer values and earlier positions.
std::vector<Input> thin_input(const Input& input, const Contract& contract);

}  // namespace redfuzz::shrinking
