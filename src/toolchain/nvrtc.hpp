#pragma once

#include <optional>
#include <string>
#include <vector>

namespace redfuzz {

struct CompilerResult {
  std::optional<std::string> output;  // none if the source was rejected
  std::string log;
};

// The CUDA toolkit's folder: the one that holds the loaded NVRTC, or else the usual place.
const std::string& cuda_toolkit_folder();

// Adds the toolkit's headers, and stand-ins for the standard ones that kernels include.
// An `instance` such as sum<256> is built too, and kEntrySymbolMark gives its symbol.
CompilerResult compile_with_nvrtc(const std::string& text, std::vector<std::string> options,
                                  const std::string& instance = "");

}  // namespace redfuzz
