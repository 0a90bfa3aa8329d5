// Kernels and corpus files as GoogleTest cases. Link redfuzz::gtest and GoogleTest.
//
//   TEST(Rows, Sum) { EXPECT_TRUE(redfuzz::passes({"check", "rows.cu", "--block", "26,16"})); }
//   REDFUZZ_CORPUS_TESTS(Corpus, "corpus");
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cctype>
#include <cstdio>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace redfuzz {

// Runs redfuzz. Any exit but 0 is a failure that carries what it printed.
inline testing::AssertionResult passes(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), REDFUZZ_PROGRAM);
  std::string command;
  for (const std::string& argument : arguments) {
    command += '\'';
    for (const char letter : argument) command += letter == '\'' ? "'\\''" : std::string(1, letter);
    command += "' ";
  }
  std::FILE* pipe = popen((command + "2>&1").c_str(), "r");
  if (pipe == nullptr) return testing::AssertionFailure() << "cannot start " << command;
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  if (pclose(pipe) == 0) return testing::AssertionSuccess() << output;
  return testing::AssertionFailure() << command << "\n" << output;
}

// One test for each case file under the folder. With none, one test that fails.
inline bool register_corpus(const char* suite, const std::filesystem::path& folder) {
  struct Replay : testing::Test {
    explicit Replay(std::string replayed) : path(std::move(replayed)) {}
    void TestBody() override { EXPECT_TRUE(passes({"replay", path})); }
    std::string path;
  };
  const auto add = [&](const std::string& name, const std::string& path) {
    testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, path.c_str(), 1,
                          [path]() -> testing::Test* { return new Replay(path); });
  };
  std::error_code unreadable;
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, unreadable)) {
    const std::filesystem::path& path = entry.path();
    const bool is_record = path.stem() == "summary" || path.stem() == "finding";
    if (path.extension() == ".json" && !is_record) paths.insert(path);
  }
  std::set<std::string> names;
  for (const std::filesystem::path& path : paths) {
    std::string name = path.lexically_relative(folder).replace_extension();
    for (char& letter : name) {
      if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
    }
    while (!names.insert(name).second) name += '_';
    add(name, path);
  }
  if (paths.empty()) add("HoldsCases", folder);
  return true;
}

}  // namespace redfuzz

#define REDFUZZ_CORPUS_TESTS(Suite, folder) \
  static const bool redfuzz_corpus_##Suite = redfuzz::register_corpus(#Suite, folder)
