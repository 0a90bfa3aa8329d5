#include "process/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "process/spawn.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kMostErrors = std::size_t{1} << 20;

// Appends what the pipe holds now, and closes it at its end. True if there was something.
bool collect(Descriptor& pipe, std::string& text) {
  if (!pipe.is_open()) return false;
  std::array<char, 65536> chunk;
  const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe.number(), chunk.data(), chunk.size()));
  if (count > 0) text.append(chunk.data(), count);
  if (count == 0 || (count < 0 && errno != EAGAIN) || text.size() > ChildProcess::kMostOutput) {
    pipe.close();
  }
  return count > 0;
}

// Writes what the pipe takes now. A reader that has gone closes it, without SIGPIPE.
void feed(Descriptor& pipe, std::string_view& bytes) {
  sigset_t broken_pipe, before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const ssize_t count = TEMP_FAILURE_RETRY(::write(pipe.number(), bytes.data(), bytes.size()));
  if (count < 0 && errno != EAGAIN) pipe.close();
  if (count < static_cast<ssize_t>(bytes.size())) {
    const timespec at_once{};
    sigtimedwait(&broken_pipe, nullptr, &at_once);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (count > 0) bytes.remove_prefix(count);
}

}  // namespace

std::string Exit::describe() const {
  if (timed_out) return "timed out";
  if (signal != 0) return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with code {}", code);
}

ChildProcess::ChildProcess(const Command& command) {
  Pipe input, output, errors;
  id_ = spawn(command, {input.reader.number(), output.writer.number(), errors.writer.number()});
  input_ = std::move(input.writer);
  output_ = std::move(output.reader);
  errors_ = std::move(errors.reader);
  for (const Descriptor* pipe : {&input_, &output_, &errors_}) {
    fcntl(pipe->number(), F_SETFL, O_NONBLOCK);
  }
}

ChildProcess::~ChildProcess() {
  if (!exit_) kill_and_reap();
}

bool ChildProcess::pump(Deadline deadline, std::string_view* to_write) {
  using std::chrono::milliseconds;
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  std::array<pollfd, 3> pipes{{{to_write != nullptr ? input_.number() : -1, POLLOUT, 0},
                               {output_.number(), POLLIN, 0},
                               {errors_.number(), POLLIN, 0}}};
  // In slices, because a grandchild may hold the pipes open after the child's end.
  if (poll(pipes.data(), pipes.size(), std::clamp<long>(left.count(), 0, 100)) == 0 &&
      has_ended()) {
    while (collect(output_, unread_output_)) continue;
    output_.close();
    input_.close();
    return true;
  }
  if (to_write != nullptr && pipes[0].revents != 0) feed(input_, *to_write);
  if (pipes[1].revents != 0) collect(output_, unread_output_);
  if (pipes[2].revents != 0) collect(errors_, unread_errors_);
  if (unread_errors_.size() > 2 * kMostErrors) unread_errors_.erase(0, kMostErrors);
  return left.count() > 0;
}

Transfer ChildProcess::write(std::string_view bytes, Deadline deadline) {
  for (bool in_time = true; !bytes.empty(); in_time = pump(deadline, &bytes)) {
    if (!input_.is_open()) return Transfer::Closed;
    if (!in_time) return Transfer::TimedOut;
  }
  return Transfer::Done;
}

Transfer ChildProcess::read_line(std::string& line, Deadline deadline) {
  std::size_t searched = 0;
  for (bool in_time = true;; in_time = pump(deadline)) {
    if (const auto end = unread_output_.find('\n', searched); end != std::string::npos) {
      line.assign(unread_output_, 0, end);
      if (line.ends_with('\r')) line.pop_back();
      unread_output_.erase(0, end + 1);
      return Transfer::Done;
    }
    searched = unread_output_.size();
    if (!output_.is_open()) return Transfer::Closed;
    if (!in_time) return Transfer::TimedOut;
  }
}

Transfer ChildProcess::read(void* bytes, std::size_t count, Deadline deadline) {
  for (bool in_time = true; unread_output_.size() < count; in_time = pump(deadline)) {
    if (!output_.is_open()) return Transfer::Closed;
    if (!in_time) return Transfer::TimedOut;
  }
  unread_output_.copy(static_cast<char*>(bytes), count);
  unread_output_.erase(0, count);
  return Transfer::Done;
}

bool ChildProcess::has_ended() const {
  if (exit_) return true;
  siginfo_t info{};
  return waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Until the child is reaped, no other process group can take its number.
void ChildProcess::kill_and_reap() {
  kill(-id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  exit_ = WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{WEXITSTATUS(status)};
}

Exit ChildProcess::wait(Deadline deadline) {
  if (exit_) return *exit_;
  close_input();
  bool in_time = true;
  while (in_time && !has_ended()) {
    if (output_.is_open() || errors_.is_open()) {
      in_time = pump(deadline);
    } else {
      usleep(200);
      in_time = std::chrono::steady_clock::now() < deadline;
    }
  }
  const bool timed_out = !has_ended();
  kill_and_reap();
  exit_->timed_out = timed_out;
  while (collect(output_, unread_output_) || collect(errors_, unread_errors_)) continue;
  return *exit_;
}

std::string ChildProcess::take_output() { return std::exchange(unread_output_, {}); }

std::string ChildProcess::take_errors() {
  collect(errors_, unread_errors_);
  return std::exchange(unread_errors_, {});
}

Completed run_to_completion(const Command& command, std::string_view input,
                            std::chrono::milliseconds limit) {
  const Deadline deadline = deadline_after(limit);
  ChildProcess child(command);
  child.write(input, deadline);
  const Exit exit = child.wait(deadline);
  return {exit, child.take_output(), child.take_errors()};
}

}  // namespace redfuzz
