// Structured kernels as CUDA or HIP that a person can read.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "ir/kernel.hpp"

namespace redfuzz {

// The definitions that some printed code needs ahead of it.
using Helpers = std::set<std::string_view>;

// CUDA for an NVIDIA target and HIP for an AMD one, with no host code.
class SourceModule {
 public:
  explicit SourceModule(Target target) : target_(target) {}

  // As an extern "C" function, whose first statement is `opening` if there is one.
  void add(const Kernel& kernel, std::string_view name, std::string_view opening = {});
  Source source() const;

 private:
  Target target_;
  Helpers helpers_;
  std::string kernels_;
};

}  // namespace redfuzz
