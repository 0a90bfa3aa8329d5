#include "sim/amd_lanes.hpp"

#include <fmt/core.h>

#include <bit>
#include <stdexcept>

#include "model/error.hpp"

namespace redfuzz {
namespace amd_lanes {
namespace {

using Kind = LaneSource::Kind;

// What a DPP control gives in place of a lane.
constexpr int kOutOfRange = -1;
constexpr int kUnspecified = -2;

bool is_gfx10(Target target) { return architecture_of(target) == name_of(Target::Gfx1030); }
bool is_gfx11(Target target) { return architecture_of(target) == name_of(Target::Gfx1100); }
bool has_bit(Bits mask, int bit) { return (mask >> bit & 1) != 0; }

void require(bool available, Target target, std::string_view move) {
  if (!available) throw CannotCheck(fmt::format("{} has no {}", name_of(target), move));
}

int quad_permuted(int lane, Bits pattern) {
  return (lane & ~3) + static_cast<int>(pattern >> 2 * (lane & 3) & 3);
}

int dpp_lane(Target target, Bits control, int lane) {
  const int in_row = lane & 15;
  const int row_start = lane - in_row;
  const int count = static_cast<int>(control & 15);
  if (control <= 0xFF) return quad_permuted(lane, control);
  if (control >= 0x101 && control <= 0x10F) return in_row + count > 15 ? kOutOfRange : lane + count;
  if (control >= 0x111 && control <= 0x11F) return in_row < count ? kOutOfRange : lane - count;
  if (control >= 0x121 && control <= 0x12F) return row_start + ((in_row - count) & 15);
  if (control == 0x140) return lane ^ 15;
  if (control == 0x141) return lane ^ 7;
  if (control >= 0x150 && control <= 0x15F) return row_start + count;
  if (is_cdna(target)) {
    switch (control) {
      case 0x130: return lane == 63 ? kOutOfRange : lane + 1;
      case 0x134: return (lane + 1) & 63;
      case 0x138: return lane == 0 ? kOutOfRange : lane - 1;
      case 0x13C: return (lane - 1) & 63;
      case 0x142: return lane < 16 ? kUnspecified : row_start - 1;
      case 0x143: return lane < 32 ? kUnspecified : 31;
      default: break;
    }
  } else if (control >= 0x160 && control <= 0x16F) {
    return lane ^ count;
  }
  throw CannotCheck(fmt::format("{} has no DPP control {:#x}", name_of(target), control));
}

LaneSource missing_source(Operation operation) {
  return {operation.has(BoundControl) ? Kind::Zero : Kind::Old};
}

LaneSource dpp(Target target, Operation operation, int lane, std::uint64_t active,
               const std::array<Bits, 3>& controls) {
  const auto [control, row_mask, bank_mask] = controls;
  const int source = dpp_lane(target, control, lane);
  const bool fetches_inactive = operation.has(FetchInactive);
  require(!fetches_inactive || !is_cdna(target), target, "DPP fetch of inactive lanes");
  if (!has_bit(row_mask, lane / 16) || !has_bit(bank_mask, lane % 16 / 4)) return {Kind::Old};
  if (source == kUnspecified) return {Kind::Disputed};
  // With FI, RDNA3's prose leaves this to bound_ctrl, and the table beside it does not.
  if (source == kOutOfRange) {
    return fetches_inactive ? LaneSource{Kind::Disputed} : missing_source(operation);
  }
  if (fetches_inactive || has_bit(active, source)) return {Kind::Lane, source};
  // CDNA's manuals say nothing of an inactive source. Emulators give zero or follow bound_ctrl.
  if (is_cdna(target) && !operation.has(BoundControl)) return {Kind::Disputed};
  return missing_source(operation);
}

LaneSource permlane16(Operation operation, int lane, std::uint64_t active, Bits selectors) {
  const int row_start = (lane & ~15) ^ (operation.opcode == Opcode::PermlaneX16 ? 16 : 0);
  const int source = row_start + static_cast<int>(selectors >> 4 * (lane & 15) & 15);
  if (operation.has(FetchInactive) || has_bit(active, source)) return {Kind::Lane, source};
  return missing_source(operation);
}

// Within a half of the wave.
int swizzled(int lane, Bits pattern) {
  const int mask = static_cast<int>(pattern & 31);
  const int middle = static_cast<int>(pattern >> 5 & 31);
  if (pattern < 0x8000) return ((lane & mask) | middle) ^ static_cast<int>(pattern >> 10 & 31);
  if (pattern < 0xC000) return quad_permuted(lane, pattern);
  if (pattern < 0xE000) {
    const int rotated = has_bit(pattern, 10) ? lane - middle : lane + middle;
    return (lane & mask) | (rotated & ~mask & 31);
  }
  int reversed = 0;
  for (int bit = 0; bit < 5; ++bit) reversed |= (lane >> bit & 1) << (4 - bit);
  return reversed >> std::popcount(static_cast<unsigned>(mask)) | (lane & mask);
}

int backward_permuted(Target target, int lane, Bits address) {
  const int source = static_cast<int>(address / 4 % wave_width(target));
  return is_gfx10(target) || is_gfx11(target) ? (lane & 32) | (source & 31) : source;
}

// The moves that go through the LDS crossbar read zero from an inactive lane.
LaneSource through_crossbar(int source, std::uint64_t active) {
  return has_bit(active, source) ? LaneSource{Kind::Lane, source} : LaneSource{Kind::Zero};
}

}  // namespace
}  // namespace amd_lanes

LaneSource amd_lane_source(Target target, Operation operation, int lane, std::uint64_t active,
                           const std::array<Bits, 3>& controls) {
  using namespace amd_lanes;
  require(is_amd(target), target, "AMD lane moves");
  const Bits control = controls[0] & low_bits(32);
  switch (operation.opcode) {
    case Opcode::Dpp: return dpp(target, operation, lane, active, controls);
    case Opcode::Permlane16:
    case Opcode::PermlaneX16:
      require(!is_cdna(target), target, "permlane16 or permlanex16");
      return permlane16(operation, lane, active, controls[1] << 32 | control);
    case Opcode::Permlane64:
      require(!is_cdna(target) && !is_gfx10(target), target, "permlane64");
      if (wave_width(target) == 32) return {LaneSource::Kind::Old};
      return {LaneSource::Kind::Lane, lane ^ 32};
    case Opcode::Swizzle:
      if (operation.has(FetchInactive) && active != low_bits(wave_width(target))) {
        throw CannotCheck("whole-wave mode is simulated only where every lane is active");
      }
      return through_crossbar((lane & 32) | swizzled(lane & 31, control & 0xFFFF), active);
    case Opcode::BackwardPermute:
      return through_crossbar(backward_permuted(target, lane, control), active);
    case Opcode::ReadLane:
      return {LaneSource::Kind::Lane, static_cast<int>(control % wave_width(target))};
    case Opcode::ReadFirstLane:
      return {LaneSource::Kind::Lane, active == 0 ? 0 : std::countr_zero(active)};
    default: throw std::logic_error("not an AMD lane move");
  }
}

}  // namespace redfuzz
