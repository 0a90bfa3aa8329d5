#include "read/llvm/newer_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>

namespace redfuzz::llvm_ir {
namespace {

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("%@!#$._+-").find(letter) != std::string_view::npos;
}

// A string, a comment, a word or any one other character.
std::string_view first_token(std::string_view text) {
  if (text[0] == ';') return text.substr(0, text.find('\n'));
  if (text[0] == '"') return text.substr(0, std::min(text.find('"', 1), text.size() - 1) + 1);
  const auto length = std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin();
  return text.substr(0, std::max<std::size_t>(length, 1));
}

void skip_arguments(std::string_view& text) {
  if (text.starts_with('(')) text.remove_prefix(std::min(text.find(')'), text.size() - 1) + 1);
}

struct FloatType {
  std::string_view name;
  int bits = 0;
  LLVMTypeRef type = nullptr;
};

std::optional<FloatType> float_type_named(std::string_view word, LLVMContextRef context) {
  if (word == "half") return FloatType{word, 16, LLVMHalfTypeInContext(context)};
  if (word == "bfloat") return FloatType{word, 16, LLVMBFloatTypeInContext(context)};
  if (word == "float") return FloatType{word, 32, LLVMFloatTypeInContext(context)};
  if (word == "double") return FloatType{word, 64, LLVMDoubleTypeInContext(context)};
  return std::nullopt;
}

// Of f0x3FB8AA3B, -inf, +qnan, +nan or a decimal, which need not be exact. NaN payloads are lost.
std::optional<std::uint64_t> literal_bits(std::string_view word, const FloatType& kind) {
  const char* end = word.data() + word.size();
  if (word.starts_with("f0x")) {
    std::uint64_t bits = 0;
    if (std::from_chars(word.data() + 3, end, bits, 16).ptr != end) return std::nullopt;
    return bits;
  }
  const bool has_sign = word[0] == '+' || word[0] == '-';
  if (!has_sign && word.find('.') == std::string_view::npos) return std::nullopt;
  const std::string_view size = word.substr(has_sign ? 1 : 0);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (size != "nan" && size != "qnan" && size != "snan") {
    if (size != "inf" && size.find('.') == std::string_view::npos) return std::nullopt;
    if (std::from_chars(end - size.size(), end, value).ptr != end) return std::nullopt;
  }
  auto* integer = LLVMIntTypeInContext(LLVMGetTypeContext(kind.type), kind.bits);
  return LLVMConstIntGetZExtValue(
      LLVMConstBitCast(LLVMConstReal(kind.type, word[0] == '-' ? -value : value), integer));
}

// What memory() takes has changed too, and the reader has no use for it.
bool is_unknown_attribute(std::string_view word) {
  return std::isalpha(static_cast<unsigned char>(word[0])) != 0 &&
         (word == "memory" || LLVMGetEnumAttributeKindForName(word.data(), word.size()) == 0);
}

}  // namespace

std::string without_newer_syntax(std::string_view text, LLVMContextRef context) {
  std::string result;
  std::optional<FloatType> last_float;  // a literal has the type last named on its line
  bool in_attributes = false;
  while (!text.empty()) {
    const std::string_view token = first_token(text);
    text.remove_prefix(token.size());
    if (in_attributes && is_unknown_attribute(token)) {
      skip_arguments(text);
      result += "nounwind";  // a group may not be empty
      continue;
    }
    if (const auto bits = last_float ? literal_bits(token, *last_float) : std::nullopt) {
      skip_arguments(text);
      result += fmt::format("bitcast (i{} {} to {})", last_float->bits, *bits, last_float->name);
      continue;
    }
    if (token.starts_with(kMakeResource)) {
      result.append("@").append(kMakeResourceAlias).append(token.substr(kMakeResource.size()));
      continue;
    }
    result += token;
    if (const auto named = float_type_named(token, context)) last_float = named;
    if (token == "\n") last_float.reset();
    in_attributes = token == "attributes" || (in_attributes && token != "}");
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
