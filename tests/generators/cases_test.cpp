#include "generators/cases.hpp"

#include <set>
#include <thread>

#include "generators/coverage.hpp"
#include "generators/geometry.hpp"
#include "lower/lower.hpp"
#include "model/validity.hpp"
#include "tests/model/refusal.hpp"

namespace redfuzz {
namespace {

std::vector<Reduction> first_reductions(const CaseSpace& space, int count) {
  const CaseGenerator generator(space);
  std::vector<Reduction> reductions;
  reductions.reserve(count);
  for (int n = 0; n < count; ++n) reductions.push_back(*generator.at(7, n).reduction);
  return reductions;
}

std::set<std::string> values_seen(const std::vector<Reduction>& reductions, const char* field) {
  std::set<std::string> values;
  for (const Reduction& reduction : reductions) values.insert(field_named(field).format(reduction));
  return values;
}

TEST(Cases, DependOnlyOnTheSeedAndTheNumber) {
  const CaseGenerator one(CaseSpace::of_lowering({}));
  const CaseGenerator other(CaseSpace::of_lowering({}));
  std::vector<Case> backward(200);
  std::vector<Case> forward(200);
  std::thread thread([&] {
    for (int n = 200; n-- > 0;) backward[n] = one.at(5, n);
  });
  for (int n = 0; n < 200; ++n) forward[n] = one.at(5, n);
  thread.join();
  for (int n = 0; n < 200; ++n) {
    EXPECT_EQ(forward[n], backward[n]);
    EXPECT_EQ(forward[n], other.at(5, n));
    EXPECT_NE(forward[n].reduction, one.at(6, n).reduction);
  }
}

TEST(Cases, ReachTheWholeSpaceAndSpreadEvenlyOverStrategies) {
  const CaseSpace space = CaseSpace::of_lowering({});
  const int each = 300;
  auto strategies = strategy_names();
  std::erase_if(strategies, [](std::string_view name) { return name.starts_with("dpp"); });
  const auto reductions = first_reductions(space, each * std::ssize(strategies));
  const std::pair<const char*, std::size_t> expected[] = {
      {"op", 15},    {"type", 12},   {"scan", 3},         {"nan", 3},   {"tie", 2},
      {"result", 2}, {"reduce", 7},  {"target", 5},       {"items", 2}, {"vector", 3},
      {"axes", 15},  {"context", 6}, {"dynamic-block", 2}};
  for (const auto& [field, count] : expected) {
    EXPECT_EQ(values_seen(reductions, field).size(), count) << field;
  }
  for (const char* field : {"paired-op", "initial", "split", "strides", "offset", "segments"}) {
    EXPECT_GT(values_seen(reductions, field).size(), 3) << field;
  }
  for (const auto name : strategies) {
    EXPECT_EQ(std::ranges::count(reductions, name, &Reduction::strategy), each) << name;
  }
  Coverage coverage;
  std::set<Dim3, bool (*)(Dim3, Dim3)> by_threads(
      [](Dim3 a, Dim3 b) { return a.count() < b.count(); });
  for (const Reduction& reduction : reductions) {
    ASSERT_TRUE(space.contains(reduction));
    ASSERT_EQ(why_invalid(contract_of(reduction)), std::nullopt);
    ASSERT_EQ(reduction_from(values_of(reduction)), reduction);
    ++coverage[coverage_cell(space, reduction)];
    by_threads.insert(reduction.block);
  }
  EXPECT_EQ(by_threads.begin()->count(), 1);
  EXPECT_GT(by_threads.rbegin()->count(), 1000);
  const std::string report = coverage_report(coverage);
  for (const auto name : enum_names(GroupClass{})) EXPECT_THAT(report, testing::HasSubstr(name));
  for (const auto name : enum_names(GroupLayout{})) EXPECT_THAT(report, testing::HasSubstr(name));
}

TEST(Cases, KeepToPins) {
  const FieldValues pins{{"op", "max"},        {"block", "26,16"},  {"shape", "5,3,7"},
                         {"axes", "0,2"},      {"initial", "2.5"},  {"strategy", "shared-tree"},
                         {"target", "gfx942"}, {"segments", "30,5"}};
  const auto reductions = first_reductions(CaseSpace::of_lowering(pinned({}, pins)), 100);
  for (const auto& [field, value] : pins) {
    EXPECT_THAT(values_seen(reductions, field.c_str()), testing::ElementsAre(value));
  }
  EXPECT_GT(values_seen(reductions, "reduce").size(), 3);
}

TEST(Cases, KeepToWhatASubjectDeclaresAndAccepts) {
  const CaseSpace space({{"block", {"1"}},
                         {"rank", {"2"}},
                         {"axes", {"-1"}},
                         {"op", {"sum", "xor"}},
                         {"type", {"f32", "i8"}},
                         {"accumulator", {"same"}},
                         {"knob.warps", {"1", "4"}}},
                        [](const Reduction& reduction) { return reduction.shape[0] != 2; });
  std::set<std::string> warps;
  std::int64_t longest = 0;
  for (const Reduction& reduction : first_reductions(space, 300)) {
    EXPECT_THAT(reduction.shape, testing::ElementsAre(testing::Ne(2), testing::_));
    EXPECT_THAT(reduction.axes, testing::ElementsAre(1));
    EXPECT_EQ(reduction.accumulator, reduction.type);
    EXPECT_EQ(reduction.strategy, "auto");
    warps.insert(reduction.knobs.at("warps"));
    longest = std::max(longest, row_length(reduction));
  }
  EXPECT_THAT(warps, testing::ElementsAre("1", "4"));
  EXPECT_GE(longest, 1024);
}

TEST(Cases, AContradictionIsExplained) {
  EXPECT_REFUSED(
      CaseGenerator(CaseSpace({{"op", {"xor"}}, {"type", {"f32"}}, {"accumulator", {"same"}}})),
      "xor does not apply to f32");
  EXPECT_REFUSED(
      CaseGenerator(CaseSpace::of_lowering({{"strategy", {"redux"}}, {"target", {"sm_75"}}})),
      "strategy redux does not apply");
  EXPECT_REFUSED(CaseSpace::of_lowering({{"strategy", {"buterfly"}}}), "did you mean 'butterfly'");
}

TEST(Sweep, ListsEveryLegalBlockOnce) {
  std::set<std::tuple<int, int, int>> blocks;
  for (int index = 0; index < kBlockShapes; ++index) {
    const Dim3 block = block_shape(index);
    ASSERT_EQ(why_invalid_block(block), std::nullopt);
    ASSERT_GE(block.count(), block_shape(std::max(index - 1, 0)).count());
    blocks.emplace(block.x, block.y, block.z);
  }
  EXPECT_EQ(blocks.size(), kBlockShapes);
  EXPECT_THROW(block_shape(kBlockShapes), std::out_of_range);
}

TEST(Sweep, UsesPinsAndDefaults) {
  const CaseSpace space({{"op", {"xor"}}, {"reduce", {"y"}}},
                        [](const Reduction& reduction) { return reduction.block.z == 1; });
  EXPECT_EQ(swept_case(space, 1, 2)->reduction,
            reduction_from({{"op", "xor"}, {"reduce", "y"}, {"block", "1,2"}}));
  EXPECT_EQ(swept_case(space, 1, 3), std::nullopt);
}

TEST(Sweep, GivesAPinnedStrategyWhatItIsFor) {
  const auto swept = [](const FieldValues& pins) {
    return swept_case(CaseSpace::of_lowering(pinned({}, pins)), 1, 0).value().reduction.value();
  };
  EXPECT_EQ(swept({{"strategy", "redux"}}).type, Type::I32);
  EXPECT_EQ(swept({{"strategy", "shared-scan"}}).scan, Scan::Inclusive);
  EXPECT_EQ(swept({{"strategy", "last-block"}}).split, 2);
  EXPECT_EQ(swept({{"strategy", "last-block"}, {"split", "1"}}).split, 1);
}

}  // namespace
}  // namespace redfuzz
