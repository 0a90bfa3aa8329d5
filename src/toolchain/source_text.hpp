// What every compiler's driver does to a user's source.
#pragma once

#include <string>
#include <string_view>

#include "model/launch.hpp"

namespace redfuzz {

std::string_view without_byte_order_mark(std::string_view text);

// Compilers get the text under another name, so a line directive gives it its own.
std::string text_with_name(const Source& source);

// Where includes beside the source are.
std::string folder_of(const Source& source);

}  // namespace redfuzz
