#include "lower/plan.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "generators/cases.hpp"
#include "lower/lower.hpp"
#include "tests/model/refusal.hpp"

namespace redfuzz {
namespace {

using testing::ElementsAre;

// The threads of each group, in the order of its members.
std::vector<std::vector<int>> groups_by_counting(const Reduction& reduction) {
  std::map<std::tuple<int, int, int>, std::vector<int>> by_place;
  for (int thread = 0; thread < reduction.block.count(); ++thread) {
    Dim3 place = reduction.block.index_of(thread);
    for (int axis = 0; axis < 3; ++axis) place[axis] *= ~reduction.reduce >> axis & 1;
    by_place[{place.x, place.y, place.z}].push_back(thread);
  }
  std::vector<std::vector<int>> groups;
  groups.reserve(by_place.size());
  for (auto& [place, threads] : by_place) groups.push_back(std::move(threads));
  return groups;
}

TEST(Binding, PromisesOnlyWhatHoldsForEveryGroup) {
  for (int index = 0; index < 3000; index += 7) {
    Reduction reduction{.block = block_shape(index), .reduce = 1U + index / 7 % 7};
    SCOPED_TRACE(format_case({.reduction = reduction}));
    const Binding binding = analyse_binding(reduction, reduction.reduce);
    const auto groups = groups_by_counting(reduction);
    ASSERT_EQ(binding.groups, groups.size());
    bool some_group_leaves_its_warp = false;
    for (const std::vector<int>& threads : groups) {
      ASSERT_EQ(binding.size, threads.size());
      ASSERT_EQ(threads[binding.together - 1] / 32, threads[0] / 32);
      some_group_leaves_its_warp |= threads.back() / 32 != threads[0] / 32;
      if (!binding.evenly_spaced) continue;
      std::set<int> warps;
      for (const int thread : threads) warps.insert(thread / 32);
      ASSERT_LE(warps.size(), binding.warps);
      ASSERT_EQ(threads.back() - threads[0], (binding.size - 1) * binding.stride);
    }
    if (binding.evenly_spaced) {
      ASSERT_EQ(binding.spread != Spread::InWarp, some_group_leaves_its_warp);
    }
  }
}

TEST(Plan, AutoPicksTheFirstStrategyThatApplies) {
  const std::pair<FieldValues, std::string_view> picks[] = {
      {{{"block", "16,8"}}, "shuffle-down"},
      {{{"block", "64,2"}}, "two-stage"},
      {{{"block", "64"}, {"type", "i32"}}, "redux"},
      {{{"block", "64"}, {"type", "i32"}, {"target", "sm_75"}}, "two-stage"},
      {{{"block", "64"}, {"type", "i64"}}, "two-stage"},
      {{{"block", "4,3,4"}, {"reduce", "xz"}}, "shared-tree"},
      {{{"block", "32"}, {"dynamic-block", "true"}}, "shared-tree"},
      {{{"split", "3"}}, "two-launch"},
      {{{"scan", "inclusive"}}, "shuffle-scan"}};
  for (const auto& [fields, strategy] : picks) {
    EXPECT_EQ(plan_decisions(reduction_from(fields)).front(), strategy);
  }
}

TEST(Plan, NamesItsDecisions) {
  EXPECT_THAT(plan_decisions(reduction_from({{"block", "180"}, {"result", "all"}})),
              ElementsAre("two-stage", "short-last-warp", "broadcast"));
  EXPECT_THAT(plan_decisions(reduction_from(
                  {{"block", "26,16"}, {"strategy", "shared-tree"}, {"op", "affine"}})),
              ElementsAre("shared-tree", "straddles-warps", "several-groups", "in-order"));
}

TEST(Plan, SaysWhyAStrategyDoesNotApply) {
  const std::pair<FieldValues, const char*> refusals[] = {
      {{{"strategy", "shuffle-down"}, {"block", "26,16"}}, "within one warp"},
      {{{"strategy", "butterfly"}, {"block", "24"}}, "powers of two"},
      {{{"strategy", "two-stage"}, {"block", "32"}}, "second warp"},
      {{{"strategy", "redux"}, {"type", "i32"}, {"target", "sm_75"}}, "sm_80"},
      {{{"strategy", "redux"}, {"type", "i64"}}, "up to 32 bits"},
      {{{"strategy", "cluster"}, {"target", "sm_89"}}, "sm_90"},
      {{{"strategy", "cluster"}, {"split", "9"}}, "8 blocks"},
      {{{"strategy", "shared-atomic"}, {"op", "prod"}}, "atomics take"},
      {{{"strategy", "raking"}, {"scan", "exclusive"}}, "scan strategy"},
      {{{"type", "bf16"}, {"target", "sm_75"}}, "bf16 needs sm_80"}};
  for (const auto& refusal : refusals) {
    EXPECT_REFUSED(lower(reduction_from(refusal.first)), refusal.second);
  }
}

}  // namespace
}  // namespace redfuzz
