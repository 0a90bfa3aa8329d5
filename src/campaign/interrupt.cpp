#include "campaign/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace redfuzz {
namespace {

constexpr std::int64_t kNever = -1;
std::atomic<std::int64_t> first_interrupt_ms = kNever;

// `timeout` and job schedulers send one signal twice, to the process and to its group.
void on_interrupt(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t first = kNever;
  if (first_interrupt_ms.compare_exchange_strong(first, now_ms) || now_ms - first < 1000) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

bool interrupted() { return first_interrupt_ms != kNever; }

}  // namespace redfuzz
