#include "process/process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <memory>
#include <thread>

#include "model/error.hpp"

namespace redfuzz {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string& script) { return {{"sh", "-c", script}}; }

// A zombie that nobody has reaped yet has ended too.
bool ends_soon(int id) {
  for (int attempt = 0; attempt < 3000; ++attempt, std::this_thread::sleep_for(10ms)) {
    std::ifstream file("/proc/" + std::to_string(id) + "/stat");
    std::string line;
    if (!std::getline(file, line) || line.find(") Z ") != std::string::npos) return true;
  }
  return false;
}

TEST(Process, CapturesBothStreamsAndTheCode) {
  const Completed done = run_to_completion(shell("cat; echo oops >&2; exit 7"), "text", 60s);
  EXPECT_EQ(done.output, "text");
  EXPECT_EQ(done.errors, "oops\n");
  EXPECT_EQ(done.exit.describe(), "exited with code 7");
}

TEST(Process, MovesMoreThanAPipeHoldsBothWays) {
  const std::string text(3 << 20, 'x');
  EXPECT_TRUE(run_to_completion({{"cat"}}, text, 60s).output == text);
}

TEST(Process, SetsEnvironmentAndFolder) {
  Command command = shell("echo $HOME; pwd");
  command.environment = {"HOME=a b"};
  command.folder = "/";
  EXPECT_EQ(run_to_completion(command, "", 60s).output, "a b\n/\n");
}

TEST(Process, NamesWhatCannotStart) {
  EXPECT_THAT([] { ChildProcess child({{"./no-such-program"}}); },
              testing::ThrowsMessage<CannotCheck>(testing::HasSubstr("no-such-program")));
  EXPECT_THROW(ChildProcess({{"no-such-program"}}), CannotCheck);
}

TEST(Process, ReadsLinesAndBytes) {
  ChildProcess child({{"cat"}});
  std::string line, bytes(3, ' ');
  ASSERT_EQ(child.write("one\r\nabcrest", deadline_after(60s)), Transfer::Done);
  EXPECT_EQ(child.read_line(line, deadline_after(60s)), Transfer::Done);
  EXPECT_EQ(child.read(bytes.data(), 3, deadline_after(60s)), Transfer::Done);
  EXPECT_EQ(line + bytes, "oneabc");
  EXPECT_EQ(child.read_line(line, deadline_after(20ms)), Transfer::TimedOut);
  child.close_input();
  EXPECT_EQ(child.read_line(line, deadline_after(60s)), Transfer::Closed);
  EXPECT_EQ(child.take_output(), "rest");
}

TEST(Process, SurvivesWritingToADeadChild) {
  ChildProcess child(shell("kill -TERM $$"));
  EXPECT_EQ(child.write(std::string(1 << 20, 'x'), deadline_after(60s)), Transfer::Closed);
  EXPECT_EQ(child.wait(deadline_after(60s)).signal, SIGTERM);
}

TEST(Process, KillsGrandchildrenAtTheDeadline) {
  ChildProcess child(shell("sleep 100 & echo $!; wait"));
  std::string grandchild;
  ASSERT_EQ(child.read_line(grandchild, deadline_after(60s)), Transfer::Done);
  EXPECT_TRUE(child.wait(deadline_after(20ms)).timed_out);
  EXPECT_TRUE(ends_soon(std::stoi(grandchild)));
}

TEST(Process, OutlivesItsThreadInAGroupOfItsOwn) {
  std::unique_ptr<ChildProcess> child;
  std::thread([&] { child = std::make_unique<ChildProcess>(Command{{"cat"}}); }).join();
  std::string line;
  child->write("alive\n", deadline_after(60s));
  EXPECT_EQ(child->read_line(line, deadline_after(60s)), Transfer::Done);
  EXPECT_NE(getpgid(child->id()), getpgrp());
}

TEST(Process, DiesWithAKilledParent) {
  if (std::getenv("REDFUZZ_TEST_PARENT") != nullptr) {
    const ChildProcess child({{"sleep", "100"}});
    std::fprintf(stderr, "%d", child.id());
    raise(SIGKILL);
  }
  const Completed parent = run_to_completion(
      {{this_program(), "--gtest_filter=*DiesWithAKilledParent"}, {"REDFUZZ_TEST_PARENT=1"}}, "",
      60s);
  ASSERT_EQ(parent.exit.signal, SIGKILL);
  EXPECT_TRUE(ends_soon(std::stoi(parent.errors)));
}

}  // namespace
}  // namespace redfuzz
