// Sets of lanes, and the loops over a whole warp that are worth vector instructions.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "model/type.hpp"

namespace redfuzz::sim {

using LaneMask = std::uint64_t;

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }
constexpr int first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr int last_lane(LaneMask lanes) { return 63 - std::countl_zero(lanes); }

// for (int lane : EachLane(mask))
class EachLane {
 public:
  explicit EachLane(LaneMask lanes) : left_(lanes) {}
  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  int operator*() const { return first_lane(left_); }
  void operator++() { left_ &= left_ - 1; }
  bool operator==(const EachLane&) const = default;

 private:
  LaneMask left_;
};

LaneMask lanes_equal_to(const Bits* values, Bits value, int width);
void copy_lanes(Bits* to, const Bits* from, LaneMask lanes);

// "lane 3" or "lanes 0..15, 31"
std::string format_lanes(LaneMask lanes);

}  // namespace redfuzz::sim
