#include "shrink/inputs.hpp"

#include <algorithm>

#include "generators/inputs.hpp"
#include "shrink/passes.hpp"

namespace redfuzz::shrinking {
namespace {

constexpr int kHotPlaces = 12;
constexpr std::int64_t kMostSpelledOut = 1 << 16;
constexpr std::size_t kMostRuns = 8;

// What a one-hot input holds everywhere else.
Bits neutral_value(const InputMaker& maker, const Input& like, int index, const Buffer& buffer) {
  const Input first_is_hot{.pattern = Pattern::OneHot, .seed = like.seed, .positions = {0}};
  return load_element(maker.make(first_is_hot)[index], buffer.type,
                      buffer.storage_index(buffer.elements() - 1));
}

}  // namespace

std::vector<Input> one_hot_inputs(const Input& input, const Contract& contract) {
  if (input.pattern == Pattern::Uniform || !input.positions.empty()) return {};
  return InputMaker(contract).sweep(0, kHotPlaces);
}

std::vector<Input> spell_out_input(const Input& input, const Contract& contract) {
  const auto& buffers = contract.buffers;
  // A background has one type, so it serves one buffer.
  if (input.pattern == Pattern::Uniform ||
      std::ranges::count(buffers, Role::Input, &Buffer::role) != 1) {
    return {};
  }
  const int index = std::ranges::find(buffers, Role::Input, &Buffer::role) - buffers.begin();
  const Buffer& buffer = buffers[index];
  if (buffer.elements() == 0 || buffer.elements() > kMostSpelledOut) return {};

  const InputMaker maker(contract);
  Input spelled{.pattern = Pattern::Uniform,
                .background = neutral_value(maker, input, index, buffer)};
  const Input bare = spelled;
  const Bytes storage = maker.make(input)[index];
  for (std::int64_t element = 0; element < buffer.elements(); ++element) {
    const Bits value = load_element(storage, buffer.type, buffer.storage_index(element));
    if (value != spelled.background) spelled.overrides.push_back({index, element, value});
  }
  return {bare, spelled};
}

std::vector<Input> thin_input(const Input& input, const Contract& contract) {
  std::vector<Input> inputs;
  const std::size_t count = input.overrides.size();
  for (std::size_t runs = 1; runs <= kMostRuns && runs < 2 * count; runs *= 2) {
    for (std::size_t run = runs; run-- > 0;) {
      auto& kept = inputs.emplace_back(input).overrides;
      kept.erase(kept.begin() + count * run / runs, kept.begin() + count * (run + 1) / runs);
    }
  }
  for (std::size_t i = 0; i < count && count <= kMostRuns; ++i) {
    Input::Element& set = inputs.emplace_back(input).overrides[i];
    set.value = from_integer(contract.buffers[set.buffer].type, 1);
  }
  for (std::size_t i = 0; i < input.positions.size(); ++i) {
    for (const auto position : smaller_numbers(input.positions[i], 0, 32)) {
      inputs.emplace_back(input).positions[i] = position;
    }
  }
  inputs.emplace_back(input).seed = 0;
  return inputs;
}

}  // namespace redfuzz::shrinking
