// A worker is this program started again, to hold a context that a kernel may end.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "gpu/wire.hpp"
#include "process/process.hpp"

namespace redfuzz {

// The parent's end.
class Worker {
 public:
  // `role` is the vendor and the device's number. Throws CannotCheck.
  Worker(const std::vector<std::string>& role, int shared_descriptor);

  // A failure to send shows in the next receive().
  template <class Message>
  void send(const Message& message) {
    process_.write(wire::framed(message), deadline_after(kPatience));
  }

  // False if it died or ran past the limit; end() tells which.
  template <class Message>
  bool receive(Message& message, std::chrono::milliseconds limit = kPatience) {
    deadline_ = deadline_after(limit);
    return wire::read_framed(message, [&](void* into, std::size_t count) {
      return process_.read(into, count, deadline_) == Transfer::Done;
    });
  }

  Exit end() { return process_.wait(deadline_); }
  // The start of what it printed since this was last called.
  std::string printed() { return process_.take_errors().substr(0, 600); }

  static constexpr std::chrono::seconds kPatience{120};

 private:
  ChildProcess process_;
  Deadline deadline_;
};

// The worker's end. Whatever a library or a kernel prints goes to stderr from here on.
class Parent {
 public:
  Parent();

  template <class Message>
  void send(const Message& message) {
    const std::string bytes = wire::framed(message);
    std::fwrite(bytes.data(), 1, bytes.size(), replies_);
    std::fflush(replies_);
  }

  template <class Message>
  bool receive(Message& message) {
    return wire::read_framed(message, [](void* into, std::size_t count) {
      return std::fread(into, 1, count, stdin) == count;
    });
  }

 private:
  std::FILE* replies_;
};

}  // namespace redfuzz
