// A device that is host memory and one built-in kernel. As on a real one, a kernel's error shows
// only at the next wait, and then never goes away.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "behaviour.hpp"

namespace redfuzz::fake {

inline int lasting_error = 0;
inline int launches_since_wait = 0;

// Appends a line to the log that the tests read.
inline void record(const char* event, long number = 0) {
  if (std::FILE* log = std::fopen(std::getenv("FAKE_GPU_LOG"), "a")) {
    std::fprintf(log, "%s %ld\n", event, number);
    std::fclose(log);
  }
}

inline int device_count() { return std::stoi(std::getenv("FAKE_GPU_COUNT")); }

inline int wait() {
  launches_since_wait = 0;
  return lasting_error;
}

inline void run_instance(const char* in, char* out, Behaviour behaviour) {
  using enum Behaviour;
  static int runs = 0;
  if (behaviour == AssertsOnNegatives || behaviour == OmitsAssertion) {
    std::uint32_t total = 0;
    for (int i = 0; i < kElements; ++i) {
      const std::uint32_t value = reinterpret_cast<const std::uint32_t*>(in)[i];
      if (value >> 31 != 0 && behaviour == AssertsOnNegatives) lasting_error = 719;
      total += value;
    }
    std::memcpy(out, &total, 4);
    return;
  }
  float total = 0;
  for (int i = 0; i < kElements - (behaviour == DropsLast ? 1 : 0); ++i) {
    total +=
        reinterpret_cast<const float*>(in)[behaviour == AddsFromTheRight ? kElements - 1 - i : i];
  }
  if (behaviour == WrongEveryOtherRun && ++runs % 2 == 0) total = -total - 1000;
  if (behaviour != StoresNothing) std::memcpy(out, &total, 4);
  if (behaviour == WritesPastOutput) std::memcpy(out + 4, &total, 4);
}

inline int launch(const char* in, char* out, Behaviour behaviour, std::size_t stride,
                  unsigned instances) {
  using enum Behaviour;
  record("launch", instances);
  if (behaviour == TooLargeToLaunch) return 701;
  if (behaviour == CrashesWorker) std::abort();
  if (behaviour == Slow) sleep(60);
  if (behaviour == Traps) lasting_error = 715;
  if (launches_since_wait++ > 0 && behaviour == TrapsOnlyInCompany) lasting_error = 715;
  for (unsigned i = 0; i < instances; ++i)
    run_instance(in + i * stride, out + i * stride, behaviour);
  return 0;
}

inline int copy(void* to, const void* from, std::size_t size) {
  if (lasting_error == 0) std::memcpy(to, from, size);
  return lasting_error;
}

inline const char* error_name(int code) {
  return code == 715 ? "ILLEGAL_INSTRUCTION" : code == 701 ? "OUT_OF_RESOURCES" : "OTHER_ERROR";
}

}  // namespace redfuzz::fake
