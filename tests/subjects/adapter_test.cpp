#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <future>

#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string scripted(std::string_view changes = "{}") {
  return fmt::format("cmd:python3 -S tests/subjects/scripted_adapter.py '{}'", changes);
}

Case acting(const std::string& act, FieldValues values = {}) {
  values.insert({{"knob.act", act}, {"block", "1"}, {"type", "i32"}});
  return {.reduction = reduction_from(values)};
}

Built built_by(const std::string& subject, const Case& wanted) {
  return subject_named(subject).build({&wanted, 1}).at(0);
}

Verdict verdict_on(const Case& wanted, const std::string& subject = scripted()) {
  return std::get<Verdict>(built_by(subject, wanted).outcome);
}

bool compiles(const std::string& subject = scripted()) {
  return std::holds_alternative<Workload>(built_by(subject, acting("compile")).outcome);
}

TEST(Adapter, LeavesWhatItDoesNotMentionAtTheDefault) {
  const Domain domain = subject_named(scripted()).domain();
  EXPECT_THAT(domain.at("type"), ElementsAre("i32", "f32"));
  EXPECT_THAT(domain.at("knob.level"), ElementsAre("1", "2"));
  EXPECT_THAT(domain.at("scan"), ElementsAre("none"));
  EXPECT_THAT(domain.at("rank"), ElementsAre("2"));
  EXPECT_FALSE(domain.contains("shape"));
}

TEST(Adapter, GetsADigestedCase) {
  const std::string sent =
      verdict_on(acting("echo", {{"op", "max"}, {"type", "f32"}, {"shape", "5,7"}})).reason;
  for (const char* part : {R"("rows": 5)", R"("extent": 7)", R"("strides": [7, 1])",
                           R"("identity": "-inf")", R"("level": 1)", R"("wave": 32)"}) {
    EXPECT_THAT(sent, HasSubstr(part));
  }
}

TEST(Adapter, GetsALoneRowAsAMatrix) {
  EXPECT_THAT(verdict_on(acting("echo", {{"shape", "7"}})).reason, HasSubstr(R"("shape": [1, 7])"));
}

TEST(Adapter, KeepsOneChildBetweenCases) {
  EXPECT_EQ(verdict_on(acting("echo")).reason, verdict_on(acting("echo")).reason);
}

TEST(Adapter, GivesAKernelThatRunsWithoutIt) {
  const Built built = built_by(scripted(), acting("add-scratch"));
  const ForeignKernel kernel = built.kernel.value_or(ForeignKernel{});
  EXPECT_THAT(kernel.source.text, HasSubstr("_Z4used = 1"));
  EXPECT_THAT(kernel.source.text, testing::Not(HasSubstr("_Z4idle")));
  EXPECT_EQ(kernel.compiler_version, "scripted 1");
  EXPECT_THAT(kernel.contract.buffers.at(1).fill, ElementsAre(5));
  EXPECT_EQ(kernel.contract.buffers.at(2).name, "spare");
  const Case stored = parse_case(format_case({.kernel = kernel, .subject = "cmd:gone"}), "case");
  EXPECT_EQ(std::get<Workload>(build_cases({&stored, 1}).at(0).outcome).programs.at(0).name,
            "copy");
}

TEST(Adapter, DeclinesWhatIsOutsideItsDeclaration) {
  EXPECT_EQ(verdict_on(acting("decline")).status, Status::Declined);
  EXPECT_THAT(verdict_on(acting("compile", {{"op", "xor"}})).reason, HasSubstr("op is xor"));
  const Case excluded = acting("compile", {{"op", "max"}, {"knob.level", "2"}});
  EXPECT_EQ(verdict_on(excluded).status, Status::Declined);
  EXPECT_FALSE(subject_named(scripted()).accepts(excluded.reduction.value_or(Reduction{})));
  EXPECT_THROW(verdict_on(acting("compile", {{"knob.levle", "2"}})), UserError);
}

TEST(Adapter, ReportsACrashAndGoesOn) {
  for (const auto& [act, cause] : {std::pair{"abort", "Assertion `lanes == ' failed."},
                                   {"exit", "it exited with code "},
                                   {"survive-assertion", "Assertion `a == b' failed."},
                                   {"report-crash", "pass  failed"}}) {
    const Finding finding = verdict_on(acting(act)).finding.value_or(Finding{});
    EXPECT_EQ(finding.kind, FindingKind::CompilerCrash) << act;
    EXPECT_EQ(finding.cause, cause);
    EXPECT_TRUE(compiles());
  }
}

