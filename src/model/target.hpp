#pragma once

#include <cstdint>

#include "model/names.hpp"

namespace redfuzz {

// RDNA targets run 32 lanes unless their name ends in -w64.
enum class Target : std::uint8_t {
  Sm75,
  Sm80,
  Sm86,
  Sm89,
  Sm90,
  Gfx90a,
  Gfx942,
  Gfx1030,
  Gfx1100,
  Gfx1200,
  Gfx1030W64,
  Gfx1100W64,
  Gfx1200W64,
};

constexpr auto enum_names(Target /*tag*/) {
  return name_list("sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "gfx90a", "gfx942", "gfx1030",
                   "gfx1100", "gfx1200", "gfx1030-w64", "gfx1100-w64", "gfx1200-w64");
}

constexpr int kMaxWave = 64;
constexpr int kMaxBlockThreads = 1024;

constexpr bool is_amd(Target target) { return target >= Target::Gfx90a; }
constexpr bool is_cdna(Target target) {
  return target == Target::Gfx90a || target == Target::Gfx942;
}
constexpr int wave_width(Target target) {
  return is_cdna(target) || target >= Target::Gfx1030W64 ? 64 : 32;
}
// The name that compilers know.
constexpr std::string_view architecture_of(Target target) {
  return name_of(target).substr(0, name_of(target).find('-'));
}

struct Dim3 {
  int x = 1, y = 1, z = 1;

  constexpr std::int64_t count() const { return std::int64_t{x} * y * z; }
  constexpr int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr int& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  // The coordinates of the n-th thread or block, x running fastest.
  constexpr Dim3 index_of(std::int64_t n) const {
    return {static_cast<int>(n % x), static_cast<int>(n / x % y), static_cast<int>(n / x / y)};
  }
  bool operator==(const Dim3&) const = default;
};

}  // namespace redfuzz
