#include "toolchain/assembler.hpp"

#include <fmt/core.h>

#include "model/error.hpp"
#include "process/process.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz {
namespace {

constexpr std::chrono::seconds kAssemblerTimeLimit{120};
constexpr std::size_t kMostAssemblerLog = 600;

std::string find_ptxas() {
  for (const std::string& folder : cuda_search_folders("bin")) {
    if (auto path = find_program(folder + "ptxas")) return *path;
  }
  throw CannotCheck(
      "the CUDA toolkit's ptxas was not found (under CUDA_HOME, on PATH or in /usr/local/cuda)");
}

Assembled run_ptxas(const Command& command, const std::string& ptx) {
  using enum Assembled::Kind;
  Completed done = run_to_completion(command, ptx, kAssemblerTimeLimit);
  if (done.exit.succeeded()) return {Image, std::move(done.output)};
  const std::string log = done.errors.substr(0, kMostAssemblerLog);
  if (done.exit.signal == 0 && log.find("Internal compiler error") == std::string::npos) {
    return {Refused, log};
  }
  return {done.exit.timed_out ? Hung : Crashed,
          fmt::format("The assembler {}. {}", done.exit.describe(), log)};
}

// Compilers stamp the newest version that they know, and seldom need it. If the code does, the
// assembler refuses it again and names the instruction.
std::optional<std::string> with_assemblers_version(std::string ptx, const std::string& refusal) {
  constexpr std::string_view kKnown = "current version is '";
  constexpr std::string_view kDirective = "\n.version ";
  const std::size_t known = refusal.find(kKnown);
  ptx.insert(0, 1, '\n');
  const std::size_t directive = ptx.find(kDirective);
  if (known == std::string::npos || directive == std::string::npos) return std::nullopt;
  const std::size_t from = known + kKnown.size();
  const std::size_t to = directive + kDirective.size();
  ptx.replace(to, ptx.find_first_not_of("0123456789.", to) - to,
              refusal.substr(from, refusal.find('\'', from) - from));
  return ptx.substr(1);
}

}  // namespace

Assembled try_to_assemble_ptx(const std::string& ptx, const std::vector<std::string>& options) {
  // -O3 is the default, and saying so would make it refuse PTX that was compiled with -G.
  Command command{{find_ptxas(), "/proc/self/fd/0", "-o", "/proc/self/fd/1"}};
  command.words.insert(command.words.end(), options.begin(), options.end());
  Assembled first = run_ptxas(command, ptx);
  // Something else may have killed the process, so only a second crash counts.
  if (first.kind == Assembled::Kind::Crashed) return run_ptxas(command, ptx);
  if (first.kind == Assembled::Kind::Refused) {
    if (const auto older = with_assemblers_version(ptx, first.text))
      return run_ptxas(command, *older);
  }
  return first;
}

std::string assemble_ptx(const std::string& ptx, const std::vector<std::string>& options) {
  Assembled assembled = try_to_assemble_ptx(ptx, options);
  if (assembled.kind != Assembled::Kind::Image) throw UserError(assembled.text);
  return std::move(assembled.text);
}

std::string ptx_assembler_version() {
  const std::string path = find_ptxas();
  // "Cuda compilation tools, release 13.0, V13.0.88"
  const std::string said = run_to_completion({{path, "--version"}}, "", kAssemblerTimeLimit).output;
  const std::size_t mark = said.find(", V");
  if (mark == std::string::npos) throw CannotCheck(path + " does not say its version");
  return "ptxas " + said.substr(mark + 3, said.find('\n', mark) - mark - 3);
}

}  // namespace redfuzz
