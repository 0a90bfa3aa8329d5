// Where each lane of an AMD lane move takes its value from.
#pragma once

#include <array>
#include <cstdint>

#include "ir/operation.hpp"
#include "model/target.hpp"

namespace redfuzz {

struct LaneSource {
  enum class Kind : std::uint8_t {
    Lane,  // source a of `lane`; poison if that lane is inactive
    Old,   // the lane's own source b; poison if there is none
    Zero,
    Disputed,  // the manuals and emulators disagree
  };
  Kind kind = Kind::Lane;
  int lane = 0;
};

// `controls` are this lane's sources c, d and e. Throws CannotCheck for a move or control that the
// target lacks. A Swizzle with FetchInactive stands for the start of whole-wave mode, which would
// switch inactive lanes on; it throws CannotCheck too, unless there are none.
LaneSource amd_lane_source(Target target, Operation operation, int lane, std::uint64_t active,
                           const std::array<Bits, 3>& controls);

}  // namespace redfuzz
