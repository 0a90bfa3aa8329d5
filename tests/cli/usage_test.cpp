#include "campaign/parameters.hpp"
#include "model/error.hpp"
#include "shell.hpp"

namespace redfuzz {
namespace {

using Usage = Shell;

TEST_F(Usage, EachCommandHasHelpWithExamples) {
  const std::string overview = expect_exit(0, "redfuzz --help");
  for (const std::string name : {"check", "fuzz", "sweep", "repro", "replay", "shrink", "emit",
                                 "merge", "report", "minimize", "faults", "doctor"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
    EXPECT_THAT(expect_exit(0, "redfuzz " + name + " --help"),
                HasSubstr("Examples:\n  redfuzz " + name));
  }
  EXPECT_THAT(expect_exit(0, "redfuzz --version"),
              testing::ContainsRegex("^redfuzz [0-9]+\\.[0-9]+"));
}

TEST_F(Usage, BadInputExitsTwoAndNamesItsCause) {
  write("broken.json", "{\n  \"format\": 1,\n  oops\n}");
  write("key.json", R"({"format": 1, "reduction": {"blok": [32]}})");
  write("newer.json", R"({"format": 99, "reduction": {}})");
  const std::pair<std::string, std::string> refusals[] = {
      {"", "name a command"},
      {"fuz", "did you mean 'fuzz'"},
      {"fuzz --sed 1", "did you mean '--seed'"},
      {"fuzz --time soon", "--time: 'soon'"},
      {"fuzz --cases -1", "--cases"},
      {"fuzz --jobs 0", "--jobs"},
      {"fuzz --shard 5/4", "--shard"},
      {"fuzz --on tpu", "--on"},
      {"fuzz --out ''", "--out needs a value"},
      {"fuzz --fault no-brodcast", "did you mean 'no-broadcast'"},
      {"fuzz --subject tritin", "did you mean 'triton'"},
      {"fuzz --baseline absent", "absent"},
      {"fuzz --resume absent", "absent"},
      {"fuzz --op xor --type f32", "xor"},
      {"repro --block 64,64", "block"},
      {"repro --block 64 --strategy butterfly", "butterfly"},
      {"repro --strategy shared-tee", "did you mean 'shared-tree'"},
      {"fuzz --knob num_warps=4", "--knob"},
      {"repro absent.json", "absent.json"},
      {"replay broken.json", "broken.json"},
      {"replay key.json", "did you mean 'block'"},
      {"replay newer.json", "99"},
      {"emit sass", "sass"},
      {"check k.txt --block 1", "k.txt"},
      {"check k.ptx", "--block"},
      {"merge .", "summary.json"},
      {"report .", "summary.json"}};
  for (const auto& [arguments, cause] : refusals) {
    EXPECT_THAT(expect_exit(2, "redfuzz " + arguments), HasSubstr(cause)) << arguments;
  }
  EXPECT_FALSE(exists("redfuzz-out"));
}

TEST_F(Usage, WhatWasNotCheckedExitsThree) {
  EXPECT_THAT(expect_exit(3, "CUDA_VISIBLE_DEVICES= redfuzz fuzz --on gpu --cases 1"),
              HasSubstr("error: "));
  EXPECT_THAT(expect_exit(3, "redfuzz fuzz --on sim --cases 0"), HasSubstr("no case ran"));
  EXPECT_THAT(expect_exit(3, "mkdir none && redfuzz replay none"), HasSubstr("no case ran"));
  EXPECT_THAT(expect_exit(3, "redfuzz fuzz --on sim --subject cmd:false"), HasSubstr("false"));
  EXPECT_THAT(expect_exit(3, "redfuzz repro --on sim >/dev/full"), HasSubstr("No space left"));
}

TEST_F(Usage, FaultsAreListedByTheNamesThatPlantThem) {
  EXPECT_THAT(expect_exit(0, "redfuzz faults | cut -d' ' -f1"), HasSubstr("\nno-broadcast\n"));
  EXPECT_GE(json_of(0, "redfuzz faults")["faults"].size(), 32U);
}

TEST_F(Usage, AFaultForAnotherTargetIsPointedOut) {
  EXPECT_THAT(
      expect_exit(0, "redfuzz fuzz --on sim --cases 20 --target sm_90 --fault dpp-scan-tail"),
      HasSubstr("AMD --target"));
}

TEST_F(Usage, DoctorNamesEveryPart) {
  EXPECT_THAT(expect_exit(0, "redfuzz doctor"),
              testing::AllOf(testing::ContainsRegex("simulator +yes"), HasSubstr("adapter triton"),
                             HasSubstr("never run on AMD hardware")));
}

TEST_F(Usage, EmitPrintsEachForm) {
  EXPECT_THAT(expect_exit(0, "redfuzz emit ptx" + racy), HasSubstr(".entry"));
  EXPECT_THAT(expect_exit(0, "redfuzz emit cuda" + racy), HasSubstr("__syncwarp"));
  EXPECT_THAT(expect_exit(0, "redfuzz emit ir" + racy), HasSubstr("ld.shared"));
  EXPECT_THAT(expect_exit(0, "redfuzz emit hip"), HasSubstr("__global__"));
  EXPECT_THAT(expect_exit(0, "redfuzz emit standalone" + racy), HasSubstr("int main("));
  expect_exit(1, "redfuzz emit case --out c.json" + racy + " && redfuzz repro --on sim c.json");
}

TEST_F(Usage, UntidyCaseFilesReadLikeCleanOnes) {
  write("clean.json", R"({"format": 1, "reduction": {"op": "max", "type": "i32", "block": [33]}})");
  write("untidy.json",
        "\xEF\xBB\xBF{\r\n// why\r\n\"format\": 1, /* how */ \"reduction\":\r\n"
        "{\"op\": \"MAX\", \"type\": \"I32\", \"block\": [33]}}\r\n");
  EXPECT_EQ(expect_exit(0, "redfuzz emit case untidy.json"),
            expect_exit(0, "redfuzz emit case clean.json"));
}

TEST(Parameters, RangesStepAndMultiply) {
  using Values = std::vector<std::string>;
  EXPECT_EQ(parse_parameter_values("1..3,float,8..40:*2,0..64:32"),
            (Values{"1", "2", "3", "float", "8", "16", "32", "0", "32", "64"}));
  for (const char* text : {"", "3..1", "1..4:0", "0..8:*2", "1..2000000000"}) {
    EXPECT_THROW(parse_parameter_values(text), UserError) << text;
  }
}

TEST(Parameters, FormulasUseTheBoundNames) {
  const Bindings bindings{{"N", "100"}, {"x", "32"}, {"T", "f32"}};
  EXPECT_EQ(substituted("in:{T}[{(N + x - 1) / x},{-N % 7 * 2}] {other}", bindings),
            "in:f32[4,-4] {other}");
  for (const char* text : {"{N/0}", "{N+}", "{(N}", "{T+1}", "{N*N*N*N*N}"}) {
    EXPECT_THROW(substituted(text, bindings), UserError) << text;
  }
}

}  // namespace
}  // namespace redfuzz
