// The shrinker against failures defined by plain conditions, whose least cases are known.
#include "shrink/shrink.hpp"

#include <gmock/gmock.h>

#include "generators/cases.hpp"
#include "generators/inputs.hpp"
#include "generators/random.hpp"

namespace redfuzz {
namespace {

using Condition = std::function<bool(const Reduction&)>;

const Finding kRace{.kind = FindingKind::Race};
const Verdict kPassed{.status = Status::Tested};

Evaluator each_by(std::function<Verdict(const Case&)> judge) {
  return [judge = std::move(judge)](std::span<const Case> cases) {
    std::vector<Verdict> verdicts;
    for (const Case& candidate : cases) verdicts.push_back(judge(candidate));
    return verdicts;
  };
}

Evaluator racing_where(const Condition& fails) {
  return each_by([=](const Case& candidate) {
    return fails(*candidate.reduction) ? Verdict{Status::Failed, kRace} : kPassed;
  });
}

Case first_failing(const CaseGenerator& generator, int seed, const Condition& fails) {
  for (int n = 0;; ++n) {
    if (Case found = generator.at(seed, n); fails(*found.reduction)) return found;
  }
}

bool rows_straddle_warps(const Reduction& r) {
  return r.reduce == 1 && r.block.x < 32 && 32 % r.block.x != 0 && r.block.count() > 32;
}

TEST(Shrink, ReachesTheLeastBlockAcrossGapsThatPass) {
  const std::pair<Condition, int> failures[] = {
      {rows_straddle_warps, 33},
      {[](const Reduction& r) { return r.group_size() > 64 && r.group_size() % 32 == 7; }, 71},
      {[](const Reduction& r) { return r.group_size() % 32 == 0 && r.groups() > 2; }, 96},
      {[](const Reduction& r) {
         return r.reduce == 5 && std::min({r.block.x, r.block.y, r.block.z}) > 1;
       },
       8},
      {[](const Reduction& r) { return r.group_size() > 8 && row_length(r) % r.group_size() != 0; },
       9}};
  const CaseSpace space({});
  const CaseGenerator generator(space);
  for (const auto& [fails, least] : failures) {
    for (int seed = 0; seed < 8; ++seed) {
      const Shrunk shrunk =
          shrink(first_failing(generator, seed, fails), kRace, space, racing_where(fails));
      EXPECT_TRUE(fails(*shrunk.smallest.reduction));
      EXPECT_EQ(shrunk.smallest.reduction->block.count(), least) << format_case(shrunk.smallest);
      EXPECT_LT(shrunk.evaluations, 400);
    }
  }
}

TEST(Shrink, KeepsOnlyTheOptionsThatMatter) {
  const Condition fails = [](const Reduction& r) { return r.vector > 1 && size_of(r.type) == 8; };
  const CaseSpace space({});
  const Shrunk shrunk =
      shrink(first_failing(CaseGenerator(space), 1, fails), kRace, space, racing_where(fails));
  EXPECT_EQ(values_of(*shrunk.smallest.reduction),
            (FieldValues{{"block", "1"}, {"type", "i64"}, {"vector", "2"}}));
}

TEST(Shrink, GivesTheSameCaseForAnyBatchAndNamesAPassingNeighbour) {
  const CaseSpace space({});
  const Case failing{.reduction = reduction_from({{"block", "26,16"}})};
  const Shrunk alone = shrink(failing, kRace, space, racing_where(rows_straddle_warps));
  const Shrunk batched =
      shrink(failing, kRace, space, racing_where(rows_straddle_warps), {.batch = 64});
  EXPECT_EQ(alone.smallest, batched.smallest);
  EXPECT_EQ(alone.smallest.reduction->block, (Dim3{11, 3, 1}));
  EXPECT_EQ(alone.nearest_passing->reduction->block, (Dim3{10, 3, 1}));
  EXPECT_EQ(alone.difference, "block 10,3 in place of 11,3");
  EXPECT_THAT(alone.passes, testing::Contains("probe-blocks"));
}

TEST(Shrink, KeepsTheKindOfFailure) {
  const auto judge = each_by([](const Case& candidate) {
    const bool is_large = candidate.reduction->block.count() >= 50;
    return Verdict{Status::Failed,
                   Finding{.kind = is_large ? FindingKind::Race : FindingKind::Mask}};
  });
  const Shrunk shrunk = shrink({.reduction = reduction_from({})}, kRace, CaseSpace({}), judge);
  EXPECT_EQ(shrunk.smallest.reduction->block.count(), 50);
  EXPECT_EQ(shrunk.nearest_passing, std::nullopt);
}

TEST(Shrink, StaysInsideTheSpaceAndMovesToTheFrontOfItsLists) {
  const CaseSpace space({{"block", {"96", "256", "64"}},
                         {"rank", {"2"}},
                         {"type", {"f16", "f32"}},
                         {"knob.warps", {"1", "2", "4"}}});
  const Case failing{
      .reduction = reduction_from({{"block", "256"}, {"shape", "3,70"}, {"knob.warps", "4"}})};
  const Shrunk shrunk = shrink(failing, kRace, space, racing_where([&](const Reduction& r) {
                                 EXPECT_TRUE(space.contains(r));
                                 return r.knobs.at("warps") != "1";
                               }));
  EXPECT_EQ(
      values_of(*shrunk.smallest.reduction),
      (FieldValues{{"block", "64"}, {"shape", "1,64"}, {"type", "f16"}, {"knob.warps", "2"}}));
}

TEST(Shrink, RepeatsAFailureThatComesAndGoesAndReportsItsRate) {
  RandomBits random(4);
  const Finding flaky{.kind = FindingKind::WrongValue, .on_gpu = true};
  const auto judge = each_by([&](const Case& candidate) {
    const bool fails = rows_straddle_warps(*candidate.reduction) && random.below(4) == 0;
    return fails ? Verdict{Status::Failed, flaky} : kPassed;
  });
  const Shrunk shrunk =
      shrink({.reduction = reduction_from({{"block", "26,16"}})}, flaky, CaseSpace({}), judge);
  EXPECT_LE(shrunk.smallest.reduction->block.count(), 36);
  EXPECT_NEAR(1.0 * shrunk.finding.failed_runs / shrunk.finding.runs, 0.25, 0.2);
}

TEST(Shrink, ThinsTheInputOfAnEmbeddedKernel) {
  Case failing{.kernel = ForeignKernel{}};
  const Contract& contract = failing.kernel->contract =
      contract_of(reduction_from({{"type", "i32"}, {"shape", "3,100"}}));
  const auto judge = each_by([&](const Case& candidate) {
    const Bytes storage = InputMaker(contract).make(*candidate.input)[0];
    const bool fails =
        load_element(storage, Type::I32, 41) != 0 && load_element(storage, Type::I32, 270) != 0;
    return fails ? Verdict{Status::Failed, Finding{.input = candidate.input}} : kPassed;
  });
  const Shrunk shrunk = shrink(failing, Finding{.input = Input{}}, CaseSpace({}), judge);
  EXPECT_EQ(shrunk.smallest.kernel, failing.kernel);
  EXPECT_EQ(shrunk.smallest.input,
            (Input{.pattern = Pattern::Uniform, .overrides = {{0, 41, 1}, {0, 270, 1}}}));
}

TEST(Shrink, LeavesAStrategyThatHoldsOnToThreads) {
  const CaseSpace space = CaseSpace::of_lowering({});
  const Case failing{
      .reduction = reduction_from({{"block", "64,3"}, {"strategy", "two-stage"}, {"vector", "2"}})};
  const Shrunk shrunk =
      shrink(failing, kRace, space, racing_where([](const Reduction& r) { return r.vector > 1; }));
  EXPECT_EQ(shrunk.smallest.reduction->block.count(), 1);
  EXPECT_EQ(shrunk.smallest.reduction->strategy, "shared-tree");
}

TEST(Shrink, DrawsALuckyInputAgainForSmallerCases) {
  const auto judge = each_by([](const Case& candidate) {
    const bool fails = candidate.reduction->block.count() >= (candidate.input->seed == 2 ? 3 : 50);
    return fails ? Verdict{Status::Failed, Finding{.input = candidate.input}} : kPassed;
  });
  const Finding lucky{.input = Input{.pattern = Pattern::Ties}};
  const Shrunk shrunk = shrink({.reduction = reduction_from({})}, lucky, CaseSpace({}), judge);
  EXPECT_EQ(shrunk.smallest.reduction->block.count(), 3);
}

TEST(Shrink, StopsWhenInterrupted) {
  const Case failing{.reduction = reduction_from({{"block", "26,16"}})};
  const Shrunk shrunk = shrink(failing, kRace, CaseSpace({}), racing_where(rows_straddle_warps),
                               {.interrupted = [] { return true; }});
  EXPECT_EQ(shrunk.smallest, failing);
  EXPECT_EQ(shrunk.evaluations, 0);
}

}  // namespace
}  // namespace redfuzz
