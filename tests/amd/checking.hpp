// Checks AMD code on the simulator, given the arguments of `redfuzz check`.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "judge/simulated.hpp"
#include "model/error.hpp"
#include "model/interface.hpp"
#include "model/text.hpp"
#include "read/llvm_ir.hpp"
#include "subjects/subject.hpp"
#include "toolchain/clang.hpp"

namespace redfuzz::amd_test {

using testing::HasSubstr;

inline constexpr std::array kFiveTargets{Target::Gfx90a, Target::Gfx942, Target::Gfx1030,
                                         Target::Gfx1100, Target::Gfx1200};

// Skips its tests where the optional parts are missing.
class WithLlvm : public testing::Test {
 protected:
  void SetUp() override {
    try {
      llvm_reader_path();
      clang_version();
    } catch (const CannotCheck& missing) {
      GTEST_SKIP() << missing.what();
    }
  }
};

inline Source source_in(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return {path.ends_with(".hip") ? Language::Hip : Language::LlvmIr, path, text.str()};
}

inline Verdict check(const Source& source, Target target, const std::string& arguments) {
  std::map<std::string, std::vector<std::string>> given{
      {"--entry", {""}}, {"--grid", {"1"}}, {"--block", {"1"}}, {"--shared", {"0"}}};
  std::istringstream words(arguments);
  for (std::string flag, value; words >> flag >> value;) given[flag].push_back(value);
  const Interface interface = parse_interface(given["--arg"], given["--expect"], NanRule::Untried);
  const Launch launch{.entry = given["--entry"].back(),
                      .grid = parse_dim3(given["--grid"].back()),
                      .block = parse_dim3(given["--block"].back()),
                      .shared_bytes = std::stoi(given["--shared"].back()),
                      .arguments = interface.arguments};
  return judge_on_simulator(workload_of({source, target, interface.contract, {launch}}), {})
      .verdict;
}

// "proved", "tested: REASON" or "race: EXPLANATION".
inline std::string outcome(const Verdict& verdict) {
  if (verdict.finding) {
    return std::string(name_of(verdict.finding->kind)) + ": " + verdict.finding->explanation;
  }
  return std::string(name_of(verdict.status)) +
         (verdict.reason.empty() ? "" : ": " + verdict.reason);
}

inline auto passes() { return testing::AnyOf("proved", testing::StartsWith("tested")); }

}  // namespace redfuzz::amd_test
