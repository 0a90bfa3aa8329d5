// A subject turns a case into a workload: the built-in lowering, or a compiler behind an adapter.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ir/workload.hpp"
#include "model/case.hpp"
#include "model/fields.hpp"

namespace redfuzz {

struct Built {
  // A verdict where there is nothing to run: declined, a tool failure, or the compiler's crash.
  std::variant<Workload, Verdict> outcome;
  std::optional<ForeignKernel> kernel;  // from an adapter
};

// Every method is thread-safe.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual std::string version() = 0;
  // What generating and shrinking must stay inside.
  virtual Domain domain() = 0;
  // False for a combination of the domain's values that it would decline.
  virtual bool accepts(const Reduction& /*reduction*/) { return true; }
  // How many cases build() likes at once.
  virtual int batch_size() = 0;
  // One result a case. A case that embeds its kernel does not belong here.
  virtual std::vector<Built> build(std::span<const Case> cases) = 0;
};

// "builtin", "builtin-source" (the lowering's CUDA or HIP through a real compiler), an adapter's
// name or "cmd:PROGRAM". It lives until the program ends. Throws UserError for an unknown name and
// CannotCheck for an adapter that does not start.
Subject& subject_named(const std::string& name);

// The subject that a case names. A case file may come from anyone, so it starts no "cmd:" program:
// that throws UserError unless subject_named() has been asked for the same one.
Subject& subject_of(const Case& stored);

// The adapters that ship with redfuzz, whether or not their compilers are installed.
std::vector<std::string> adapter_names();

// Compiles and reads the kernel. Throws UserError or CannotCheck.
Workload workload_of(const ForeignKernel& kernel);

// Through each case's embedded kernel, or else its subject.
std::vector<Built> build_cases(std::span<const Case> cases);

}  // namespace redfuzz
