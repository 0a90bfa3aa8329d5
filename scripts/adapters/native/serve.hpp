// The adapter's side of the protocol, for adapters in C++ whose kernels take (in, out).
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/launch.hpp"
#include "model/reduction.hpp"

namespace redfuzz::adapter {

struct Request : Reduction {
  std::int64_t rows = 0;
  std::int64_t extent = 0;
  Bits identity = 0;

  int number(const char* knob) const { return std::stoi(knobs.at(knob)); }
};

struct Answer {
  enum class Kind : std::uint8_t { Kernel, Declined, Crash, Error };

  Kind kind = Kind::Kernel;
  std::string text;  // the kernel's code, or else the reason
  Language language = Language::Ptx;
  std::int64_t blocks = 1;
  Dim3 block;
  int copies = 0;  // of each row's result, where that is not what the case says
  std::string program;
  std::string program_file;
};

struct Introduction {
  std::string version;
  std::string declaration;  // JSON, without "protocol" and "version"
};

struct Compiler {
  std::function<Introduction()> introduce;
  std::function<std::vector<Answer>(std::span<const Request>)> build;
};

// Answers until stdin closes, and gives the exit code.
int serve(const Compiler& compiler);

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit;
}

}  // namespace redfuzz::adapter
