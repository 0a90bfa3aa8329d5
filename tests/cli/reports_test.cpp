#include "report/escape.hpp"
#include "shell.hpp"

namespace redfuzz {
namespace {

class Reports : public Shell {
 protected:
  // A finding in a file whose name, and one of whose lines, is markup.
  void SetUp() override {
    expect_exit(0, "redfuzz emit ptx --out k.ptx" + racy);
    write(name, "// </pre><img src=x>\n" + read("k.ptx"));
    expect_exit(1, "redfuzz check --on sim " + shell_word(name) +
                       " --block 26,16 --arg 'in:f32[16,26]' --arg 'out:f32[16]' --arg u64=0"
                       " --expect 'out=sum(in,axis=1)' --out run");
    expect_exit(0, "redfuzz report run");
  }

  const std::string name = "<img src=x>&\"'```|[a](b)\x1b.ptx";
};

TEST_F(Reports, MarkupStaysText) {
  for (const char* file : {"run/report.html", "run/junit.xml"}) {
    EXPECT_THAT(read(file), testing::AllOf(HasSubstr("&lt;img src=x&gt;&amp;&quot;"),
                                           Not(HasSubstr("<img")), Not(HasSubstr("\x1b"))));
  }
  const std::string markdown = read("run/summary.md");
  const std::string table = markdown.substr(0, markdown.find("````text\n"));
  EXPECT_THAT(table,
              testing::AllOf(HasSubstr("&#60;img"), Not(HasSubstr("<img")), Not(HasSubstr("[a]"))));
  const Json result = Json::parse(read("run/results.sarif"))["runs"][0]["results"].at(0);
  EXPECT_THAT(
      result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].get<std::string>(),
      testing::StartsWith("%3Cimg%20"));
  EXPECT_THAT(result["message"]["text"].get<std::string>(), HasSubstr("\\[a\\](b)"));
  EXPECT_THAT(expect_exit(0, "redfuzz report run --format text"), Not(HasSubstr("\x1b")));
}

TEST_F(Reports, JunitIsWellFormedAndCountsTheFailure) {
  EXPECT_EQ(
      expect_exit(0,
                  "python3 -c 'import xml.etree.ElementTree as tree;"
                  "print(tree.parse(\"run/junit.xml\").find(\"testsuite\").get(\"failures\"))'"),
      "1\n");
}

TEST_F(Reports, ThePageLoadsInChromium) {
  if (!find_program("chromium-headless-shell")) GTEST_SKIP() << "no chromium-headless-shell";
  expect_exit(0,
              "chromium-headless-shell --no-sandbox --user-data-dir=profile --dump-dom "
              "run/report.html >dom");
  EXPECT_THAT(read("dom"),
              testing::AllOf(HasSubstr(R"(<rect class="racing")"), HasSubstr("line guilty"),
                             HasSubstr(R"(<pre class="trace">)"), HasSubstr("redfuzz repro run/"),
                             Not(HasSubstr("<img"))));
}

}  // namespace
}  // namespace redfuzz
