// Judges the kernels in kernels/. Above each, a line for every way to launch it:
//   //= BLOCK[/GRID] | ARGUMENTS | EXPECTATION [nan=RULE] | STATUS or KIND [| part of the words]
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "judge/simulated.hpp"
#include "model/error.hpp"
#include "model/interface.hpp"
#include "subjects/subject.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz {
namespace {

std::vector<std::string> fields_of(const std::string& text, char separator) {
  std::vector<std::string> fields;
  std::istringstream stream(text);
  for (std::string field; std::getline(stream >> std::ws, field, separator);) {
    fields.push_back(field.substr(0, field.find_last_not_of(' ') + 1));
  }
  return fields;
}

ForeignKernel kernel_for(const Source& ptx, const std::string& entry,
                         const std::vector<std::string>& fields) {
  std::vector<std::string> expectations = fields_of(fields[2], ' ');
  NanRule nan = NanRule::Untried;
  if (expectations.size() == 2) {
    nan = expectations.back() == "nan=ignore" ? NanRule::Ignore : NanRule::Propagate;
    expectations.pop_back();
  }
  Interface interface = parse_interface(fields_of(fields[1], ' '), expectations, nan);
  const std::vector<std::string> sizes = fields_of(fields[0] + "/1", '/');
  return {.source = ptx,
          .contract = std::move(interface.contract),
          .launches = {{.entry = entry,
                        .grid = {std::stoi(sizes[1])},
                        .block = {std::stoi(sizes[0])},
                        .arguments = std::move(interface.arguments)}}};
}

// Calls `check(kernel, fields)` for each launch line of the file.
template <class Check>
void for_each_launch(const std::string& file, std::vector<std::string> options, Check check) {
  std::stringstream text;
  text << std::ifstream("tests/sim/kernels/" + file).rdbuf();
  Source ptx;
  try {
    ptx = compile_to_readable({Language::Cuda, file, text.str(), std::move(options)}, Target::Sm90,
                              "");
  } catch (const CannotCheck& error) {
    GTEST_SKIP() << error.what();
  }
  int launches = 0;
  std::vector<std::string> pending;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("//=")) pending.push_back(line.substr(3));
    if (!line.starts_with("KERNEL")) continue;
    const std::size_t end = line.find("(const");
    const std::size_t start = line.rfind(' ', end) + 1;
    for (const std::string& launch : std::exchange(pending, {})) {
      const std::string entry = line.substr(start, end - start);
      SCOPED_TRACE(entry + launch);
      const std::vector<std::string> fields = fields_of(launch, '|');
      check(kernel_for(ptx, entry, fields), fields);
      ++launches;
    }
  }
  EXPECT_GT(launches, 10);
}

class KernelFile : public testing::TestWithParam<const char*> {};

TEST_P(KernelFile, GivesTheStatedVerdicts) {
  for_each_launch(GetParam(), {}, [](const ForeignKernel& kernel, const auto& fields) {
    const Verdict verdict =
        judge_on_simulator(workload_of(kernel), {.effort = Effort::Thorough}).verdict;
    const std::string words = verdict.finding ? verdict.finding->explanation : verdict.reason;
    EXPECT_EQ(verdict.finding ? name_of(verdict.finding->kind) : name_of(verdict.status), fields[3])
        << words;
    EXPECT_THAT(words, testing::HasSubstr(fields.size() > 4 ? fields[4] : ""));
  });
}

TEST_P(KernelFile, FailsOrPassesAlikeWithoutOptimising) {
  for_each_launch(GetParam(), {"-G"}, [](const ForeignKernel& kernel, const auto& fields) {
    if (fields[3] == "unchecked") return;
    const Verdict verdict =
        judge_on_simulator(workload_of(kernel), {.effort = Effort::Thorough}).verdict;
    EXPECT_NE(verdict.status, Status::Unchecked) << verdict.reason;
    EXPECT_EQ(verdict.status != Status::Failed, fields[3] == "proved" || fields[3] == "tested")
        << (verdict.finding ? verdict.finding->explanation : verdict.reason);
  });
}

INSTANTIATE_TEST_SUITE_P(Simulator, KernelFile,
                         testing::Values("lanes.cu", "shared.cu", "grid.cu", "values.cu"));

}  // namespace
}  // namespace redfuzz
