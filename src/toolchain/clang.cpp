#include "toolchain/clang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "model/error.hpp"
#include "process/process.hpp"
#include "toolchain/companion.hpp"
#include "toolchain/source_text.hpp"

namespace redfuzz {
namespace clang {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kRuntimeHeader = "-includehip/hip_runtime.h";
constexpr std::chrono::minutes kTimeLimit{5};

// The release whose IR the reader parses.
std::string program() {
  const char* chosen = std::getenv("REDFUZZ_CLANG");
  const std::string name = chosen != nullptr && *chosen != 0 ? chosen : "clang-22";
  if (auto path = find_program(name)) return *path;
  throw CannotCheck(fmt::format(
      "{} was not found. AMD code needs the packages clang-22 and lld-22, or a clang named in "
      "REDFUZZ_CLANG",
      name));
}

// Options come from case files too, so none may load a plug-in or write a file.
std::string checked_option(const Source& source, const std::string& option) {
  constexpr std::array kAllowed{"-D", "-U", "-I", "-O", "-std=", "-ffast-math", "-ffp-contract="};
  if (option == "-G") return "-O0";
  const auto allows = [&](const char* start) { return option.starts_with(start); };
  if (option.size() > 2 && std::any_of(kAllowed.begin(), kAllowed.end(), allows)) return option;
  throw UserError(
      fmt::format("{}: the option '{}' is not passed on to clang", source.name, option));
}

Words hip_command(const Source& source, Target target) {
  const auto headers = find_companion("include");
  if (!headers) throw CannotCheck("redfuzz's HIP headers, lib/redfuzz/include, were not found");
  Words words{program(),
              "-xhip",
              fmt::format("--offload-arch={}", architecture_of(target)),
              "--cuda-device-only",
              "--no-gpu-bundle-output",
              "-nogpuinc",
              "-std=c++20",
              "-O3",
              fmt::format("-DREDFUZZ_WAVE_SIZE={}", wave_width(target)),
              "-isystem" + *headers,
              std::string(kRuntimeHeader),
              "-iquote" + folder_of(source)};
  for (const std::string& option : source.options) words.push_back(checked_option(source, option));
  return words;
}

std::string named_text(const Source& source) {
  return source.language == Language::Hip ? text_with_name(source)
                                          : std::string(without_byte_order_mark(source.text));
}

std::string compile(Words words, Target target, const Source& source, std::string_view text) {
  if (!is_amd(target)) {
    throw UserError(fmt::format("{} needs an AMD target, such as --target gfx942, not {}",
                                source.name, name_of(target)));
  }
  if (wave_width(target) == 64) words.emplace_back("-mwavefrontsize64");
  words.insert(words.end(), {"-nogpulib", "-mcode-object-version=5", "-w", "-fno-crash-diagnostics",
                             "-o", "-", "-"});
  Completed done = run_to_completion({words}, text, kTimeLimit);
  if (done.exit.succeeded()) return std::move(done.output);
  // A file written for clang alone brings its own threadIdx, __syncthreads and the like.
  const auto header = std::find(words.begin(), words.end(), kRuntimeHeader);
  if (header != words.end() && text.find("hip/hip_runtime.h") == std::string_view::npos) {
    *header = "-includehip/detail/attributes.h";
    Completed bare = run_to_completion({words}, text, kTimeLimit);
    if (bare.exit.succeeded()) return std::move(bare.output);
    if (bare.errors.size() < done.errors.size()) done = std::move(bare);
  }
  const auto mentions = [&](const char* phrase) {
    return done.errors.find(phrase) != std::string::npos;
  };
  if (done.exit.code == 1 && !mentions("PLEASE submit a bug report") &&
      !mentions("unable to execute command")) {
    throw UserError(fmt::format("clang could not compile {} for {}:\n{}", source.name,
                                name_of(target), done.errors));
  }
  throw CannotCheck(
      fmt::format("clang {} on {}:\n{:.4000}", done.exit.describe(), source.name, done.errors));
}

}  // namespace
}  // namespace clang

Source hip_to_llvm_ir(const Source& source, Target target, std::string_view entry) {
  std::string text = clang::named_text(source);
  if (entry.find('<') != std::string_view::npos) {
    text += fmt::format(
        "#line 1 \"--entry\"\n[[gnu::used]] static const auto redfuzz_entry = &{};\n", entry);
  }
  clang::Words words = clang::hip_command(source, target);
  // The attribute alone instruments nothing, but stops LLVM adding loads that could race.
  words.insert(words.end(), {"-mllvm", "-force-attribute=sanitize_thread"});
  words.insert(words.end(),
               {"-S", "-emit-llvm", "-gline-tables-only", "-fdebug-compilation-dir=."});
  return {Language::LlvmIr, source.name + ".ll", clang::compile(words, target, source, text)};
}

std::string compile_code_object(const Source& source, Target target) {
  const clang::Words words =
      source.language == Language::Hip
          ? clang::hip_command(source, target)
          : clang::Words{clang::program(), "-xir", "--target=amdgcn-amd-amdhsa", "-O3",
                         fmt::format("-mcpu={}", architecture_of(target))};
  return clang::compile(words, target, source, clang::named_text(source));
}

std::string clang_version() {
  const std::string path = clang::program();
  const Completed done = run_to_completion({{path, "-dumpversion"}}, "", clang::kTimeLimit);
  if (!done.exit.succeeded()) throw CannotCheck(fmt::format("{} {}", path, done.exit.describe()));
  return fmt::format("clang {} ({})", done.output.substr(0, done.output.find('\n')), path);
}

}  // namespace redfuzz
