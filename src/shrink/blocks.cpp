// Whether a block fails turns on how its groups meet the edges of warps, so stepping down one
// extent at a time stops far above the least failing block. These passes jump instead.
#include <algorithm>
#include <bit>

#include "shrink/passes.hpp"

namespace redfuzz::shrinking {
namespace {

constexpr int kTinyBlock = 6;

Reduction with_block(const Reduction& reduction, Dim3 block, const CaseSpace& space) {
  Reduction changed = reduction;
  changed.block = block;
  return refitted(changed, reduction, space);
}

// Every block of this many threads that uses no axis but the reduction's own, and x and y.
void add_factorings(const Reduction& reduction, int threads, const CaseSpace& space,
                    Candidates& candidates) {
  const int most_z = reduction.block.z > 1 ? threads : 1;
  for (int z = 1; z <= most_z; ++z) {
    for (int y = 1; y * z <= threads; ++y) {
      if (threads % (y * z) != 0) continue;
      const Dim3 block{threads / (y * z), y, z};
      // With three axes in use, two have been tried and found too few.
      if (most_z > 1 && reduction.block.y > 1 && std::min(y, z) == 1) continue;
      candidates.push_back(with_block(reduction, block, space));
    }
  }
}

void sort_by_threads(Candidates& candidates) {
  std::ranges::stable_sort(candidates, {}, [](const Reduction& r) { return r.block.count(); });
}

}  // namespace

// The same groups on fewer axes.
Candidates flatten_block(const Reduction& reduction, const CaseSpace& space) {
  const int group = reduction.group_size();
  const int groups = reduction.groups();
  const auto [x, y, z] = reduction.block;
  const std::pair<Dim3, unsigned> forms[] = {{{group, groups, 1}, 1},
                                             {{groups, group, 1}, 2},
                                             {{group, groups, 1}, reduction.reduce},
                                             {{x, y * z, 1}, reduction.reduce},
                                             {{x, y * z, 1}, 3},
                                             {{x * y, z, 1}, 3}};
  Candidates candidates;
  for (const auto& [block, reduce] : forms) {
    Reduction changed = reduction;
    changed.block = block;
    changed.reduce = reduce;
    candidates.push_back(refitted(changed, reduction, space));
  }
  return candidates;
}

// The counts of threads at which something new first happens, in every arrangement.
Candidates probe_blocks(const Reduction& reduction, const CaseSpace& space) {
  const int wave = wave_width(reduction.target);
  Candidates candidates;
  if (const CaseSpace::Limit* listed = space.limit_of("block")) {
    for (const std::string& text : listed->values) {
      Reduction changed = reduction;
      listed->field->parse(changed, text);
      if (changed.block.count() >= reduction.block.count()) continue;
      candidates.push_back(refitted(changed, reduction, space));
    }
    sort_by_threads(candidates);
    return candidates;
  }
  for (int threads = 1; threads < reduction.block.count(); ++threads) {
    const bool is_power = std::has_single_bit(static_cast<unsigned>(threads));
    const bool is_past_power = std::has_single_bit(static_cast<unsigned>(threads - 1));
    const bool is_past_warp = threads > wave && threads <= 3 * wave + 2 && threads % wave <= 2;
    const bool opens_second_warp = threads > wave && threads <= wave + 4;
    if (threads <= kTinyBlock || is_power || is_past_power || is_past_warp || opens_second_warp) {
      add_factorings(reduction, threads, space, candidates);
    }
  }
  return candidates;
}

// Interleaved groups all reach the second warp, which groups of consecutive threads do not.
Candidates probe_other_binding(const Reduction& reduction, const CaseSpace& space) {
  if (reduction.groups() == 1) return {};
  Reduction turned = reduction;
  turned.reduce = reduction.reduce == 1 ? 2 : 1;
  turned.block = {reduction.group_size(), reduction.groups(), 1};
  if (turned.reduce == 2) std::swap(turned.block.x, turned.block.y);
  return probe_blocks(turned, space);
}

Candidates cut_block(const Reduction& reduction, const CaseSpace& space) {
  Candidates candidates;
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto extent :
         smaller_numbers(reduction.block[axis], 1, wave_width(reduction.target))) {
      Dim3 block = reduction.block;
      block[axis] = extent;
      candidates.push_back(with_block(reduction, block, space));
    }
  }
  sort_by_threads(candidates);
  return candidates;
}

// Two extents at once: one moves a little, and the other is as large as still makes the block less.
Candidates trade_block_axes(const Reduction& reduction, const CaseSpace& space) {
  const Dim3 original = reduction.block;
  Candidates candidates;
  for (int moved = 0; moved < 3; ++moved) {
    for (int filled = 0; filled < 3; ++filled) {
      if (moved == filled || original[filled] == 1) continue;
      const int extent = original[moved];
      for (const int other :
           {extent / 2, extent - 2, extent - 1, extent + 1, extent + 2, extent * 2}) {
        if (other < 1 || (moved == 2 && extent == 1)) continue;
        Dim3 block = original;
        block[moved] = other;
        block[filled] = 1;
        block[filled] = (original.count() - 1) / block.count();
        if (block[filled] > 0) candidates.push_back(with_block(reduction, block, space));
      }
    }
  }
  sort_by_threads(candidates);
  return candidates;
}

Candidates nudge_block(const Reduction& reduction, const CaseSpace& space) {
  const int wave = wave_width(reduction.target);
  Candidates candidates;
  for (int step = 0; step < 5; ++step) {
    for (int axis = 0; axis < 3; ++axis) {
      const int extent = reduction.block[axis];
      const int others[] = {extent - 1, extent + 1, extent - wave, extent / 2, extent * 2};
      Dim3 block = reduction.block;
      block[axis] = others[step];
      if (block[axis] > 0 && (extent > 1 || axis == 0)) {
        candidates.push_back(with_block(reduction, block, space));
      }
    }
  }
  return candidates;
}

}  // namespace redfuzz::shrinking
