#include "campaign/exhibit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "campaign/stored_cases.hpp"
#include "emit/ptx.hpp"
#include "judge/simulated.hpp"
#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

void add_listing(Exhibit& exhibit, const Finding& finding, const std::string& name,
                 std::string text) {
  if (text.empty()) return;
  Listing listing{name, std::move(text)};
  for (const Site& site : finding.sites) {
    if (site.file.empty() || base_name(site.file) == base_name(name))
      listing.guilty.insert(site.line);
  }
  exhibit.listings.push_back(std::move(listing));
}

}  // namespace

std::string instructions_of(const Program& program) {
  std::string text;
  std::string_view step;
  for (const Instruction& instruction : program.code) {
    std::string line = format_instruction(program, instruction);
    if (instruction.location.step != nullptr && step != instruction.location.step) {
      step = instruction.location.step;
      line = fmt::format("{:51} // {}", line, step);
    }
    text += line + "\n";
  }
  return text;
}

Workload workload_of_case(const Case& built) {
  auto outcome = std::move(build_cases({&built, 1}).front().outcome);
  if (auto* workload = std::get_if<Workload>(&outcome)) return std::move(*workload);
  throw CannotCheck("the case has no kernel: " + verdict_text(std::get<Verdict>(outcome)));
}

std::string trace_of(const Case& traced) {
  return trace_on_simulator(workload_of_case(traced),
                            traced.input.value_or(Input{.seed = traced.seed}));
}

Exhibit exhibit_of(const Reported& reported) {
  constexpr std::size_t kLongestTrace = 200'000;
  Exhibit exhibit;
  try {
    const Case stored = load_case(reported.case_file).content;
    if (const std::optional<ForeignKernel>& kernel = stored.kernel) {
      add_listing(exhibit, reported.finding, kernel->program_file, kernel->program);
      add_listing(exhibit, reported.finding, kernel->source.name, kernel->source.text);
    } else {
      for (const Program& program : workload_of_case(stored).programs) {
        add_listing(exhibit, reported.finding, program.name, instructions_of(program));
      }
    }
    exhibit.trace = trace_of(stored);
    if (exhibit.trace.size() > kLongestTrace) {
      exhibit.trace.resize(exhibit.trace.rfind('\n', kLongestTrace) + 1);
      exhibit.trace += fmt::format("For the rest: {} --trace\n", reported.repro_command());
    }
  } catch (const std::runtime_error& error) {
    exhibit.trace = fmt::format("There is no trace: {}", error.what());
  }
  return exhibit;
}

}  // namespace redfuzz
