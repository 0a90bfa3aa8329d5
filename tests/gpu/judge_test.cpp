#include "judge/judge.hpp"

#include "fixture.hpp"
#include "model/error.hpp"
#include "model/fields.hpp"

namespace redfuzz::fake {
namespace {

using enum Behaviour;
using testing::HasSubstr;

Verdict verdict_on(Executors on, const Case& tried, Effort effort = Effort::Quick) {
  return Judge({on, Target::Sm75, effort}).judge({&tried, 1}).front().verdict;
}

Verdict verdict_on(Executors on, Behaviour behaviour, Effort effort = Effort::Quick) {
  return verdict_on(on, Case{.kernel = sum_kernel(behaviour)}, effort);
}

TEST_P(AnyGpu, AProofStandsWhenTheGpuAgrees) {
  const Verdict verdict = verdict_on(Executors::Both, Right);
  EXPECT_EQ(verdict.status, Status::Proved) << verdict.reason;
  EXPECT_TRUE(verdict.launched);
  EXPECT_EQ(verdict_on(Executors::Gpu, Right).status, Status::Tested);
}

TEST_P(AnyGpu, AWrongValueComesWithItsInputAndRate) {
  const Input own{.pattern = Pattern::OneHot, .positions = {kElements - 1}};
  const Finding finding =
      verdict_on(Executors::Gpu, Case{.kernel = sum_kernel(DropsLast), .input = own})
          .finding.value();
  EXPECT_EQ(finding.kind, FindingKind::WrongValue);
  EXPECT_TRUE(finding.on_gpu);
  EXPECT_EQ(finding.input, own);
  EXPECT_EQ(finding.runs, 64);
  EXPECT_EQ(finding.failed_runs, 64);
}

TEST_P(AnyGpu, AnAssertionMustFireAndOnlyThen) {
  const Verdict asserting = verdict_on(Executors::Gpu, AssertsOnNegatives);
  EXPECT_EQ(asserting.status, Status::Tested) << asserting.reason;
  EXPECT_EQ(verdict_on(Executors::Gpu, OmitsAssertion).finding.value().kind,
            FindingKind::MissedAssertion);
}

TEST_F(FakeGpu, MeasuresAnIntermittentFailure) {
  const Finding finding = verdict_on(Executors::Both, WrongEveryOtherRun).finding.value();
  EXPECT_EQ(finding.runs, 64);
  EXPECT_NEAR(finding.failed_runs, 32, 1);
}

TEST_F(FakeGpu, OtherRoundingIsADisagreementButNoWrongValue) {
  Case tried{.kernel = sum_kernel(AddsFromTheRight)};
  // From the left each 1 is rounded away.
  tried.input = {.pattern = Pattern::Uniform,
                 .background = from_integer(Type::F32, 1),
                 .overrides = {{0, 0, from_integer(Type::F32, 1 << 24)}}};
  EXPECT_EQ(verdict_on(Executors::Both, tried).finding.value().kind, FindingKind::Disagreement);
  EXPECT_EQ(verdict_on(Executors::Gpu, tried).status, Status::Tested);
}

TEST_F(FakeGpu, NeverLaunchesWhatLeavesItsMemory) {
  const Verdict verdict = verdict_on(Executors::Gpu, WritesPastOutput);
  EXPECT_EQ(verdict.status, Status::Unchecked);
  EXPECT_THAT(verdict.reason, HasSubstr("not launched"));
  EXPECT_EQ(verdict_on(Executors::Both, WritesPastOutput, Effort::Thorough).finding.value().kind,
            FindingKind::Bounds);
  EXPECT_THAT(logged("launch"), testing::IsEmpty());
}

TEST_F(FakeGpu, TheSimulatorsFindingLeadsAndTheGpusIsANote) {
  const Verdict verdict = verdict_on(Executors::Both, DropsLast, Effort::Thorough);
  EXPECT_FALSE(verdict.finding.value().on_gpu);
  EXPECT_THAT(verdict.notes, testing::Contains(HasSubstr("failed in 64 of 64 runs")));
}

TEST_F(FakeGpu, WhatTheGpuCannotRunPassesOnlyIfItWasNotAskedFor) {
  EXPECT_EQ(verdict_on(Executors::Both, TooLargeToLaunch).status, Status::Unchecked);
  const Verdict verdict = verdict_on(Executors::Auto, TooLargeToLaunch);
  EXPECT_EQ(verdict.status, Status::Proved);
  EXPECT_THAT(verdict.notes, testing::Contains(HasSubstr("not launched")));
}

TEST_F(FakeGpu, AutoUsesAGpuWhereThereIsOne) {
  EXPECT_EQ(Judge({}).description(), "the simulator and Fake GPU 0 (driver 12.4)");
  set("FAKE_GPU_COUNT", "0");
  EXPECT_EQ(Judge({}).executors(), Executors::Sim);
  EXPECT_THROW(Judge({Executors::Gpu}), CannotCheck);
}

TEST_F(FakeGpu, BatchesGrowUntilAKernelTraps) {
  Judge judge({Executors::Gpu});
  const int first = judge.batch_size();
  judge.judge(std::vector(first, Case{.kernel = sum_kernel(Right)}));
  EXPECT_EQ(judge.batch_size(), 2 * first);
  judge.judge(std::vector(1, Case{.kernel = sum_kernel(Traps)}));
  EXPECT_EQ(judge.batch_size(), first);
}

TEST_F(RealGpu, AgreesOnEveryWayToSplitARow) {
  const bool has_clusters = list_devices(Vendor::Nvidia).devices[0].architecture == "sm_90";
  for (const char* strategy : {"global-atomic", "two-launch", "last-block", "cluster"}) {
    if (strategy == std::string("cluster") && !has_clusters) continue;
    const Case tried{reduction_from({{"strategy", strategy},
                                     {"block", "100"},
                                     {"split", "4"},
                                     {"target", has_clusters ? "sm_90" : "sm_75"}})};
    const Verdict verdict = verdict_on(Executors::Both, tried);
    EXPECT_TRUE(verdict.launched && !verdict.finding) << strategy << verdict.reason;
  }
}

}  // namespace
}  // namespace redfuzz::fake
