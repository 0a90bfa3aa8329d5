#include "lower/strategy.hpp"

#include <array>

#include "lower/lower.hpp"

namespace redfuzz {

// "auto" takes the first that applies.
#define REDFUZZ_STRATEGIES(X) \
  X(kRedux)                   \
  X(kDppWave)                 \
  X(kDppCluster)              \
  X(kShuffleDown)             \
  X(kTwoStage)                \
  X(kSharedTree)              \
  X(kButterfly)               \
  X(kRaking)                  \
  X(kSharedAtomic)            \
  X(kTwoLaunch)               \
  X(kGlobalAtomic)            \
  X(kLastBlock)               \
  X(kCluster)                 \
  X(kShuffleScan)             \
  X(kSharedScan)

#define REDFUZZ_DECLARE_STRATEGY(name) extern const Strategy name;
#define REDFUZZ_POINT_AT_STRATEGY(name) &(name),
REDFUZZ_STRATEGIES(REDFUZZ_DECLARE_STRATEGY)

std::span<const Strategy* const> all_strategies() {
  static constexpr std::array kStrategies{REDFUZZ_STRATEGIES(REDFUZZ_POINT_AT_STRATEGY)};
  return kStrategies;
}

const Strategy* find_strategy(std::string_view name) {
  for (const Strategy* strategy : all_strategies()) {
    if (strategy->name == name) return strategy;
  }
  return nullptr;
}

std::vector<std::string_view> strategy_names() {
  std::vector<std::string_view> names;
  for (const Strategy* strategy : all_strategies()) names.push_back(strategy->name);
  return names;
}

}  // namespace redfuzz
