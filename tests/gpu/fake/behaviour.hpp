// What the tests and the fake libraries agree on. There is one kernel,
//   sum(const T* in, T* out, unsigned behaviour, size_t instance_stride)
// which adds kElements values from left to right, unless `behaviour` says otherwise.
#pragma once

#include <cstdint>

namespace redfuzz::fake {

constexpr int kElements = 8;

enum class Behaviour : std::uint32_t {
  Right,
  DropsLast,
  Traps,
  Slow,  // takes seconds, but ends
  WritesPastOutput,
  StoresNothing,
  AssertsOnNegatives,  // these two add integers
  OmitsAssertion,
  // The kernel's code treats the rest as Right. Only the fake device tells them apart.
  CrashesWorker,
  WrongEveryOtherRun,
  AddsFromTheRight,
  TooLargeToLaunch,
  TrapsOnlyInCompany,
};

// Constants that upset the fake assembler when a kernel holds them.
constexpr std::uint32_t kRefusedConstant = 777'000'001, kCrashingConstant = 777'000'002,
                        kConfusingConstant = 777'000'003;

}  // namespace redfuzz::fake
