// A strategy is one way to combine the states that threads hold. Each is a file under strategies/.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lower/binding.hpp"
#include "model/reduction.hpp"

namespace redfuzz {

class Worksite;
class State;
struct Row;
struct Stage;
struct Team;

using Objection = std::optional<std::string_view>;

enum class Level : std::uint8_t { Group, Scan, Grid };

inline Objection applies_always(const Reduction& /*reduction*/, const Binding& /*binding*/) {
  return {};
}

// It has one of `reduce`, `scan` and `deliver`. Every thread of the block calls that, and `value`
// is variables.
struct Strategy {
  std::string_view name;
  Objection (*why_not)(const Reduction& reduction, const Binding& binding) = applies_always;
  bool by_lanes = false;  // needs no memory or barrier for a group that stays in its warp

  // Leaves the group's total in the leader's `value`, or if the stage says so in every member's.
  void (*reduce)(Worksite& site, const Stage& stage, const Team& team,
                 const State& value) = nullptr;
  // Replaces `value` by the total of the earlier members. If the row takes several rounds, it
  // returns the group's total.
  State (*scan)(Worksite& site, const Stage& stage, const Team& team, const State& value) = nullptr;
  // Gets the row's results stored, given this block's share of it in the leader.
  void (*deliver)(Worksite& site, const Row& row, const State& value) = nullptr;
  // The body of a second launch, if it needs one.
  void (*finish)(Worksite& site, const Row& row) = nullptr;

  Level level() const { return reduce ? Level::Group : scan ? Level::Scan : Level::Grid; }
};

// In the order in which "auto" tries them.
std::span<const Strategy* const> all_strategies();
// Null if there is none.
const Strategy* find_strategy(std::string_view name);

}  // namespace redfuzz
