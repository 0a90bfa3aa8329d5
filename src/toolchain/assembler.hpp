// PTX to machine code through nvJitLink, which needs no GPU.
#pragma once

#include <string>
#include <vector>

namespace redfuzz {

// A cubin, at -O3. The options are nvJitLink's and must name an -arch. Thread-safe. Throws
// UserError with the log if the PTX is refused, and CannotCheck if the library is missing.
std::string assemble_ptx(const std::string& ptx, const std::vector<std::string>& options);

// "nvJitLink 13.0". Throws CannotCheck.
std::string ptx_assembler_version();

}  // namespace redfuzz
