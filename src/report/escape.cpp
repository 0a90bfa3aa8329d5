#include "report/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "model/json.hpp"

namespace redfuzz {
namespace {

bool is_alphanumeric_or(unsigned char letter, std::string_view others) {
  return std::isalnum(letter) != 0 || others.find(static_cast<char>(letter)) != others.npos;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view kReplacement = "\uFFFD";
  const auto valid = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
                         .get<std::string>();
  std::string result;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto letter = static_cast<unsigned char>(rest.front());
    const bool barred_from_xml = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
    const bool control = std::iscntrl(letter) != 0 && letter != '\n' && letter != '\t';
    if (letter != '\r') result += barred_from_xml || control ? kReplacement : rest.substr(0, 1);
    rest.remove_prefix(barred_from_xml ? 3 : 1);
  }
  return result;
}

std::string markup_text(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += letter;
    }
  }
  return result;
}

std::string markdown_block(std::string_view text) {
  std::size_t longest = 2;
  std::size_t run = 0;
  const std::string body = printable(text);
  for (const char letter : body) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}text\n{1}{2}{0}\n", std::string(longest + 1, '`'), body,
                     body.ends_with('\n') ? "" : "\n");
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kActive = "\\`*_[]<>&|#~$@!";
  std::string result;
  for (const char letter : printable(text)) {
    if (kActive.find(letter) != kActive.npos) {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      result += letter == '\n' ? ' ' : letter;
    }
  }
  return result;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) { return is_alphanumeric_or(letter, "_-+=/.,:"); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string result = "'";
  for (const char letter : text) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

std::string uri_of(std::string_view path) {
  std::string result = path.starts_with('/') ? "file://" : "";
  for (const unsigned char letter : path) {
    result += is_alphanumeric_or(letter, "_-/.~") ? std::string(1, static_cast<char>(letter))
                                                  : fmt::format("%{:02X}", letter);
  }
  return result;
}

}  // namespace redfuzz
