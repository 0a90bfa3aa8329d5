#include "generators/geometry.hpp"

#include <bit>

namespace redfuzz {

GroupClass group_class_of(int group_size, int wave) {
  const bool is_power = std::has_single_bit(static_cast<unsigned>(group_size));
  if (group_size == 1) return GroupClass::OneThread;
  if (group_size < wave) return is_power ? GroupClass::SubWarpPower : GroupClass::SubWarpOther;
  if (group_size == wave) return GroupClass::OneWarp;
  const int rest = group_size % wave;
  if (rest == 0) return is_power ? GroupClass::WarpsPower : GroupClass::WarpsOther;
  return rest == 1 || rest == wave - 1 ? GroupClass::WarpsAndOne : GroupClass::WarpsRagged;
}

GroupLayout group_layout_of(const Reduction& reduction) {
  if (reduction.groups() == 1) return GroupLayout::Whole;
  int runs = 0;  // of reduced axes, among those longer than 1
  bool starts_reduced = false;
  bool previous = false;
  int below = 1;
  for (int axis = 0; axis < 3; below *= reduction.block[axis++]) {
    if (reduction.block[axis] == 1) continue;
    const bool reduced = (reduction.reduce >> axis & 1) != 0;
    starts_reduced |= reduced && below == 1;
    runs += reduced && !previous ? 1 : 0;
    previous = reduced;
  }
  if (runs == 2) return GroupLayout::Scattered;
  if (runs == 1 && !starts_reduced) return GroupLayout::Interleaved;
  const int wave = wave_width(reduction.target);
  const int size = reduction.group_size();
  const bool is_aligned = size % wave == 0 || wave % size == 0 || reduction.block.count() <= wave;
  return is_aligned ? GroupLayout::Packed : GroupLayout::Straddling;
}

}  // namespace redfuzz
