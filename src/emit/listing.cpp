#include "emit/listing.hpp"

#include <fmt/core.h>

#include "emit/ptx.hpp"

namespace redfuzz {
namespace {

std::string describe_argument(const Argument& argument, const Contract& contract) {
  switch (argument.kind) {
    case Argument::Kind::Buffer: return contract.buffers[argument.buffer].name;
    case Argument::Kind::Scalar: return format_value(argument.type, argument.value);
    case Argument::Kind::Null: return "null";
    default: return "instance stride";
  }
}

std::string describe_launch(const Launch& launch, const Contract& contract) {
  std::string arguments;
  for (const Argument& argument : launch.arguments) {
    arguments += (arguments.empty() ? "" : ", ") + describe_argument(argument, contract);
  }
  const std::string cluster = launch.cluster > 1 ? fmt::format(", cluster {}", launch.cluster) : "";
  return fmt::format("{}({}), grid {},{},{}, block {},{},{}{}\n", launch.entry, arguments,
                     launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
                     launch.block.z, cluster);
}

}  // namespace

std::string format_listing(const Workload& workload) {
  std::string text;
  for (std::size_t i = 0; const Program& program : workload.programs) {
    text += describe_launch(workload.launches[i++], workload.contract);
    for (const Variable& variable : program.variables) {
      if (variable.space != Space::Shared) continue;
      text += fmt::format("  shared {}: {} bytes\n", variable.name, variable.size);
    }
    std::string_view step;
    for (std::size_t at = 0; const Instruction& instruction : program.code) {
      if (instruction.location.step != nullptr && step != instruction.location.step) {
        step = instruction.location.step;
        text += fmt::format("  {}:\n", step);
      }
      text += fmt::format("{:7}  {}\n", ++at, format_instruction(program, instruction));
    }
  }
  return text;
}

}  // namespace redfuzz
