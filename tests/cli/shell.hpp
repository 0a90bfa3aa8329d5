// Runs commands as a user would: through a shell, in an empty folder, with redfuzz on the path.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "campaign/files.hpp"
#include "model/json.hpp"
#include "process/process.hpp"

namespace redfuzz {

using testing::HasSubstr;
using testing::Not;

// A race between two warps, from the built-in lowering.
inline const std::string racy =
    " --fault tail-without-barrier --block 26,16 --strategy shared-tree";
// A search that meets that race within a few cases, among others that pass.
inline const std::string racy_search =
    "redfuzz fuzz --on sim --seed 1 --fault tail-without-barrier --strategy shared-tree";

class Shell : public testing::Test {
 protected:
  static constexpr std::chrono::minutes kPatience{10};

  Shell() : folder_(testing::TempDir() + "redfuzz-XXXXXX") { EXPECT_TRUE(mkdtemp(folder_.data())); }
  ~Shell() override { std::filesystem::remove_all(folder_); }

  Command command(const std::string& script) const {
    const std::string programs = std::filesystem::path(this_program()).parent_path();
    return {{"bash", "-c", script},
            {"PATH=" + programs + ":" + std::getenv("PATH"),
             "EXAMPLES=" SOURCE_ROOT "/docs/examples", "REDFUZZ_ADAPTER_HOME=" + folder_},
            folder_};
  }

  Completed run(const std::string& script) const {
    return run_to_completion(command(script), "", kPatience);
  }

  // What it printed on both streams.
  std::string expect_exit(int code, const std::string& script) const {
    const Completed done = run(script);
    EXPECT_EQ(done.exit.signal, 0) << script;
    EXPECT_EQ(done.exit.code, code) << script << "\n" << done.errors << done.output;
    return done.errors + done.output;
  }

  Json json_of(int code, const std::string& script) const {
    expect_exit(code, script + " --json >stdout.json");
    return Json::parse(read("stdout.json"));
  }

  std::string path_of(const std::string& name) const { return folder_ + "/" + name; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path_of(name)); }
  std::string read(const std::string& name) const { return read_file(path_of(name)); }
  void write(const std::string& name, std::string_view text) const {
    write_file(path_of(name), text);
  }

  // All that a run found, wherever it was stored.
  std::string findings_of(const Json& summary) const {
    std::string text;
    for (const char* key : {"cases", "proved", "tested", "failed", "coverage"})
      text += summary[key].dump() + " ";
    for (const Json& finding : summary["findings"]) {
      text += finding["signature"].dump() + finding["count"].dump() + " " +
              finding["number"].dump() + read(finding["case"]);
    }
    return text;
  }

 private:
  std::string folder_;
};

}  // namespace redfuzz
