// Real compilers, from a case to the simulator's verdict. One that is not installed is skipped.
#include <gmock/gmock.h>

#include "judge/simulated.hpp"
#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

class RealCompiler : public testing::Test {
 protected:
  void start(const std::string& name) {
    try {
      subject_ = &subject_named(name);
    } catch (const CannotCheck& error) {
      GTEST_SKIP() << error.what();
    }
  }

  // For each case "passed", the kind of its finding, or else why it has neither.
  std::vector<std::string> outcomes(const FieldValues& shared, std::vector<FieldValues> each) {
    std::vector<Case> cases;
    for (FieldValues& values : each) {
      values.insert(shared.begin(), shared.end());
      cases.push_back({.reduction = reduction_from(values)});
    }
    std::vector<std::string> results;
    for (const Built& built : subject_->build(cases)) {
      const auto* workload = std::get_if<Workload>(&built.outcome);
      const Verdict verdict = workload != nullptr ? judge_on_simulator(*workload, {}).verdict
                                                  : std::get<Verdict>(built.outcome);
      const bool passed = verdict.status == Status::Proved || verdict.status == Status::Tested;
      results.emplace_back(passed            ? "passed"
                           : verdict.finding ? std::string(name_of(verdict.finding->kind))
                                             : verdict.reason);
    }
    return results;
  }

 private:
  Subject* subject_ = nullptr;
};

class Mlir : public RealCompiler {
  void SetUp() override { start("mlir"); }
};

TEST_F(Mlir, PassesEachFormOfReduction) {
  EXPECT_THAT(outcomes({{"block", "64"}, {"reduce", "xyz"}, {"shape", "5,100"}},
                       {{{"result", "all"}, {"op", "max"}},
                        {{"knob.form", "all-reduce-region"}, {"type", "i64"}},
                        {{"knob.form", "subgroup-native"}, {"type", "i32"}, {"op", "min"}},
                        {{"knob.form", "subgroup-shuffles"},
                         {"knob.cluster_size", "4"},
                         {"knob.cluster_stride", "2"},
                         {"knob.vector_size", "3"},
                         {"context", "back-to-back"},
                         {"type", "f16"},
                         {"result", "all"}}}),
              testing::Each("passed"));
}

TEST_F(Mlir, ShowsBothRacesOfAllReduceInRelease22) {
  if (subject_named("mlir").version().find("version 22.") == std::string::npos) GTEST_SKIP();
  EXPECT_THAT(outcomes({{"reduce", "xyz"}, {"shape", "3,96"}, {"result", "all"}},
                       {{{"block", "96"}}, {{"block", "64"}, {"context", "loop"}}}),
              testing::ElementsAre("race", "race"));
}

class Cub : public RealCompiler {
  void SetUp() override { start("cub"); }
};

TEST_F(Cub, SplitsOneModuleIntoItsKernels) {
  EXPECT_THAT(outcomes({{"block", "33,2"}, {"reduce", "xyz"}, {"shape", "3,150"}},
                       {{{"type", "f16"}, {"op", "max"}},
                        {{"scan", "exclusive"}, {"knob.items", "3"}},
                        {{"knob.collective", "warp"}, {"knob.width", "7"}, {"op", "argmin"}},
                        {{"knob.collective", "tile"}, {"knob.width", "8"}, {"type", "i64"}}}),
              testing::Each("passed"));
}

class ExampleAdapter : public RealCompiler {
  void SetUp() override { start("cmd:scripts/adapters/example.py"); }
};

TEST_F(ExampleAdapter, CompilesARightKernel) {
  const auto results = outcomes({{"block", "13,3"}, {"reduce", "xyz"}, {"shape", "2,100"}},
                                {{{"op", "max"}}, {{"type", "i32"}, {"knob.loads", "blocked"}}});
  if (results.at(0).find("NVRTC") != std::string::npos) GTEST_SKIP() << results[0];
  EXPECT_THAT(results, testing::Each("passed"));
}

}  // namespace
}  // namespace redfuzz
