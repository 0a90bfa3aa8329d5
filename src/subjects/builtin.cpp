#include "subjects/builtin.hpp"

#include <fmt/core.h>

#include <utility>

#include "emit/listing.hpp"
#include "emit/ptx.hpp"
#include "emit/source.hpp"
#include "faults/faults.hpp"
#include "lower/build.hpp"
#include "lower/lower.hpp"
#include "model/error.hpp"
#include "read/read.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz {
namespace {

// The compiler's start-up is spread over this many cases; reading a module back grows with it.
constexpr int kCasesPerCompile = 16;

const Reduction& reduction_to_lower(const Case& lowered) {
  if (!lowered.reduction) throw UserError("the case describes no reduction to lower");
  return *lowered.reduction;
}

Source source_of(const Lowered& lowered, std::string_view opening = {}) {
  SourceModule module(lowered.kernels[0].target);
  for (const Kernel& kernel : lowered.kernels) module.add(kernel, kernel.name, opening);
  return module.source();
}

Built nothing_to_run(Status status, std::string_view reason) {
  return {Verdict{.status = status, .reason = std::string(reason)}};
}

class DirectLowering : public Subject {
 public:
  std::string version() override { return "built-in lowering"; }
  Domain domain() override { return {}; }
  int batch_size() override { return 1; }

  std::vector<Built> build(std::span<const Case> cases) override {
    std::vector<Built> built;
    built.reserve(cases.size());
    for (const Case& one : cases) built.push_back(build_one(one));
    return built;
  }

 private:
  static Built build_one(const Case& one) {
    const Reduction& reduction = reduction_to_lower(one);
    if (const auto why = why_not_lowerable(reduction))
      return nothing_to_run(Status::Declined, *why);
    Lowered lowered = build_with_fault(reduction, one.fault);
    auto hip = is_amd(reduction.target) ? std::optional(source_of(lowered)) : std::nullopt;
    Workload workload = flatten_all(std::move(lowered));
    workload.device_code = std::move(hip);
    workload.trusted = one.fault.empty();
    return {std::move(workload)};
  }
};

class CompiledLowering : public DirectLowering {
 public:
  std::string version() override { return "built-in lowering, through NVRTC or clang"; }
  int batch_size() override { return kCasesPerCompile; }

  std::vector<Built> build(std::span<const Case> cases) override {
    std::vector<Built> built(cases.size());
    for (const Target target : all_of_enum<Target>()) {
      std::vector<std::size_t> batch;
      for (std::size_t i = 0; i < cases.size(); ++i) {
        const Reduction& reduction = reduction_to_lower(cases[i]);
        if (reduction.target != target) continue;
        if (const auto why = why_not_lowerable(reduction)) {
          built[i] = nothing_to_run(Status::Declined, *why);
          continue;
        }
        batch.push_back(i);
        if (batch.size() == kCasesPerCompile) build_batch(cases, std::exchange(batch, {}), built);
      }
      if (!batch.empty()) build_batch(cases, batch, built);
    }
    return built;
  }

 private:
  // The cases with these numbers, which have one target.
  static void build_batch(std::span<const Case> cases, const std::vector<std::size_t>& batch,
                          std::vector<Built>& built) {
    const Target target = cases[batch[0]].reduction->target;
    SourceModule module(target);
    for (const std::size_t i : batch) {
      Lowered lowered = build_with_fault(*cases[i].reduction, cases[i].fault);
      Workload workload{target, std::move(lowered.contract)};
      for (const Kernel& kernel : lowered.kernels) {
        Launch& launch = workload.launches.emplace_back(launch_of(kernel));
        if (batch.size() > 1) launch.entry += fmt::format("_{}", i);
        module.add(kernel, launch.entry);
      }
      built[i] = {std::move(workload)};
    }
    try {
      const Source compiled = compile_to_readable(module.source(), target, {});
      for (const std::size_t i : batch) read_back(compiled, std::get<Workload>(built[i].outcome));
    } catch (const std::runtime_error& error) {
      for (const std::size_t i : batch) {
        if (batch.size() > 1) {
          build_batch(cases, {i}, built);  // to pin it on the case that caused it
        } else {
          built[i] = nothing_to_run(Status::Unchecked, error.what());
        }
      }
    }
  }

  static void read_back(const Source& compiled, Workload& workload) {
    for (const Launch& launch : workload.launches) {
      workload.programs.push_back(is_amd(workload.target)
                                      ? read_llvm_ir(compiled, launch.entry, workload.target)
                                      : read_ptx(compiled, launch.entry));
    }
    workload.device_code = compiled;
  }
};

}  // namespace

Subject& builtin_subject() {
  static DirectLowering subject;
  return subject;
}

Subject& builtin_source_subject() {
  static CompiledLowering subject;
  return subject;
}

Source builtin_source(const Case& lowered, std::string_view opening) {
  return source_of(build_with_fault(reduction_to_lower(lowered), lowered.fault), opening);
}

std::string builtin_text(const Case& lowered, TextForm form) {
  const Target target = reduction_to_lower(lowered).target;
  if (form != TextForm::Ir && is_amd(target) != (form == TextForm::Hip)) {
    throw UserError(fmt::format("{} is not for the target {}: try --target {}", name_of(form),
                                name_of(target), is_amd(target) ? "sm_90" : "gfx942"));
  }
  if (form == TextForm::Cuda || form == TextForm::Hip) return builtin_source(lowered).text;
  const Workload workload = lower_with_fault(*lowered.reduction, lowered.fault);
  if (form == TextForm::Ir) return format_listing(workload);
  std::string module = ptx_header(target);
  for (const Program& program : workload.programs) append_ptx_kernel(module, program, program.name);
  return module;
}

}  // namespace redfuzz
