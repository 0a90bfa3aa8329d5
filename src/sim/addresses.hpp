// Every buffer and variable sits in the middle of its own window of addresses, so that an access
// beyond either end is still known to be meant for it, and never lands in a neighbour.
#pragma once

#include <cstdint>

#include "ir/operation.hpp"

namespace redfuzz::sim {

struct Window {
  int bits;           // log2 of its size
  std::int64_t lead;  // addresses below the allocation

  constexpr Bits address_of(std::int64_t index) const { return ((index + 1) << bits) + lead; }
  constexpr Bits index_of(Bits address) const { return (address >> bits) - 1; }
  constexpr std::int64_t offset_of(Bits address) const {
    return static_cast<std::int64_t>(address & low_bits(bits)) - lead;
  }
};

// Global, constant and parameter addresses are also generic ones.
constexpr Window kGlobalWindow{40, std::int64_t{1} << 39};
// Shared and local addresses have 32 bits.
constexpr Window kNarrowWindow{19, 1 << 17};
constexpr std::int64_t kMostNarrowBytes = (1 << 19) - (1 << 17);

// Each thread's copy of a local variable starts aligned for any access.
constexpr std::int64_t local_stride(std::int64_t size) { return (size + 15) / 16 * 16; }

// A shared address holds 1 + the rank of another block of the cluster from this bit up.
constexpr int kRankShift = 28;

constexpr Bits generic_base(Space space) {
  return space == Space::Shared ? Bits{1} << 32 : space == Space::Local ? Bits{2} << 32 : 0;
}
constexpr Space space_of_generic(Bits address) {
  return address >> 32 == 1 ? Space::Shared : address >> 32 == 2 ? Space::Local : Space::Global;
}

}  // namespace redfuzz::sim
