#include "shell.hpp"
#include "toolchain/cuda.hpp"

namespace redfuzz {
namespace {

class Check : public Shell {
 protected:
  void SetUp() override {
    try {
      nvrtc_version();
    } catch (const std::runtime_error& error) {
      GTEST_SKIP() << error.what();
    }
    expect_exit(0, "cp \"$EXAMPLES\"/*.cu .");
  }

  const std::string rows =
      "redfuzz check rows.cu --on sim --block 26,16 --arg 'in:f32[16,26]' --arg 'out:f32[16]' "
      "--expect 'out=sum(in,axis=1)'";
  const std::string sums =
      "redfuzz check sum.cu --on sim --entry 'sum<{x}>' --arg 'in:i32[{x}]' --arg 'out:i32[1]' "
      "--expect 'out=sum(in)'";
};

TEST_F(Check, ProvesARightKernelAndWritesNothing) {
  EXPECT_EQ(json_of(0, rows + " -D BUG=0")["proved"], 1);
  EXPECT_FALSE(exists("redfuzz-out"));
}

TEST_F(Check, AFindingPointsAtSourceLinesAndReplaysWithoutThem) {
  const Json finding = json_of(1, rows + " -DBUG=1 --sarif r.sarif --out run")["findings"].at(0);
  const Json place =
      Json::parse(read("r.sarif"))["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], "rows.cu");
  EXPECT_EQ(place["region"]["startLine"], 12);
  EXPECT_THAT(expect_exit(0, rows + " -DBUG=1 --baseline run"), HasSubstr("KNOWN rows.cu:race"));
  EXPECT_THAT(expect_exit(0, rows + " --baseline run"), HasSubstr("RESOLVED rows.cu:race"));
  expect_exit(1, "rm rows.cu && " + finding["repro"].get<std::string>());
  expect_exit(0, "redfuzz report run");
  EXPECT_THAT(read("run/report.html"), HasSubstr(R"(class="line guilty" data-n="12")"));
}

TEST_F(Check, NamesAFileAsItIsSpelled) {
  const std::string check =
      "redfuzz check \"$name\"" + rows.substr(rows.find(" --on")) + " -D BUG=1";
  EXPECT_THAT(expect_exit(1, "name='é日本 x.cu'; cp rows.cu \"$name\"; " + check),
              HasSubstr("at é日本 x.cu:12"));
  expect_exit(1, "name='a\"b.cu'; cp rows.cu \"$name\"; " + check);
}

TEST_F(Check, SweepsATemplateDownToItsSmallestFailure) {
  const Json summary = json_of(1, sums + " --block 2..5 -D BUG=0,1");
  EXPECT_EQ(summary["proved"], 6);
  EXPECT_EQ(summary["failed"], 2);
  const Json& finding = summary["findings"].at(0);
  EXPECT_EQ(finding["threads"], 3);
  EXPECT_EQ(finding["details"]["sites"].at(0)["line"], 14);
  EXPECT_EQ(finding["nearest-passing"], "x=2 BUG=1 in place of x=3 BUG=1");
  expect_exit(1, "redfuzz " + finding["description"].get<std::string>());
}

TEST_F(Check, AFileThatDoesNotCompileIsBadInput) {
  write("bad.cu", "__global__ void k(int* out) {\n  *out = missing;\n}\n");
  EXPECT_THAT(expect_exit(2, "redfuzz check bad.cu --block 1 --arg 'out:i32[1]'"),
              HasSubstr("bad.cu(2)"));
  EXPECT_THAT(expect_exit(2, "redfuzz check rows.cu --block 26,16 --arg null"),
              HasSubstr("2 parameters"));
}

}  // namespace
}  // namespace redfuzz
