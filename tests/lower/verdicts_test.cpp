// The lowering's kernels on the simulator: right as they are, and wrong with a fault planted.
#include <gmock/gmock.h>

#include <set>

#include "faults/faults.hpp"
#include "judge/simulated.hpp"
#include "lower/lower.hpp"
#include "shrink/shrink.hpp"
#include "tests/lower/sample.hpp"

namespace redfuzz {
namespace {

Verdict simulated_verdict(const Case& tried) {
  const Workload workload = lower_with_fault(*tried.reduction, tried.fault);
  return judge_on_simulator(workload, {tried.input, tried.seed}).verdict;
}

std::vector<Verdict> simulated_verdicts(std::span<const Case> cases) {
  std::vector<Verdict> verdicts;
  for (const Case& tried : cases) verdicts.push_back(simulated_verdict(tried));
  return verdicts;
}

TEST(Lowering, IsProvedForEachStrategyAndBindingOnAwkwardBlocks) {
  for (const auto strategy : strategy_names()) {
    int passed = 0;
    for (const char* block : {"1", "4,2,2", "33", "11,3", "3,11", "64,2", "5,3,7", "26,16"}) {
      for (const char* binding : {"x", "y", "z", "xy", "xz", "yz", "xyz"}) {
        const bool scans = strategy.ends_with("scan");
        const Case tried{.reduction = reduction_from(
                             {{"strategy", std::string(strategy)},
                              {"target", strategy.starts_with("dpp") ? "gfx942" : "sm_90"},
                              {"block", block},
                              {"reduce", binding},
                              {"type", "i32"},
                              {"scan", scans ? "exclusive" : "none"},
                              {"split", scans ? "1" : "2"}})};
        if (why_not_lowerable(*tried.reduction)) continue;
        const Verdict verdict = simulated_verdict(tried);
        // Which block draws the last ticket is up to the schedule.
        ASSERT_EQ(verdict.status, strategy == "last-block" ? Status::Tested : Status::Proved)
            << verdict.reason << format_case(tried);
        ++passed;
      }
    }
    EXPECT_GE(passed, 7) << strategy;
  }
}

TEST(Lowering, PassesGeneratedCases) {
  for (const Case& tried : sample_of_cases(600)) {
    ASSERT_THAT(simulated_verdict(tried).status, testing::AnyOf(Status::Proved, Status::Tested))
        << format_case(tried);
  }
}

TEST(Faults, CoverEachClassTwiceUnderDistinctNames) {
  std::set<std::string_view> names;
  for (const Fault& fault : all_faults())
    EXPECT_TRUE(names.insert(fault.name).second) << fault.name;
  for (const FaultClass wanted : all_of_enum<FaultClass>()) {
    EXPECT_GE(std::ranges::count(all_faults(), wanted, &Fault::fault_class), 2) << name_of(wanted);
  }
}

TEST(Faults, LeaveKernelsThatVerifyAndAreNotTrusted) {
  for (const Case& tried : sample_of_cases(100)) {
    for (const Fault& fault : all_faults()) {
      SCOPED_TRACE(fault.name);
      ASSERT_NO_THROW(EXPECT_FALSE(lower_with_fault(*tried.reduction, fault.name).trusted))
          << format_case(tried);
    }
  }
}

TEST(Faults, ThatNeedASecondWarpAreFoundSoonAndShrinkToJustPastTheFirst) {
  const CaseSpace space = CaseSpace::of_lowering({});
  const CaseGenerator generator(space);
  for (const char* fault : {"tail-without-barrier", "mask-by-block-group",
                            "second-stage-ignores-group", "no-broadcast"}) {
    for (const int seed : {1, 2}) {
      Case tried;
      std::optional<Finding> finding;
      for (int number = 0; !finding; ++number) {
        ASSERT_LT(number, 2000) << fault;
        tried = generator.at(seed, number);
        tried.fault = fault;
        if (fault_applies(*tried.reduction, fault)) finding = simulated_verdict(tried).finding;
      }
      const Shrunk shrunk = shrink(tried, *finding, space, simulated_verdicts);
      EXPECT_THAT(shrunk.smallest.reduction->block.count(),
                  testing::AllOf(testing::Ge(33), testing::Le(36)))
          << format_case(shrunk.smallest);
      EXPECT_LT(shrunk.evaluations, 300);
    }
  }
}

}  // namespace
}  // namespace redfuzz
