#pragma once

#include <string>
#include <string_view>

#include "ir/program.hpp"
#include "model/target.hpp"

namespace redfuzz {

// A module is one header and any number of kernels.
std::string ptx_header(Target target);
void append_ptx_kernel(std::string& module, const Program& program, std::string_view name);

// One instruction on one line, for messages and traces. It also spells those that PTX lacks.
std::string format_instruction(const Program& program, const Instruction& instruction);

}  // namespace redfuzz
