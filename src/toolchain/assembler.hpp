// PTX to machine code through ptxas, which needs no GPU. It is a little faster than nvJitLink, and
// as a process of its own its crash is only a finding.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace redfuzz {

struct Assembled {
  enum class Kind : std::uint8_t { Image, Refused, Crashed, Hung };

  Kind kind = Kind::Image;
  std::string text;  // the image, or what went wrong
};

// A cubin, at -O3. The options are ptxas's and must name an -arch. Thread-safe. Throws CannotCheck
// if there is no ptxas under CUDA_HOME or CUDA_PATH, on PATH or in /usr/local/cuda.
Assembled try_to_assemble_ptx(const std::string& ptx, const std::vector<std::string>& options);

// The same, but any failure throws UserError with the log.
std::string assemble_ptx(const std::string& ptx, const std::vector<std::string>& options);

// "ptxas 13.0.88". Throws CannotCheck.
std::string ptx_assembler_version();

}  // namespace redfuzz
