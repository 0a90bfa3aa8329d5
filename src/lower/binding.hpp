// How the groups of a block lie across its warps.
#pragma once

#include <cstdint>

#include "model/reduction.hpp"

namespace redfuzz {

// The lanes that one shuffle reaches, which the lowering calls a warp. In a 64-lane wave, gfx10 and
// gfx11 permute only within each half.
constexpr int warp_width(Target target) {
  return target == Target::Gfx1030W64 || target == Target::Gfx1100W64 ? 32 : wave_width(target);
}

enum class Spread : std::uint8_t {
  InWarp,    // no group leaves its warp
  Aligned,   // each group starts a warp and fills all its warps but perhaps the last
  Anywhere,  // groups start and end in the middle of warps
};

struct Binding {
  unsigned axes = 1;  // as Reduction::reduce
  int size = 1;       // members a group
  int groups = 1;
  bool evenly_spaced = true;  // member n of a group is n * stride threads after its leader
  int stride = 1;
  bool contiguous = true;  // evenly spaced, with a stride of 1
  int together = 1;        // in every group, this many of the first members share a warp
  int warps = 1;           // the most that one evenly spaced group touches
  Spread spread = Spread::InWarp;

  bool operator==(const Binding&) const = default;
};

// For a kernel that reads its block size at run time, it leaves out what holds by chance of size:
// that an axis of extent 1 is absent, or that groups line up with warps.
Binding analyse_binding(const Reduction& reduction, unsigned axes);

}  // namespace redfuzz
