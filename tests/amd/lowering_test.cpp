// The built-in lowering on AMD targets: directly, through clang, and with its faults.
#include <cstdlib>
#include <set>

#include "checking.hpp"
#include "faults/faults.hpp"
#include "generators/cases.hpp"
#include "subjects/builtin.hpp"

namespace redfuzz::amd_test {
namespace {

std::vector<Case> generated(Target target, int first, int count) {
  const CaseGenerator generator(
      CaseSpace::of_lowering({{"target", {std::string(name_of(target))}}}));
  std::vector<Case> cases;
  cases.reserve(count);
  for (int i = 0; i < count; ++i) cases.push_back(generator.at(5, first + i));
  return cases;
}

std::string outcome_of(const Built& built) {
  const auto* workload = std::get_if<Workload>(&built.outcome);
  return outcome(workload != nullptr ? judge_on_simulator(*workload, {}).verdict
                                     : std::get<Verdict>(built.outcome));
}

std::string outcome_of(const FieldValues& fields) {
  return outcome(judge_on_simulator(lower_with_fault(reduction_from(fields), ""), {}).verdict);
}

TEST(Dpp, EveryGroupSizeIsProvedInOrderOnEveryTarget) {
  for (const Target target : all_of_enum<Target>()) {
    if (!is_amd(target)) continue;
    for (int size = 1; size <= 130; ++size) {
      for (const int groups : {1, 2, 3}) {
        const FieldValues fields{{"target", std::string(name_of(target))},
                                 {"block", std::to_string(size) + "," + std::to_string(groups)},
                                 {"op", groups == 2 ? "sum" : "affine"},
                                 {"type", "u32"},
                                 {"result", "all"}};
        ASSERT_EQ(outcome_of(fields), "proved") << testing::PrintToString(fields);
      }
    }
  }
}

TEST(Dpp, GeneratedCasesPassOnEveryTarget) {
  for (const Target target : all_of_enum<Target>()) {
    if (!is_amd(target)) continue;
    const std::vector<Case> cases = generated(target, 40 * static_cast<int>(target), 40);
    for (std::size_t i = 0; const Built& built : builtin_subject().build(cases)) {
      ASSERT_THAT(outcome_of(built), passes()) << format_case(cases[i]);
      ++i;
    }
  }
}

std::string scan_tail_trace(const char* block, int hot_lane) {
  const Reduction reduction =
      reduction_from({{"target", "gfx942"}, {"block", block}, {"type", "i32"}, {"result", "all"}});
  const Input one_hot{.pattern = Pattern::Uniform,
                      .overrides = {{.element = hot_lane, .value = 1}}};
  return trace_on_simulator(lower_with_fault(reduction, "dpp-scan-tail"), one_hot);
}

TEST(DppScanTail, TheTraceHasTheRowsOfTheUpstreamReport) {
  const std::string trace = scan_tail_trace("64", 0);
  std::size_t at = 0;
  for (const char* rows : {" 1*16 0*48\n", " 2*16 1*16 0*32\n", " 4*16 2*16 1*32\n"}) {
    at = trace.find(rows, at);
    ASSERT_NE(at, std::string::npos) << rows << trace;
  }
}

TEST(DppScanTail, ZeroAndOneGiveFour) {
  EXPECT_THAT(scan_tail_trace("2", 1), testing::EndsWith(" 4 4 -*62\n"));
}

using CheckedSum = WithLlvm;

// clang adds such halves in a way that the proof doubts, and its witness overflows.
TEST_F(CheckedSum, OfLongIntegersTripsNoAssertion) {
  const std::vector<Case> one{{reduction_from({{"target", "gfx1030"},
                                               {"op", "checked-sum"},
                                               {"type", "u64"},
                                               {"block", "9"},
                                               {"strategy", "dpp-cluster"}})}};
  EXPECT_THAT(outcome_of(builtin_source_subject().build(one)[0]), passes());
}

TEST_F(CheckedSum, CompilesForGfx1100) {
  const Case one{reduction_from({{"target", "gfx1100"},
                                 {"op", "checked-sum"},
                                 {"type", "i64"},
                                 {"block", "2"},
                                 {"split", "4"},
                                 {"initial", "13"},
                                 {"result", "all"}})};
  EXPECT_THAT(compile_code_object(builtin_source(one), Target::Gfx1100),
              testing::StartsWith("\177ELF"));
}

class ThroughClang : public WithLlvm, public testing::WithParamInterface<Target> {};

void expect_right_through_clang(std::span<const Case> batch, Target target) {
  std::set<std::string> compiled;
  for (std::size_t i = 0; const Built& built : builtin_source_subject().build(batch)) {
    SCOPED_TRACE(format_case(batch[i++]));
    EXPECT_THAT(outcome_of(built), passes());
    const auto* workload = std::get_if<Workload>(&built.outcome);
    if (workload == nullptr || !compiled.insert(workload->device_code->text).second) continue;
    std::string object;
    EXPECT_NO_THROW(object = compile_code_object(*workload->device_code, target));
    EXPECT_THAT(object, testing::StartsWith("\177ELF"));
  }
}

// REDFUZZ_HIP_CASES sets the number of cases for each target.
TEST_P(ThroughClang, GeneratedCasesCompileAndAgreeWithTheOracle) {
  const char* asked = std::getenv("REDFUZZ_HIP_CASES");
  const int count = asked != nullptr ? std::stoi(asked) : 8;
  const int number = static_cast<int>(GetParam()) - static_cast<int>(kFiveTargets[0]);
  const std::vector<Case> cases = generated(GetParam(), number * count, count);
  const int most = builtin_source_subject().batch_size();
  for (int first = 0; first < count; first += most) {
    expect_right_through_clang(std::span(cases).subspan(first, std::min(most, count - first)),
                               GetParam());
  }
}

INSTANTIATE_TEST_SUITE_P(Amd, ThroughClang, testing::ValuesIn(kFiveTargets),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace redfuzz::amd_test
