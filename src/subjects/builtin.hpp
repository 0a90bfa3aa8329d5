// Our own lowering as a subject, and as text. It reads Case::reduction and Case::fault.
#pragma once

#include <cstdint>
#include <string>

#include "subjects/subject.hpp"

namespace redfuzz {

// "builtin". It declines what why_not_lowerable() objects to.
Subject& builtin_subject();
// "builtin-source": the same kernels as CUDA or HIP, through a real compiler and read back.
Subject& builtin_source_subject();

enum class TextForm : std::uint8_t { Ir, Ptx, Cuda, Hip };
constexpr auto enum_names(TextForm /*tag*/) { return name_list("ir", "ptx", "cuda", "hip"); }

// Throws UserError if the case cannot be lowered, or the form belongs to the other vendor.
std::string builtin_text(const Case& lowered, TextForm form);

// CUDA or HIP, by the target, with no host code. It needs no header. Its extern "C" kernels are
// those that the launches of builtin_subject()'s workload name, and take the same arguments.
// Each starts with the statement `opening`, if there is one.
Source builtin_source(const Case& lowered, std::string_view opening = {});

}  // namespace redfuzz
