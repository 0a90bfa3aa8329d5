#include "model/case.hpp"

#include <nlohmann/json.hpp>

#include "model/fields.hpp"
#include "model/interface.hpp"
#include "model/json.hpp"
#include "tests/model/refusal.hpp"

namespace redfuzz {
namespace {

Case case_with_everything() {
  const std::vector<std::string> arguments{"in:f16[2,6]", "out:f32[4]=-inf", "i64=-1", "null"};
  const std::vector<std::string> expectations{"out=max(in,axis=1,initial=2.5,segments=[2,4])"};
  const Interface interface = parse_interface(arguments, expectations, NanRule::Propagate);
  ForeignKernel kernel{.source = {Language::Cuda, "<k>.cu", "// \"é\"\r\nvoid k();\n", {"-DN=4"}},
                       .target = Target::Sm80,
                       .contract = interface.contract,
                       .launches = {{"k", {4, 2, 1}, {3, 2, 2}, 2, 64, interface.arguments}},
                       .program = "a\nb",
                       .program_file = "repro.py",
                       .compiler_version = "1.0"};
  return {.reduction = reduction_from({{"type", "u64"},
                                       {"initial", "18446744073709551615"},
                                       {"block", "5,3"},
                                       {"knob.num_warps", "4"}}),
          .kernel = kernel,
          .subject = "cmd:./My Adapter",
          .fault = "no-broadcast",
          .input = Input{Pattern::Uniform, ~Bits{0}, {3}, 0x3c00, {{0, 11, 0xfc00}}},
          .seed = ~Bits{0},
          .recorded = RecordedVerdict{FindingKind::Race, true, "race:x"},
          .comment = "two\nlines"};
}

Case read_case(std::string_view text) { return parse_case(text, "a.json"); }

TEST(CaseFile, ReadsBackWhatWasWritten) {
  EXPECT_EQ(read_case(format_case(case_with_everything())), case_with_everything());
}

TEST(CaseFile, ReadsLikeACleanOneHoweverItWasSaved) {
  const Case clean = read_case(
      R"({"format": 1, "reduction": {"op": "max", "type": "f16", "block": [26, 16, 1],
          "dynamic-block": true}, "recorded": {"verdict": "wrong-value"}})");
  EXPECT_EQ(clean.reduction->block, (Dim3{26, 16, 1}));
  EXPECT_EQ(clean.recorded->failure, FindingKind::WrongValue);
  EXPECT_EQ(read_case("\xEF\xBB\xBF// typed\r\n{\"Reduction\": {\"OP\": \"Max\", /* half */\r\n"
                      "\"type\": \"F16\", \"block\": \"26x16\", \"dynamic_block\": \"TRUE\"},\r\n"
                      "\"recorded\": {\"verdict\": \"Wrong_Value\"}}\r\n"),
            clean);
}

TEST(CaseFile, ErrorsNameTheFileAndThePlace) {
  EXPECT_REFUSED(read_case("{\n  \"seed\": ,\n}"), "a.json: parse error at line 2, column 11");
  EXPECT_REFUSED(read_case(""), "a.json: parse error");
  EXPECT_REFUSED(read_case("[]"), "expected an object");
  EXPECT_REFUSED(read_case("{}"), "'reduction' or 'kernel'");
  EXPECT_REFUSED(read_case(R"({"reduction": {"blocks": 4}})"),
                 "a.json: reduction: unknown key 'blocks': did you mean 'block'?");
  EXPECT_REFUSED(read_case(R"({"reduction": {"op": "sum", "op": "max"}})"), "'op' comes twice");
  EXPECT_REFUSED(read_case(R"({"reduction": {"op": "sum", "OP": "max"}})"), "'OP' comes twice");
  EXPECT_REFUSED(read_case(R"({"reduction": {"block": [2.5]}})"), "block: '2.5' is not a whole");
  EXPECT_REFUSED(read_case(R"({"reduction": {}, "seed": -1})"), "seed: '-1' is not a value");
  EXPECT_REFUSED(
      read_case(R"({"reduction": {}, "input": {"overrides": [{"element": 128, "bits": 1}]}})"),
      "in has no element 128");
  Case broken = case_with_everything();
  broken.kernel->launches[0].arguments[0].buffer = 9;
  EXPECT_REFUSED(read_case(format_case(broken)), "kernel: launches: item 0: an argument names");
}

TEST(CaseFile, ANewerFormatIsRefusedBeforeItsKeysAreRead) {
  EXPECT_REFUSED(read_case(R"({"novelty": 1, "format": 2})"), "case format 2 is newer");
}

TEST(CaseFile, LimitsAreRefused) {
  EXPECT_REFUSED(read_case(std::string(100'000, '[')), "nested deeper than the limit of 32");
  EXPECT_REFUSED(read_case(std::string(kMaxJsonBytes + 1, ' ')), "limit of 64 MiB");
}

TEST(VerdictJson, ReadsBackWhatWasWritten) {
  const Finding finding{FindingKind::Mask,
                        "outside",
                        "Lane 3 is outside.",
                        {{"k.cu", 7, "shuffles"}},
                        {{Mark::Kind::Lost, 33}},
                        {{"out[0]", "1", "2"}},
                        Input{.pattern = Pattern::OneHot, .positions = {4}},
                        true,
                        3,
                        10};
  const Json written = Verdict{Status::Failed, finding, "", {"a note"}, true};
  const auto verdict = parse_json(format_json(written)).get<Verdict>();
  EXPECT_EQ(Json(verdict), written);
  EXPECT_EQ(verdict.finding->input, finding.input);
  EXPECT_EQ(verdict.finding->marks[0].thread, 33);
  EXPECT_EQ(verdict.finding->runs, 10);
}

}  // namespace
}  // namespace redfuzz
