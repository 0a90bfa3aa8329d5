// Literals, constant expressions and the names of types.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "emit/ptx_names.hpp"
#include "read/ptx/syntax.hpp"

namespace redfuzz::ptx {
namespace {

template <class Number, class... Base>
bool read_whole(std::string_view digits, Number& number, Base... base) {
  const char* first = std::to_address(digits.begin());
  const auto [end, error] = std::from_chars(first, first + digits.size(), number, base...);
  return error == std::errc{} && end == first + digits.size();
}

Item literal(Lexer& lexer) {
  Item item{.text = lexer.expect(Token::Kind::Number, "an operand").text};
  std::string_view digits = item.text;
  const int prefix = digits.size() > 2 && digits[0] == '0' ? digits[1] | 32 : 0;
  bool valid = false;
  if (prefix == 'f' || prefix == 'd') {
    item.kind = prefix == 'f' ? Item::Kind::Single : Item::Kind::Double;
    valid = digits.size() == (prefix == 'f' ? 10U : 18U) &&
            read_whole(digits.substr(2), item.value, 16);
  } else if (prefix != 'x' && digits.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    valid = read_whole(digits, value);
    item.kind = Item::Kind::Double;
    item.value = std::bit_cast<Bits>(value);
  } else {
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : digits[0] == '0' ? 8 : 10;
    if (base == 16 || base == 2) digits.remove_prefix(2);
    if (digits.ends_with('U')) digits.remove_suffix(1);
    valid = read_whole(digits, item.value, base);
  }
  if (!valid)
    lexer.text().malformed(item.text, fmt::format("'{}' is not a 64-bit number", item.text));
  return item;
}

int precedence_of(const Token& token) {
  if (token.kind != Token::Kind::Mark) return 0;
  switch (token.text[0]) {
    case '|': return 1;
    case '^': return 2;
    case '&': return 3;
    case '<':
    case '>': return token.text.size() == 2 ? 4 : 0;
    case '+':
    case '-': return 5;
    case '*':
    case '/':
    case '%': return 6;
    default: return 0;
  }
}

Bits combined(const Text& text, std::string_view mark, Bits a, Bits b) {
  switch (mark[0]) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return b < 64 ? a << b : 0;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default:
      // What these give for a negative value depends on PTX's rules for unsigned literals.
      if (((a | b) >> 63) != 0)
        text.unsupported(mark, "this operator is not supported on negative constants");
      if (mark[0] == '>') return b < 64 ? a >> b : 0;
      if (b == 0) text.malformed(mark, "division by zero");
      return mark[0] == '/' ? a / b : a % b;
  }
}

Item expression(Lexer& lexer, int least_precedence, int depth);

Item unary(Lexer& lexer, int depth) {
  if (lexer.at(Token::Kind::Number)) return literal(lexer);
  const std::string_view mark = lexer.peek().text;
  if (depth > kMostNesting) {
    lexer.text().malformed(mark, fmt::format("nesting is past the limit of {}", kMostNesting));
  }
  if (lexer.take("WARP_SZ")) return {.value = 32, .text = mark};
  if (lexer.take("(")) {
    const Item inner = expression(lexer, 1, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (!lexer.take("-") && !lexer.take("+") && !lexer.take("~") && !lexer.take("!")) {
    lexer.expected("an operand");
  }
  Item item = unary(lexer, depth + 1);
  if (mark == "+") return item;
  if (item.kind == Item::Kind::Integer) {
    item.value = mark == "-" ? -item.value : mark == "~" ? ~item.value : item.value == 0 ? 1 : 0;
  } else if (mark == "-") {
    item.value ^= sign_bit(item.kind == Item::Kind::Single ? Type::F32 : Type::F64);
  } else {
    lexer.text().malformed(mark, "this operator needs an integer");
  }
  return item;
}

Item expression(Lexer& lexer, int least_precedence, int depth) {
  Item left = unary(lexer, depth);
  while (precedence_of(lexer.peek()) >= least_precedence) {
    const Token mark = lexer.next();
    const Item right = expression(lexer, precedence_of(mark) + 1, depth + 1);
    if (left.kind != Item::Kind::Integer || right.kind != Item::Kind::Integer) {
      lexer.text().unsupported(mark.text, "arithmetic on float constants is not supported");
    }
    left.value = combined(lexer.text(), mark.text, left.value, right.value);
  }
  return left;
}

}  // namespace

Item parse_constant(Lexer& lexer) { return expression(lexer, 1, 0); }

Bits constant_bits(const Item& constant, Type type) {
  if (type == Type::Pred) return constant.value != 0 ? 1 : 0;
  if (constant.kind == Item::Kind::Integer) {
    return is_float(type) ? from_integer(type, static_cast<std::int64_t>(constant.value))
                          : constant.value & mask_of(type);
  }
  const Type written = constant.kind == Item::Kind::Single ? Type::F32 : Type::F64;
  if (size_of(type) == size_of(written)) return constant.value;
  const Type wanted = is_float(type) ? type : size_of(type) == 8 ? Type::F64 : Type::F32;
  return from_double(wanted, to_double(written, constant.value)) & mask_of(type);
}

std::optional<Format> format_named(std::string_view word) {
  Format format;
  if (word.ends_with("x2")) {
    format.lanes = 2;
    word.remove_suffix(2);
  }
  if (const auto* name = std::ranges::find(kTypeNames, word); name != kTypeNames.end()) {
    format.type = static_cast<Type>(name - kTypeNames.begin());
  } else if (name = std::ranges::find(kBitTypeNames, word); name != kBitTypeNames.end()) {
    format.type = register_type(static_cast<Type>(name - kBitTypeNames.begin()));
    format.untyped = true;
  } else {
    return std::nullopt;
  }
  const bool packs = !format.untyped && (size_of(format.type) == 2 || format.type == Type::F32);
  return format.lanes == 1 || packs ? std::optional(format) : std::nullopt;
}

}  // namespace redfuzz::ptx
