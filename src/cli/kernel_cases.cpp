#include "cli/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "campaign/files.hpp"
#include "campaign/log.hpp"
#include "cli/reading.hpp"
#include "model/interface.hpp"
#include "model/text.hpp"
#include "model/validity.hpp"
#include "report/escape.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz {
namespace {

constexpr auto kBlockAxes = name_list("x", "y", "z");

Language language_of(const std::string& path) {
  const std::map<std::string, Language> by_extension{{"ptx", Language::Ptx},
                                                     {"cu", Language::Cuda},
                                                     {"cuh", Language::Cuda},
                                                     {"ll", Language::LlvmIr},
                                                     {"hip", Language::Hip}};
  const auto found = by_extension.find(lower_case(path.substr(path.rfind('.') + 1)));
  if (found == by_extension.end())
    throw UserError(path + " does not end in .cu, .ptx, .hip or .ll");
  return found->second;
}

bool needs_compiling(Language language) {
  return language == Language::Cuda || language == Language::Hip;
}

// The name and the value of NAME=VALUE.
std::pair<std::string, std::string> definition_of(const std::string& text) {
  const std::size_t sign = text.find('=');
  return {text.substr(0, sign), sign == std::string::npos ? "" : text.substr(sign + 1)};
}

}  // namespace

KernelCases::KernelCases(const Options& options) : options_(options) {
  const KernelOptions& kernel = options.kernel;
  const std::string& path = options.paths.front();
  source_ = {.language = language_of(path), .name = path, .text = read_file(path)};
  if (options.fields.contains("target"))
    target_ = parse_name<Target>(options.fields.at("target"), "target");
  const bool amd_source = source_.language == Language::Hip || source_.language == Language::LlvmIr;
  if (amd_source != is_amd(target_)) {
    throw UserError(
        fmt::format("{} needs --target {} or the like", path, amd_source ? "gfx942" : "sm_90"));
  }

  for (const std::string& folder : kernel.includes) source_.options.push_back("-I" + folder);
  if (kernel.debug) source_.options.emplace_back(amd_source ? "-O0" : "-G");
  source_.options.insert(source_.options.end(), kernel.compiler_options.begin(),
                         kernel.compiler_options.end());
  for (const std::string& word : std::span(options.paths).subspan(1)) {
    if (!word.starts_with('-'))
      throw UserError(fmt::format("one file at a time: what is '{}'?", word));
    source_.options.push_back(word);
  }
  if (!needs_compiling(source_.language) && source_.options.size() + kernel.defines.size() > 0) {
    log_warning(path + " is not compiled, so compiler options do nothing");
  }

  Words extents;
  for (const std::string_view extent : split(kernel.block, ",")) {
    const bool is_swept = is_range(extent) && extents.size() < kBlockAxes.size();
    extents.emplace_back(is_swept ? add_parameter(kBlockAxes[extents.size()], extent) : extent);
  }
  block_ = fmt::format("{}", fmt::join(extents, ","));
  for (const std::string& text : kernel.varied) {
    const auto [name, values] = definition_of(text);
    add_parameter(name, values);
  }
  for (const std::string& text : kernel.defines) {
    const auto [name, value] = definition_of(text);
    defines_.push_back(is_range(value) || is_list(value) ? name + "=" + add_parameter(name, value)
                                                         : text);
  }

  std::multimap<std::int64_t, Point> by_threads;
  std::string why_illegal;
  for (Point& point : all_points(parameters_)) {
    const Dim3 block = block_at(bindings_at(point));
    if (const auto why = why_invalid_block(block)) {
      why_illegal = *why;
    } else {
      by_threads.emplace(block.count(), std::move(point));
    }
  }
  if (by_threads.empty()) throw UserError("--block: " + why_illegal);
  if (!why_illegal.empty()) log_info("leaving out the blocks that no GPU can launch");
  for (auto& [threads, point] : by_threads) points_.push_back(std::move(point));
}

std::string KernelCases::add_parameter(std::string_view name, std::string_view values) {
  if (std::ranges::count(parameters_, name, &Parameter::name) > 0) {
    throw UserError(fmt::format("{} is swept twice", name));
  }
  parameters_.push_back(
      {std::string(name), at_place(name, [&] { return parse_parameter_values(values); })});
  return fmt::format("{{{}}}", name);
}

