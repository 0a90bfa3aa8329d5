// Child processes. A child may be started from any thread, is out of reach of the terminal's
// Ctrl-C, and dies with this process however that ends.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "process/descriptor.hpp"

namespace redfuzz {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadline_after(std::chrono::milliseconds wait) {
  return std::chrono::steady_clock::now() + wait;
}

struct Command {
  std::vector<std::string> words;        // the program, looked for on PATH, then its arguments
  std::vector<std::string> environment;  // NAME=VALUE, on top of ours
  std::string folder;                    // to run in; empty: ours
  int shared_descriptor = -1;            // the child gets it as kSharedDescriptor
};
constexpr int kSharedDescriptor = 3;

struct Exit {
  int code = 0;
  int signal = 0;          // that killed it, or 0
  bool timed_out = false;  // we killed it

  bool succeeded() const { return code == 0 && signal == 0; }
  // "exited with code 2", "was killed by signal 11 (Segmentation fault)", "timed out"
  std::string describe() const;
};

enum class Transfer : std::uint8_t { Done, Closed, TimedOut };

// For one thread at a time. Its output and errors are collected during every call, so it never
// blocks on a full pipe while we wait for it.
class ChildProcess {
 public:
  // Throws CannotCheck if the program cannot be started.
  explicit ChildProcess(const Command& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Kills it, and the processes that it started.
  ~ChildProcess();

  Transfer write(std::string_view bytes, Deadline deadline);
  void close_input() { input_.close(); }

  // Without its LF or CRLF. An unfinished last line is left for take_output(). Output that piles up
  // past kMostOutput bytes counts as closed.
  Transfer read_line(std::string& line, Deadline deadline);
  Transfer read(void* bytes, std::size_t count, Deadline deadline);

  // Closes its input and waits for its end, killing it at the deadline.
  Exit wait(Deadline deadline);

  // What has not been read.
  std::string take_output();
  // The last megabyte or so that it wrote to stderr since this was last called.
  std::string take_errors();

  int id() const { return id_; }

  static constexpr std::size_t kMostOutput = std::size_t{256} << 20;

 private:
  // Waits for a pipe to be ready and moves what it can. False at the deadline.
  bool pump(Deadline deadline, std::string_view* to_write = nullptr);
  bool has_ended() const;
  void kill_and_reap();

  int id_ = -1;
  Descriptor input_, output_, errors_;
  std::string unread_output_, unread_errors_;
  std::optional<Exit> exit_;
};

struct Completed {
  Exit exit;
  std::string output;
  std::string errors;
};

// Throws CannotCheck if the program cannot be started.
Completed run_to_completion(const Command& command, std::string_view input,
                            std::chrono::milliseconds limit);

// The path of an executable, searched on PATH unless the name has a slash.
std::optional<std::string> find_program(const std::string& name);

// The path of the running executable.
std::string this_program();

}  // namespace redfuzz
