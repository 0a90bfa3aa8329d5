#include "judge/standalone.hpp"

#include "fixture.hpp"
#include "model/fields.hpp"
#include "process/process.hpp"

namespace redfuzz::fake {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Builds the program in a folder of its own with `script`, which may go on to run it.
Completed build_standalone(const Case& shown, const std::string& script) {
  const std::string whole =
      "d=$(mktemp -d) && trap 'rm -r $d' EXIT && cd $d && tee repro.cu > repro.hip && " + script;
  return run_to_completion({{"sh", "-c", whole}}, standalone_program(shown), 600s);
}

Case ragged_rows(const std::string& fault, const std::string& target = "sm_75") {
  return {reduction_from({{"block", "64,2"},
                          {"reduce", "x"},
                          {"strategy", target == "sm_75" ? "two-stage" : "dpp-wave"},
                          {"target", target}}),
          std::nullopt, "builtin", fault};
}

TEST(Standalone, BuildsWithNvccAndKeepsUsersTextAsText) {
  if (!find_program("nvcc")) GTEST_SKIP() << "no nvcc";
  Case shown{.kernel = sum_kernel(Behaviour::DropsLast)};
  shown.comment = "one\n#error two */\r#error three\\";
  shown.kernel->source.text += "// \"quoted\" \\ )\" ?\?/\n";
  const Completed built = build_standalone(shown, "nvcc -c repro.cu");
  EXPECT_TRUE(built.exit.succeeded()) << built.errors;
}

TEST(Standalone, HoldsTheCasesOwnInputAndItsAnswer) {
  const Case shown{.kernel = sum_kernel(Behaviour::OmitsAssertion),
                   .input = Input{.pattern = Pattern::Uniform, .background = 11}};
  const std::string program = standalone_program(shown);
  EXPECT_THAT(program, HasSubstr("11, 11, 11, 11, 11, 11, 11, 11,"));
  EXPECT_THAT(program, HasSubstr("{1, 0, 88, 88}"));
}

TEST(Standalone, BuildsWithHipcc) {
  if (!find_program("hipcc")) GTEST_SKIP() << "no hipcc";
  const Completed built =
      build_standalone(ragged_rows("", "gfx90a"), "hipcc --offload-arch=gfx90a -O0 -c repro.hip");
  EXPECT_TRUE(built.exit.succeeded()) << built.errors;
}

TEST_F(RealGpu, StandaloneProgramsExitOneExactlyWhenWrong) {
  if (!find_program("nvcc")) GTEST_SKIP() << "no nvcc";
  const std::pair<Case, int> programs[] = {{ragged_rows(""), 0},
                                           {ragged_rows("second-stage-ignores-group"), 1},
                                           {{.kernel = sum_kernel(Behaviour::Right)}, 0},
                                           {{.kernel = sum_kernel(Behaviour::DropsLast)}, 1}};
  for (const auto& [shown, code] : programs) {
    const Completed ran = build_standalone(shown, "nvcc -arch=native repro.cu && ./a.out");
    EXPECT_EQ(ran.exit.code, code) << ran.output << ran.errors;
    EXPECT_THAT(ran.output, HasSubstr(code == 0 ? "right: 0 of" : "WRONG"));
  }
}

}  // namespace
}  // namespace redfuzz::fake
