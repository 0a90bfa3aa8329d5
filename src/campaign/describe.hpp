// What a campaign asks about a case, whichever way the case came to be.
#pragma once

#include <string>
#include <string_view>

#include "generators/space.hpp"
#include "model/case.hpp"

namespace redfuzz {

// Whether the subject is the built-in lowering, by either route.
inline bool is_lowering(std::string_view subject) { return subject.starts_with("builtin"); }

Target target_of(const Case& described);
// Of the first launch, since a compiler may choose its own.
Dim3 block_of(const Case& described);

// The file that `check` was given; empty for a case with a reduction.
std::string source_file_of(const Case& described);
// Whose kernel it is: the subject, or "rows.cu#sum", without the folder or a template's arguments.
std::string owner_of(const Case& described);
// A file name that is safe everywhere and differs for different texts.
std::string file_name_for(std::string_view text);

// The flags that give the case's reduction to `repro`; for a kernel alone, its comment.
std::string description_of(const Case& described);

// "one-hot:0,33", or the first input buffer's values in order: "0,1". Throws UserError.
Input parse_input(std::string_view text, const Case& fed);
std::string input_text(const Input& input, const Case& fed);

// What the subject takes, narrowed to the pins. Throws UserError or CannotCheck.
CaseSpace space_of(const std::string& subject, const FieldValues& pins);

}  // namespace redfuzz
