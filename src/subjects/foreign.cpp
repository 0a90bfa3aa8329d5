#include <fmt/core.h>

#include "model/error.hpp"
#include "model/validity.hpp"
#include "read/read.hpp"
#include "subjects/subject.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz {
namespace {

void require_valid(const ForeignKernel& kernel) {
  const Language language = kernel.source.language;
  if (is_amd(kernel.target) != (language == Language::Hip || language == Language::LlvmIr)) {
    throw UserError(
        fmt::format("{} is {}, which does not run on {}; give --target {}", kernel.source.name,
                    name_of(language), name_of(kernel.target),
                    is_amd(kernel.target) ? "sm_90 or the like" : "gfx942 or the like"));
  }
  if (kernel.launches.empty()) throw UserError("the kernel has no launch");
  if (const auto why = why_invalid(kernel.contract)) throw UserError(*why);
  for (const Launch& launch : kernel.launches) {
    if (const auto why = why_invalid(launch, kernel.contract)) throw UserError(*why);
  }
}

// A GPU refuses any other launch.
void require_fitting_block(const Launch& launch, const Program& program) {
  if (const auto block = program.required_block; block && *block != launch.block) {
    throw UserError(fmt::format("{} must be launched with --block {},{},{}", program.name, block->x,
                                block->y, block->z));
  }
  if (launch.block.count() > program.most_threads) {
    throw UserError(fmt::format("{} is compiled for blocks of at most {} threads, but is given {}",
                                program.name, program.most_threads, launch.block.count()));
  }
}

// A kernel that states its cluster size gets it from the driver.
void take_required_cluster(Launch& launch, const Program& program) {
  const int required = program.required_cluster;
  if (required == 0) return;
  if ((launch.cluster != 1 && launch.cluster != required) || launch.grid.x % required != 0) {
    throw UserError(
        fmt::format("{} runs in clusters of {} blocks, which --grid and --cluster must fit",
                    program.name, required));
  }
  launch.cluster = required;
}

void require_fitting_arguments(const Launch& launch, const Program& program) {
  std::vector<std::int64_t> sizes;
  for (const Variable& variable : program.variables) {
    if (variable.space == Space::Param) sizes.push_back(variable.size);
  }
  if (sizes.size() != launch.arguments.size()) {
    throw UserError(fmt::format("{} has {} parameters, but is given {} arguments", program.name,
                                sizes.size(), launch.arguments.size()));
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    const bool scalar = argument.kind == Argument::Kind::Scalar;
    if (sizes[i] != size_of(scalar ? argument.type : Type::U64)) {
      throw UserError(fmt::format(
          "parameter {} of {} takes {} bytes, but is given {}", i + 1, program.name, sizes[i],
          scalar ? fmt::format("a scalar {}", name_of(argument.type)) : std::string("a pointer")));
    }
  }
}

}  // namespace

Workload workload_of(const ForeignKernel& kernel) {
  require_valid(kernel);
  Workload workload{kernel.target, kernel.contract, kernel.launches};
  const Source& code = workload.device_code.emplace(
      compile_to_readable(kernel.source, kernel.target, kernel.launches.front().entry));
  for (Launch& launch : workload.launches) {
    workload.programs.push_back(is_amd(kernel.target)
                                    ? read_llvm_ir(code, launch.entry, kernel.target)
                                    : read_ptx(code, launch.entry));
    require_fitting_block(launch, workload.programs.back());
    take_required_cluster(launch, workload.programs.back());
    require_fitting_arguments(launch, workload.programs.back());
  }
  return workload;
}

}  // namespace redfuzz
