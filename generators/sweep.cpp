#include <algorithm>
#include <vector>

#include "generators/cases.hpp"
#include "generators/random.hpp"
#include "lower/strategy.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

// Fields left open take what the strategy is for, where the usual default would leave it idle.
void suit_strategy(FieldValues& values) {
  const auto named = values.find("strategy");
  const Strategy* strategy = named != values.end() ? find_strategy(named->second) : nullptr;
  if (strategy == nullptr) return;
  if (strategy->level() == Level::Scan) values.try_emplace("scan", "inclusive");
  if (strategy->level() == Level::Grid) values.try_emplace("split", "2");
  if (strategy->name == "redux") values.try_emplace("type", "i32");
}

}  // namespace

Dim3 block_shape(int index) {
  static const std::vector<Dim3> shapes = [] {
    std::vector<Dim3> all;
    for (int z = 1; !why_invalid_block({1, 1, z}); ++z) {
      for (int y = 1; y * z <= kMaxBlockThreads; ++y) {
        for (int x = 1; x * y * z <= kMaxBlockThreads; ++x) all.push_back({x, y, z});
      }
    }
    std::ranges::stable_sort(all, {}, &Dim3::count);
    return all;
  }();
  return shapes.at(index);
}

std::optional<Case> swept_case(const CaseSpace& space, std::uint64_t seed, int index) {
  static const Reduction usual = reduction_from({});
  FieldValues values;
  for (const auto& [key, allowed] : space.domain()) {
    if (key == "rank") continue;
    const CaseSpace::Limit* limit = space.limit_of(key);
    const bool keeps_default = allowed.size() > 1 && limit != nullptr && limit->allows(usual);
    if (!keeps_default) values[key] = allowed.front();
  }
  if (space.is_lowering()) suit_strategy(values);
  values["block"] = field_named("block").format({.block = block_shape(index)});
  Reduction reduction = unchecked_reduction_from(values);
  if (!space.contains(reduction) && reduction.shape.size() == 1) {
    reduction.shape.insert(reduction.shape.begin(), 1);  // for a subject that takes only matrices
    reduction.axes = {1};
  }
  if (!space.contains(reduction)) return std::nullopt;
  return Case{.reduction = std::move(reduction), .seed = RandomBits(seed, index).next() >> 32};
}

}  // namespace redfuzz
