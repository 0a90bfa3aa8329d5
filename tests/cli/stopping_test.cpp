#include <csignal>
#include <random>
#include <thread>

#include "shell.hpp"

namespace redfuzz {
namespace {

class Stopping : public Shell {
 protected:
  void await(const std::string& file) const {
    const Deadline deadline = deadline_after(kPatience);
    while (!exists(file) && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  void expect_whole_files() const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_of("run"))) {
      if (!entry.is_regular_file()) continue;
      const std::string text = read_file(entry.path());
      EXPECT_TRUE(text.ends_with('\n')) << entry.path();
      EXPECT_TRUE(entry.path().extension() != ".json" || Json::accept(text)) << entry.path();
    }
  }
};

TEST_F(Stopping, ASignalEndsWithASummary) {
  const std::string search = "exec " + racy_search + " --keep-going --time 1h --json --out ";
  for (const int signal : {SIGINT, SIGTERM}) {
    const std::string out = "run" + std::to_string(signal);
    ChildProcess child(command(search + out));
    await(out + "/findings");
    kill(child.id(), signal);
    EXPECT_EQ(child.wait(deadline_after(kPatience)).code, 1);
    EXPECT_EQ(Json::parse(child.take_output())["ending"], "interrupted");
    EXPECT_TRUE(exists(out + "/junit.xml"));
  }
}

TEST_F(Stopping, AResumedRunEqualsAnUnbrokenOne) {
  const std::string search = racy_search + " --keep-going";
  run(search + " --cases 30 --out run");
  EXPECT_EQ(findings_of(json_of(1, "redfuzz fuzz --resume run --cases 80")),
            findings_of(json_of(1, search + " --cases 80")));
  EXPECT_THAT(expect_exit(2, "redfuzz fuzz --resume run --seed 2"), HasSubstr("other options"));
}

TEST_F(Stopping, ARunningFolderCannotBeResumed) {
  const ChildProcess child(command("exec redfuzz fuzz --on sim --jobs 1 --time 1h --out run"));
  await("run/summary.json");
  EXPECT_THAT(expect_exit(2, "redfuzz fuzz --resume run"), HasSubstr("another redfuzz"));
}

TEST_F(Stopping, KillsLoseNoReportedFinding) {
  const std::string search = racy_search + " --keep-going --cases 200";
  const Json unbroken = json_of(1, search);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
  for (int attempt = 0; attempt < 10; ++attempt) {
    ChildProcess child(command("exec " + search + " --out run --resume"));
    const double seconds =
        std::uniform_real_distribution(0.0, unbroken["seconds"].get<double>())(random);
    child.wait(deadline_after(std::chrono::milliseconds(static_cast<int>(1000 * seconds))));
    const std::string printed = child.take_output();
    for (const Json& finding : unbroken["findings"]) {
      if (printed.find(finding["signature"].get<std::string>()) == std::string::npos) continue;
      const std::string name =
          std::filesystem::path(finding["folder"].get<std::string>()).filename();
      EXPECT_EQ(read("run/findings/" + name + "/case.json"), read(finding["case"]));
    }
    if (exists("run")) expect_whole_files();
  }
  EXPECT_EQ(findings_of(json_of(1, search + " --out run --resume")), findings_of(unbroken));
}

// The limit lets the first summary through, and not a finding's standalone program.
TEST_F(Stopping, AFailedWriteIsAClearErrorAndTheFindingIsStillTold) {
  const std::string said =
      expect_exit(1, "ulimit -f 2; " + racy_search + " --cases 2000 --out run");
  EXPECT_THAT(said, HasSubstr("error: cannot write run/findings/"));
  EXPECT_THAT(said, testing::ContainsRegex("case +--fault tail-without-barrier"));
  expect_whole_files();
  EXPECT_THAT(expect_exit(3, "ulimit -f 0; redfuzz fuzz --on sim --cases 5 --out full"),
              HasSubstr("cannot write full/summary.json: File too large"));
}

}  // namespace
}  // namespace redfuzz
