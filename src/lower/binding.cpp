#include "lower/binding.hpp"

#include <algorithm>

namespace redfuzz {
namespace {

void place_in_warps(Binding& binding, int width) {
  if (binding.stride >= width) {
    binding.warps = binding.size;
    return;
  }
  binding.together = binding.size;
  const int bundle = binding.size * binding.stride;  // the threads of `stride` interleaved groups
  for (int i = 0; i < std::min(binding.groups / binding.stride, width); ++i) {
    const int first = i * bundle % width;
    if (i > 0 && first == 0) break;  // the pattern repeats
    // Of the bundle's leaders, the one that is nearest to the end of its warp.
    const int lane = std::min(first + binding.stride, width) - 1;
    binding.together = std::min(binding.together, (width - 1 - lane) / binding.stride + 1);
    binding.warps = std::max(binding.warps, (lane + bundle - binding.stride) / width + 1);
  }
}

}  // namespace

Binding analyse_binding(const Reduction& reduction, unsigned axes) {
  Binding binding{.axes = axes};
  bool started = false;
  bool interrupted = false;
  for (int axis = 0; axis < 3; ++axis) {
    const int extent = reduction.block[axis];
    if (extent == 1 && !reduction.dynamic_block) continue;
    if (axes >> axis & 1) {
      if (!started) binding.stride = binding.groups;
      binding.evenly_spaced = !interrupted;
      binding.size *= extent;
      started = true;
    } else {
      interrupted = started;
      binding.groups *= extent;
    }
  }
  binding.contiguous =
      binding.evenly_spaced && (reduction.dynamic_block ? (axes & 1) != 0 : binding.stride == 1);

  const int width = warp_width(reduction.target);
  if (binding.evenly_spaced) place_in_warps(binding, width);
  if (reduction.block.count() <= width) binding.together = binding.size;
  if (binding.together < binding.size) {
    const bool aligned = binding.contiguous && (binding.size % width == 0 || binding.groups == 1);
    binding.spread = aligned && !reduction.dynamic_block ? Spread::Aligned : Spread::Anywhere;
  }
  return binding;
}

}  // namespace redfuzz