TEST(Adapter, ExplainsACrashWithWhatTheCompilerPrinted) {
  const Finding finding = verdict_on(acting("report-crash")).finding.value_or(Finding{});
  EXPECT_THAT(finding.explanation, HasSubstr("the program"));
  EXPECT_THAT(finding.explanation, HasSubstr("no layout fits"));
}

TEST(Adapter, LeavesNoTemporaryFileBehind) {
  const std::string text = verdict_on(acting("litter")).finding.value_or(Finding{}).explanation;
  const std::string path = text.substr(text.rfind('\n') + 1);
  ASSERT_THAT(path, HasSubstr("/redfuzz-"));
  EXPECT_NE(access(path.c_str(), F_OK), 0);
}

TEST(Adapter, ReportsAHangAndGoesOn) {
  const std::string impatient = scripted(R"({"timeout": 2})");
  EXPECT_EQ(verdict_on(acting("hang"), impatient).finding.value_or(Finding{}).kind,
            FindingKind::CompilerHang);
  EXPECT_TRUE(compiles(impatient));
}

TEST(Adapter, NeitherPassesNorBlamesTheCompilerForABadReply) {
  for (const auto& [act, reason] : {std::pair{"garble", "Segments: {1, 2"},
                                    {"two-lines", "more than one line"},
                                    {"quit", "with no reply"},
                                    {"killed", "signal 9"},
                                    {"report-error", "disk on fire"},
                                    {"wrong-shape", "expected a JSON object"},
                                    {"misspell", "declined"},
                                    {"bad-code", "kernel.ptx"},
                                    {"bad-buffer", "nowhere"},
                                    {"few-arguments", "2 parameters"},
                                    {"huge-block", "1024"},
                                    {"change-input", "input buffer"},
                                    {"drop-output", "out"},
                                    {"escape-folder", "no folder"}}) {
    const Verdict verdict = verdict_on(acting(act));
    EXPECT_EQ(verdict.status, Status::Unchecked) << act;
    EXPECT_THAT(verdict.reason, HasSubstr(reason));
    EXPECT_TRUE(compiles()) << act;
  }
}

TEST(Adapter, PinsABatchsFailureOnItsCase) {
  std::vector<Case> cases(7, acting("compile"));
  cases[2] = acting("abort");
  cases[3] = acting("compile", {{"op", "xor"}});
  cases[5] = acting("garble");
  std::vector<std::string_view> outcomes;
  for (const Built& built : subject_named(scripted(R"({"batch": 4})")).build(cases)) {
    const auto* verdict = std::get_if<Verdict>(&built.outcome);
    outcomes.push_back(verdict != nullptr ? name_of(verdict->status) : "built");
  }
  EXPECT_THAT(outcomes,
              ElementsAre("built", "built", "failed", "declined", "built", "unchecked", "built"));
}

TEST(Adapter, GivesEachThreadItsOwnReplies) {
  std::vector<std::future<void>> jobs;
  for (int rows = 1; rows <= 4; ++rows) {
    jobs.push_back(std::async(std::launch::async, [rows] {
      for (int round = 0; round < 20; ++round) {
        const Case wanted = acting("echo", {{"shape", fmt::format("{},2", rows)}});
        EXPECT_THAT(verdict_on(wanted).reason, HasSubstr(fmt::format("\"rows\": {},", rows)));
      }
    }));
  }
}

TEST(Adapter, SaysWhyItDidNotStart) {
  for (const auto& [name, reason] :
       {std::pair<std::string, std::string>{"cmd:no-such-adapter", "no-such-adapter"},
        {"cmd:echo hello", "hello"},
        {scripted(R"({"protocol": 2})"), "protocol 2"},
        {scripted(R"({"supports": {"opp": ["sum"]}})"), "opp"},
        {scripted(R"({"supports": {"op": []}})"), "list of values"}}) {
    EXPECT_THAT([&name = name] { subject_named(name); },
                ThrowsMessage<CannotCheck>(HasSubstr(reason)));
  }
  EXPECT_THAT([] { subject_named("tritn"); }, ThrowsMessage<UserError>(HasSubstr("triton")));
}

TEST(Adapter, IsNotStartedByACaseFile) {
  Case stored = acting("compile");
  stored.subject = scripted(R"({"version": "from a file"})");
  EXPECT_THROW(build_cases({&stored, 1}), UserError);
  subject_named(stored.subject);
  EXPECT_TRUE(build_cases({&stored, 1}).at(0).kernel.has_value());
}

}  // namespace
}  // namespace redfuzz
