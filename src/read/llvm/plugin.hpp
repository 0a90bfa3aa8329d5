// What the optional module that links LLVM exports. It is built and installed with the program.
#pragma once

#include <string>
#include <vector>

#include "ir/program.hpp"
#include "model/launch.hpp"

extern "C" {
[[gnu::visibility("default")]] void redfuzz_llvm_kernels(const redfuzz::Source& source,
                                                         std::vector<std::string>& symbols);
[[gnu::visibility("default")]] void redfuzz_llvm_read(const redfuzz::Source& source,
                                                      const std::string& symbol,
                                                      redfuzz::Target target,
                                                      redfuzz::Program& program);
}
