#pragma once

#include <span>
#include <string>
#include <string_view>

namespace redfuzz {

// Which of a file's kernels `entry` means: a symbol, a C++ name with or without its template
// arguments and parameters, or nothing for the only one. Throws UserError, listing the kernels.
std::size_t choose_entry(std::span<const std::string> symbols, std::string_view entry,
                         std::string_view file_name);

// "partial" for the symbol of "sum<256>(float*)::partial".
std::string unqualified_name_of(const std::string& symbol);

}  // namespace redfuzz
