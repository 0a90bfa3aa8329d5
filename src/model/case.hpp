// A case is plain data, with one JSON form for files, adapters and reports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/contract.hpp"
#include "model/input.hpp"
#include "model/launch.hpp"
#include "model/reduction.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// Someone's kernel with all that running it takes, so that it replays without their compiler.
struct ForeignKernel {
  Source source;
  Target target = Target::Sm90;
  Contract contract;
  std::vector<Launch> launches;
  std::string program;       // what the subject was given, in its own language
  std::string program_file;  // a name for that, such as "repro.py"
  std::string compiler_version;

  bool operator==(const ForeignKernel&) const = default;
};

// What a case gave when it was stored.
struct RecordedVerdict {
  std::optional<FindingKind> failure;  // none: it passed
  bool on_gpu = false;
  std::string signature;  // of the finding, for baselines; no part of the verdict

  bool operator==(const RecordedVerdict&) const = default;
};

// Has a reduction, a kernel or both. With a kernel, no subject is asked.
struct Case {
  std::optional<Reduction> reduction;
  std::optional<ForeignKernel> kernel;
  std::string subject = "builtin";
  std::string fault;
  std::optional<Input> input;  // tried first
  std::uint64_t seed = 0;      // of the other inputs
  std::optional<RecordedVerdict> recorded;
  std::string comment;

  bool operator==(const Case&) const = default;
};

// Throws UserError naming `file_name` and the place.
Case parse_case(std::string_view text, std::string_view file_name);
std::string format_case(const Case& stored);

}  // namespace redfuzz