Bindings KernelCases::bindings_at(const Point& point) const {
  Bindings bindings;
  for (std::size_t i = 0; i < point.size(); ++i)
    bindings[parameters_[i].name] = parameters_[i].values[point[i]];
  for (const std::string& text : defines_) {
    if (text.find('{') == std::string::npos) bindings.insert(definition_of(text));
  }
  return bindings;
}

Dim3 KernelCases::block_at(const Bindings& bindings) const {
  return at_place("--block", [&] { return parse_dim3(substituted(block_, bindings)); });
}

std::string KernelCases::name_at(std::int64_t number) const {
  Words words;
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    words.push_back(parameters_[i].name + "=" + parameters_[i].values[points_[number][i]]);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Case KernelCases::uncompiled_at(std::int64_t number) const {
  const KernelOptions& given = options_.kernel;
  Bindings bindings = bindings_at(points_[number]);
  Launch launch{.block = block_at(bindings)};
  for (int axis = 0; axis < 3; ++axis)
    bindings.emplace(kBlockAxes[axis], std::to_string(launch.block[axis]));
  bindings.emplace("threads", std::to_string(launch.block.count()));

  // The comment is the command for this point alone.
  std::string comment =
      fmt::format("check {} --block {}", shell_word(source_.name), format_dim3(launch.block));
  const auto take = [&](std::string_view flag, const std::string& text) {
    const bool is_code = flag == "-D" && !varies();
    std::string value =
        is_code ? text : at_place(flag, [&] { return substituted(text, bindings); });
    comment += fmt::format(" {} {}", flag, shell_word(value));
    return value;
  };
  const auto take_number = [&](std::string_view flag, const std::string& text, int& target) {
    if (text.empty()) return;
    const std::string value = take(flag, text);
    target = static_cast<int>(at_place(flag, [&] { return parse_integer(value, 0, 1 << 30); }));
  };

  ForeignKernel kernel{.source = source_, .target = target_};
  if (target_ != Target::Sm90) take("--target", std::string(name_of(target_)));
  for (const std::string& option : source_.options) take("-X", option);
  for (const std::string& text : defines_) kernel.source.options.push_back("-D" + take("-D", text));
  if (!given.entry.empty()) launch.entry = take("--entry", given.entry);
  if (!given.grid.empty()) {
    const std::string grid = take("--grid", given.grid);
    launch.grid = at_place("--grid", [&] { return parse_dim3(grid); });
  }
  take_number("--cluster", given.cluster, launch.cluster);
  take_number("--shared", given.shared, launch.shared_bytes);
  Words arguments;
  Words expectations;
  for (const std::string& text : given.arguments) arguments.push_back(take("--arg", text));
  for (const std::string& text : given.expectations) expectations.push_back(take("--expect", text));
  const NanRule nan = given.nan.empty()
                          ? NanRule::Untried
                          : parse_name<NanRule>(take("--nan", given.nan), "value of --nan");

  Interface interface = parse_interface(arguments, expectations, nan);
  launch.arguments = std::move(interface.arguments);
  kernel.contract = std::move(interface.contract);
  if (const auto why = why_invalid(launch, kernel.contract)) throw UserError(*why);
  kernel.launches.push_back(std::move(launch));
  Case made{.kernel = std::move(kernel), .comment = std::move(comment)};
  apply_input(options_, made);
  return made;
}

Case KernelCases::at(std::int64_t number) {
  constexpr std::size_t kMostKept = 256;
  Case made = uncompiled_at(number);
  ForeignKernel& kernel = *made.kernel;
  if (!needs_compiling(source_.language)) return made;
  kernel.program = source_.text;
  kernel.program_file = source_.name;
  Words key = kernel.source.options;
  key.push_back(kernel.launches.front().entry);
  std::unique_lock lock(mutex_);
  if (const auto earlier = compiled_.find(key); earlier != compiled_.end()) {
    kernel.source = earlier->second;
    return made;
  }
  lock.unlock();
  kernel.source = compile_to_readable(kernel.source, target_, key.back());
  lock.lock();
  if (compiled_.size() < kMostKept) compiled_.emplace(key, kernel.source);
  return made;
}

std::vector<std::int64_t> KernelCases::neighbours(std::int64_t number) const {
  std::vector<std::int64_t> found;
  for (std::int64_t other = 0; other < count(); ++other) {
    int steps = 0;
    for (std::size_t i = 0; i < parameters_.size(); ++i)
      steps += std::abs(points_[other][i] - points_[number][i]);
    if (steps == 1) found.push_back(other);
  }
  return found;
}

}  // namespace redfuzz
