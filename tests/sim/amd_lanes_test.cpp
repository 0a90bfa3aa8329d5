#include "sim/amd_lanes.hpp"

#include <gtest/gtest.h>

#include <string>

#include "model/error.hpp"

namespace redfuzz::amd_lanes_test {
namespace {

constexpr std::uint64_t kAll = ~std::uint64_t{0};

// The sources of `count` lanes from `first`: a lane's number, "old", "zero" or "?".
std::string sources(Target target, Operation operation, const std::array<Bits, 3>& controls,
                    int first, int count, std::uint64_t active = kAll) {
  std::string text;
  for (int lane = first; lane < first + count; ++lane) {
    const LaneSource source = amd_lane_source(target, operation, lane, active, controls);
    const std::array<std::string, 4> words{std::to_string(source.lane), "old", "zero", "?"};
    text += (text.empty() ? "" : " ") + words[static_cast<int>(source.kind)];
  }
  return text;
}

std::string dpp(Target target, Bits control, int first, int count, std::uint8_t flags = 0,
                std::uint64_t active = kAll) {
  return sources(target, {.opcode = Opcode::Dpp, .flags = flags}, {control, 15, 15}, first, count,
                 active);
}

std::string swizzle(Bits pattern, int first, int count, std::uint64_t active = kAll) {
  return sources(Target::Gfx942, {Opcode::Swizzle}, {pattern}, first, count, active);
}

TEST(AmdLanes, RowControlsAreTheSameOnEveryTarget) {
  for (const Target target :
       {Target::Gfx90a, Target::Gfx942, Target::Gfx1030, Target::Gfx1200W64}) {
    EXPECT_EQ(dpp(target, 0xB1, 20, 4), "21 20 23 22");
    EXPECT_EQ(dpp(target, 0x4E, 20, 4), "22 23 20 21");
    EXPECT_EQ(dpp(target, 0x102, 12, 5), "14 15 old old 18");
    EXPECT_EQ(dpp(target, 0x112, 15, 5), "13 old old 16 17");
    EXPECT_EQ(dpp(target, 0x112, 15, 5, BoundControl), "13 zero zero 16 17");
    EXPECT_EQ(dpp(target, 0x122, 15, 5), "13 30 31 16 17");
    EXPECT_EQ(dpp(target, 0x140, 15, 3), "0 31 30");
    EXPECT_EQ(dpp(target, 0x141, 23, 3), "16 31 30");
    EXPECT_EQ(dpp(target, 0x153, 15, 3), "3 19 19");
  }
}

TEST(AmdLanes, WaveControlsExistOnlyOnCdna) {
  EXPECT_EQ(dpp(Target::Gfx942, 0x130, 62, 2), "63 old");
  EXPECT_EQ(dpp(Target::Gfx942, 0x134, 62, 2), "63 0");
  EXPECT_EQ(dpp(Target::Gfx942, 0x138, 0, 2), "old 0");
  EXPECT_EQ(dpp(Target::Gfx942, 0x13C, 0, 2), "63 0");
  EXPECT_EQ(dpp(Target::Gfx942, 0x142, 47, 2), "31 47");
  EXPECT_EQ(dpp(Target::Gfx942, 0x143, 47, 2), "31 31");
  for (const Bits control : {0x130, 0x134, 0x138, 0x13C, 0x142, 0x143}) {
    EXPECT_THROW(dpp(Target::Gfx1100W64, control, 40, 1), CannotCheck);
  }
}

TEST(AmdLanes, MovesThatTheTargetLacksAreRefused) {
  EXPECT_EQ(dpp(Target::Gfx1100, 0x165, 16, 2), "21 20");
  for (const Bits control : {0x100, 0x110, 0x120, 0x131, 0x144, 0x165, 0x170}) {
    EXPECT_THROW(dpp(Target::Gfx942, control, 0, 1), CannotCheck);
  }
  EXPECT_THROW(dpp(Target::Sm90, 0xB1, 0, 1), CannotCheck);
  EXPECT_THROW(sources(Target::Gfx90a, {Opcode::PermlaneX16}, {}, 0, 1), CannotCheck);
  EXPECT_THROW(sources(Target::Gfx1030W64, {Opcode::Permlane64}, {}, 0, 1), CannotCheck);
}

TEST(AmdLanes, MaskedLanesKeepOldWhateverBoundControlSays) {
  const Operation bounded{.opcode = Opcode::Dpp, .flags = BoundControl};
  EXPECT_EQ(sources(Target::Gfx942, bounded, {0x142, 0xA, 15}, 15, 2), "old 15");
  EXPECT_EQ(sources(Target::Gfx942, bounded, {0x111, 15, 0x2}, 3, 6), "old 3 4 5 6 old");
}

TEST(AmdLanes, InactiveSourcesFollowBoundControlOnRdna) {
  EXPECT_EQ(dpp(Target::Gfx1100, 0xB1, 0, 3, 0, 0b111), "1 0 old");
  EXPECT_EQ(dpp(Target::Gfx1100, 0xB1, 0, 3, BoundControl, 0b111), "1 0 zero");
  EXPECT_EQ(dpp(Target::Gfx1100, 0xB1, 0, 3, FetchInactive, 0b111), "1 0 3");
}

TEST(AmdLanes, PointsWhereTheSourcesDisagreeAreDisputed) {
  EXPECT_EQ(dpp(Target::Gfx942, 0x142, 15, 2), "? 15");
  EXPECT_EQ(dpp(Target::Gfx942, 0x143, 31, 2, BoundControl), "? 31");
  EXPECT_EQ(dpp(Target::Gfx942, 0xB1, 0, 3, 0, 0b111), "1 0 ?");
  EXPECT_EQ(dpp(Target::Gfx942, 0xB1, 0, 3, BoundControl, 0b111), "1 0 zero");
  EXPECT_EQ(dpp(Target::Gfx1100, 0x111, 0, 2, FetchInactive), "? 0");
}

TEST(AmdLanes, PermlanesSelectByNibble) {
  const std::array<Bits, 3> straight{0x76543210, 0xFEDCBA98};
  const std::array<Bits, 3> ones{0xFFFFFFFF, 0xFFFFFFFF};
  EXPECT_EQ(sources(Target::Gfx1030, {Opcode::Permlane16}, straight, 14, 4), "14 15 16 17");
  EXPECT_EQ(sources(Target::Gfx1030, {Opcode::PermlaneX16}, straight, 14, 4), "30 31 0 1");
  EXPECT_EQ(sources(Target::Gfx1030W64, {Opcode::PermlaneX16}, ones, 47, 2), "63 47");
  EXPECT_EQ(sources(Target::Gfx1030, {Opcode::PermlaneX16}, ones, 0, 1, 1), "old");
  const Operation fetching{.opcode = Opcode::PermlaneX16, .flags = FetchInactive};
  EXPECT_EQ(sources(Target::Gfx1030, fetching, ones, 0, 1, 1), "31");
  EXPECT_EQ(sources(Target::Gfx1100W64, {Opcode::Permlane64}, {}, 31, 2, 1), "63 0");
  EXPECT_EQ(sources(Target::Gfx1100, {Opcode::Permlane64}, {}, 0, 1), "old");
}

TEST(AmdLanes, BackwardPermuteStaysInItsHalfOnGfx10AndGfx11) {
  const auto from_lane_40 = [](Target target, std::uint64_t active = kAll) {
    return sources(target, {Opcode::BackwardPermute}, {4 * (64 + 40) + 1}, 0, 1, active);
  };
  EXPECT_EQ(from_lane_40(Target::Gfx942), "40");
  EXPECT_EQ(from_lane_40(Target::Gfx1200W64), "40");
  EXPECT_EQ(from_lane_40(Target::Gfx1030W64), "8");
  EXPECT_EQ(from_lane_40(Target::Gfx1100W64), "8");
  EXPECT_EQ(from_lane_40(Target::Gfx1200), "8");
  EXPECT_EQ(from_lane_40(Target::Gfx942, 1), "zero");
}

// The rotate and FFT rows are the CDNA3 manual's examples, counted from 0.
TEST(AmdLanes, SwizzleHasFourModes) {
  EXPECT_EQ(swizzle(16 << 10 | 0x1F, 31, 2), "15 48");
  EXPECT_EQ(swizzle(0x1E0, 31, 2), "15 47");
  EXPECT_EQ(swizzle(0x3E0, 0, 1, 1), "zero");
  EXPECT_EQ(swizzle(0x801B, 36, 4), "39 38 37 36");
  EXPECT_EQ(swizzle(0xC020, 30, 3), "31 0 33");
  EXPECT_EQ(swizzle(0xC420, 0, 3), "31 0 1");
  EXPECT_EQ(swizzle(0xC021, 0, 6), "0 3 2 5 4 7");
  EXPECT_EQ(swizzle(0xC421, 0, 6), "30 1 0 3 2 5");
  EXPECT_EQ(swizzle(0xE000, 0, 6), "0 16 8 24 4 20");
  EXPECT_EQ(swizzle(0xE010, 15, 4), "15 16 24 20");
}

TEST(AmdLanes, ReadsIgnoreOrFollowExec) {
  EXPECT_EQ(sources(Target::Gfx1100, {Opcode::ReadLane}, {63}, 0, 2, 3), "31 31");
  EXPECT_EQ(sources(Target::Gfx942, {Opcode::ReadFirstLane}, {}, 5, 2, 0b1100000), "5 5");
}

}  // namespace
}  // namespace redfuzz::amd_lanes_test
