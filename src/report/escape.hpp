// Kernels, file names and compilers' logs are other people's text. These keep it text.
#pragma once

#include <string>
#include <string_view>

namespace redfuzz {

// Valid UTF-8 with no control character but tab and newline.
std::string printable(std::string_view text);
// For the content or a quoted attribute of an HTML or XML element.
std::string markup_text(std::string_view text);
// A fenced Markdown block, which nothing in the text can close.
std::string markdown_block(std::string_view text);
// For one line of Markdown, in a table or out of one.
std::string markdown_text(std::string_view text);
// One word of a POSIX shell's command.
std::string shell_word(std::string_view text);
// A path as a URI reference.
std::string uri_of(std::string_view path);

}  // namespace redfuzz
