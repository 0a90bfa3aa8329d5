// The command line as it was typed. An empty text is an option that was not given.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/fields.hpp"
#include "report/summary.hpp"

namespace redfuzz {

using Words = std::vector<std::string>;

struct KernelOptions {
  std::string entry, block, grid, cluster, shared, nan;
  Words arguments, expectations;
  Words defines, includes, compiler_options, varied;
  bool debug = false;
};

struct Options {
  std::string command;
  Words paths;

  FieldValues fields;  // with the knobs
  std::string subject, fault, input;
  std::string on, gpu_timeout, seed, jobs;

  std::string time, cases, shard;
  bool keep_going = false;
  std::optional<std::string> resume;  // empty: the run in `out`, if there is one
  Words baseline;
  std::string corpus;

  KernelOptions kernel;

  std::string out, format;
  std::string junit, sarif, markdown;
  bool json = false, trace = false, quiet = false, verbose = false;
};

struct Invocation {
  ExitCode (*run)(const Options& options);
  Options options;
};

// An exit code if there is nothing more to do: help, the version or an error has been printed.
std::variant<Invocation, ExitCode> parse_arguments(int argc, const char* const* argv);

}  // namespace redfuzz
