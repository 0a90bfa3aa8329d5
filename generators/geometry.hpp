// The classes of thread geometry that reductions tend to treat differently.
#pragma once

#include <cstdint>

#include "model/reduction.hpp"

namespace redfuzz {

// A group's size against the warp's.
enum class GroupClass : std::uint8_t {
  OneThread,
  SubWarpPower,
  SubWarpOther,
  OneWarp,
  WarpsPower,
  WarpsOther,
  WarpsAndOne,  // one thread more or less than whole warps
  WarpsRagged,
};
constexpr auto enum_names(GroupClass /*tag*/) {
  return name_list("one-thread", "sub-warp-2^k", "sub-warp-other", "one-warp", "2^k-warps",
                   "whole-warps", "warps+-1", "ragged-warps");
}

// Where a group's threads lie in the block.
enum class GroupLayout : std::uint8_t {
  Whole,        // the group is the block
  Packed,       // runs of threads, none of which crosses a warp's edge needlessly
  Straddling,   // runs of threads that start inside a warp and end in another
  Interleaved,  // every n-th thread
  Scattered,    // x and z around a parallel y
};
constexpr auto enum_names(GroupLayout /*tag*/) {
  return name_list("whole-block", "packed", "straddling", "interleaved", "scattered");
}

GroupClass group_class_of(int group_size, int wave);
inline GroupClass group_class_of(const Reduction& reduction) {
  return group_class_of(reduction.group_size(), wave_width(reduction.target));
}
GroupLayout group_layout_of(const Reduction& reduction);

}  // namespace redfuzz
