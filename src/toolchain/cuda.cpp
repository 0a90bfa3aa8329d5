#include "toolchain/cuda.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "model/error.hpp"
#include "process/process.hpp"
#include "process/scratch_folder.hpp"
#include "toolchain/nvrtc.hpp"
#include "toolchain/source_text.hpp"

namespace redfuzz {
namespace cuda_source {
namespace {

constexpr std::chrono::minutes kTimeLimit{5};

// Options come from case files too, and nvcc hands its own to a shell. So a user's text reaches it
// only in the source or the environment, and any other option is one of these.
constexpr std::array<std::string_view, 9> kSwitches{
    "-G",          "-std=c++17", "-std=c++20",       "--use_fast_math",  "--fmad=false",
    "--fmad=true", "--ftz=true", "--prec-div=false", "--prec-sqrt=false"};

struct Job {
  std::string text;
  std::vector<std::string> switches;
  std::vector<std::string> folders;  // of headers
  std::string instance;              // of a template, which must be built
};

Job job_for(const Source& source, Target target, std::string_view entry) {
  if (is_amd(target)) {
    throw UserError(
        fmt::format("{} is CUDA, and {} is no NVIDIA target", source.name, name_of(target)));
  }
  Job job{.text = "#line 1 \"-D\"\n",
          .switches = {fmt::format("-arch={}", architecture_of(target)), "-w"},
          .folders = {folder_of(source)}};
  for (const std::string& option : source.options) {
    const std::string value = option.size() > 2 ? option.substr(2) : "";
    const auto equals = value.find('=');
    if (option.starts_with("-D") && !value.empty()) {
      job.text += fmt::format("#define {} {}\n", value.substr(0, equals),
                              equals == std::string::npos ? "1" : value.substr(equals + 1));
    } else if (option.starts_with("-U") && !value.empty()) {
      job.text += fmt::format("#undef {}\n", value);
    } else if (option.starts_with("-I") && !value.empty()) {
      job.folders.push_back(value);
    } else if (std::find(kSwitches.begin(), kSwitches.end(), option) != kSwitches.end()) {
      job.switches.push_back(option);
    } else if (option != "-lineinfo" && option != "-O2" && option != "-O3") {
      throw UserError(
          fmt::format("{}: the option '{}' is not passed on to NVRTC", source.name, option));
    }
  }
  if (std::count(job.switches.begin(), job.switches.end(), "-G") == 0)
    job.switches.emplace_back("-lineinfo");
  job.text += text_with_name(source);
  if (entry.find('<') != std::string_view::npos) job.instance = entry;
  return job;
}

CompilerResult with_nvrtc(const Job& job) {
  std::vector<std::string> options = job.switches;
  options.insert(options.end(), {"-default-device", "--device-int128"});
  for (const std::string& folder : job.folders) options.push_back("-I" + folder);
  return compile_with_nvrtc(job.text, std::move(options), job.instance);
}

CompilerResult with_nvcc(const std::string& nvcc, const Job& job) {
  const ScratchFolder scratch;
  const std::string output = scratch.path() + "/source.ptx";
  std::string search_path;
  for (const std::string& folder : job.folders)
    search_path += (search_path.empty() ? "CPATH=" : ":") + folder;
  Command command{.words = {nvcc, "-x", "cu", "-ptx", "--expt-relaxed-constexpr",
                            "--extended-lambda", "-o", output, "-"},
                  .environment = {search_path, "TMPDIR=" + scratch.path()}};
  command.words.insert(command.words.end(), job.switches.begin(), job.switches.end());
  if (std::none_of(job.switches.begin(), job.switches.end(),
                   [](const auto& word) { return word.starts_with("-std"); })) {
    command.words.emplace_back("-std=c++20");
  }
  const std::string use = job.instance.empty()
                              ? ""
                              : fmt::format("#line 1 \"--entry\"\n__device__ void* {}(void*){};\n",
                                            kEntrySymbolMark, job.instance);
  const Completed done = run_to_completion(command, job.text + use, kTimeLimit);
  if (done.exit.timed_out || done.exit.signal != 0) {
    throw CannotCheck(fmt::format("{} {}", nvcc, done.exit.describe()));
  }
  if (!done.exit.succeeded()) return {.log = done.errors + done.output};
  std::ifstream file(output);
  return {.output = std::string(std::istreambuf_iterator<char>(file), {})};
}

// Compilers make the paths in .file absolute, but findings should name a file as the user did.
void restore_relative_paths(std::string& ptx) {
  std::error_code ignored;
  const std::string folder = '"' + (std::filesystem::current_path(ignored) / "").string();
  if (folder.size() <= 2) return;
  for (auto at = ptx.find(".file"); at != std::string::npos; at = ptx.find(".file", at + 1)) {
    const auto quote = ptx.find_first_of("\"\n", at);
    if (quote != std::string::npos && ptx.compare(quote, folder.size(), folder) == 0) {
      ptx.erase(quote + 1, folder.size() - 1);
    }
  }
}

// The variable that made nvcc build the entry has no place on a device.
void comment_out_entry_variable(std::string& ptx) {
  const auto mark = ptx.find(kEntrySymbolMark);
  if (mark != std::string::npos) ptx.insert(ptx.rfind('\n', mark) + 1, "// ");
}

}  // namespace
}  // namespace cuda_source

Source cuda_to_ptx(const Source& source, Target target, std::string_view entry) {
  const cuda_source::Job job = cuda_source::job_for(source, target, entry);
  CompilerResult result = cuda_source::with_nvrtc(job);
  if (!result.output) {
    auto nvcc = find_program(cuda_toolkit_folder() + "/bin/nvcc");
    if (!nvcc) nvcc = find_program("nvcc");
    if (nvcc) result = cuda_source::with_nvcc(*nvcc, job);
    if (result.output) cuda_source::comment_out_entry_variable(*result.output);
  }
  if (!result.output) {
    throw UserError(
        fmt::format("{} does not compile for {}:\n{}", source.name, name_of(target), result.log));
  }
  if (!source.name.starts_with('/')) cuda_source::restore_relative_paths(*result.output);
  return {Language::Ptx, source.name + ".ptx", std::move(*result.output)};
}

}  // namespace redfuzz
