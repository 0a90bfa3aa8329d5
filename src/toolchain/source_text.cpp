#include "toolchain/source_text.hpp"

#include <fmt/core.h>

namespace redfuzz {

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string text_with_name(const Source& source) {
  std::string name;
  for (unsigned char letter : source.name) {
    // NVRTC does not escape a double quote when it writes the name into PTX.
    if (letter == '"' && source.language == Language::Cuda) letter = '\'';
    const bool is_plain = letter != '"' && letter != '\\' && letter >= ' ';
    name += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return fmt::format("#line 1 \"{}\"\n{}\n", name, without_byte_order_mark(source.text));
}

std::string folder_of(const Source& source) {
  const auto slash = source.name.rfind('/');
  return slash == std::string::npos ? "." : source.name.substr(0, slash + 1);
}

}  // namespace redfuzz
