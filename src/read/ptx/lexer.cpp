#include "read/ptx/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"

namespace redfuzz::ptx {
namespace {

constexpr std::size_t kQuotedEachSide = 80;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_letter(char c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

std::string printable(std::string_view text) {
  std::string shown(text);
  for (char& c : shown) c = c == '\t' ? ' ' : c < ' ' || c > '~' ? '?' : c;
  return shown;
}

}  // namespace

std::string Text::describe(std::string_view piece, std::string_view message) const {
  const auto position = static_cast<std::size_t>(piece.data() - all.data());
  const std::string_view before = all.substr(0, position);
  const std::size_t column = position - (before.rfind('\n') + 1);
  const std::size_t shown = std::min(column, kQuotedEachSide);
  const std::string_view after = all.substr(position, kQuotedEachSide);
  return fmt::format(
      "{}:{}:{}: {}\n  {}{}\n  {}^", name, std::ranges::count(before, '\n') + 1, column + 1,
      printable(message.substr(0, 4 * kQuotedEachSide)), printable(before.substr(position - shown)),
      printable(after.substr(0, after.find_first_of("\r\n"))), std::string(shown, ' '));
}

void Text::malformed(std::string_view piece, std::string_view message) const {
  throw UserError(describe(piece, message));
}

void Text::unsupported(std::string_view piece, std::string_view message) const {
  throw CannotCheck(describe(piece, message));
}

Lexer::Lexer(const Text& text) : text_(text), token_{.text = text.all.substr(0, 0)} { advance(); }

void Lexer::move_to(std::size_t position) {
  line_ +=
      static_cast<std::int32_t>(std::ranges::count(text_.all.substr(at_, position - at_), '\n'));
  at_ = position;
}

void Lexer::skip_blanks() {
  for (;;) {
    const char c = letter();
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      line_ += c == '\n' ? 1 : 0;
      ++at_;
    } else if (c == '/' && letter(1) == '/') {
      at_ = std::min(text_.all.find('\n', at_), text_.all.size());
    } else if (c == '/' && letter(1) == '*') {
      const std::size_t end = text_.all.find("*/", at_ + 2);
      if (end == std::string_view::npos) {
        text_.malformed(text_.all.substr(at_), "this comment never ends");
      }
      move_to(end + 2);
    } else {
      return;
    }
  }
}

void Lexer::skip_word() {
  while (is_word_letter(letter())) ++at_;
}

Token::Kind Lexer::scan() {
  const std::size_t start = at_;
  const char first = text_.all[at_++];
  if (is_digit(first) || (first == '.' && is_digit(letter()))) {
    const bool decimal = first != '0' || !is_word_letter(letter()) || (letter() | 32) == 'e';
    for (skip_word(); letter() == '.' || (decimal && (text_.all[at_ - 1] | 32) == 'e' &&
                                          (letter() == '+' || letter() == '-'));
         skip_word()) {
      ++at_;
    }
    return Token::Kind::Number;
  }
  if (first == '.' && is_word_letter(letter())) {
    skip_word();
    return Token::Kind::Directive;
  }
  if (is_word_letter(first) || (first == '%' && is_word_letter(letter()))) {
    for (skip_word();
         (letter() == '.' && is_word_letter(letter(1))) || (letter() == ':' && letter(1) == ':');
         skip_word()) {
      at_ += letter() == '.' ? 1 : 2;
    }
    return Token::Kind::Name;
  }
  if (first == '"') {
    for (; letter() != '"'; at_ += letter() == '\\' ? 2 : 1) {
      if (at_ >= text_.all.size() || letter() == '\n') {
        text_.malformed(text_.all.substr(start), "this string never ends");
      }
    }
    ++at_;
    return Token::Kind::String;
  }
  if ((first == '<' || first == '>') && letter() == first) ++at_;
  return Token::Kind::Mark;
}

void Lexer::advance() {
  skip_blanks();
  if (at_ >= text_.all.size()) {
    // Just after the last token, which is a better place to show than an empty last line.
    token_ = {Token::Kind::End, token_.text.substr(token_.text.size()), token_.line};
    return;
  }
  const std::size_t start = at_;
  const Token::Kind kind = scan();
  token_ = {kind, text_.all.substr(start, at_ - start), line_};
}

Token Lexer::next() {
  const Token token = token_;
  advance();
  return token;
}

bool Lexer::take(std::string_view word) {
  if (!at(word)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view word) {
  if (!take(word)) expected(fmt::format("'{}'", word));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return next();
}

void Lexer::expected(std::string_view what) const {
  text_.malformed(token_.text, at(Token::Kind::End)
                                   ? fmt::format("expected {}, but the file ends", what)
                                   : fmt::format("expected {}, not '{}'", what, token_.text));
}

std::string_view Lexer::rest_of_line() const {
  const std::string_view rest =
      text_.all.substr(token_.text.data() - text_.all.data(), 5 * kQuotedEachSide);
  return rest.substr(0, rest.find('\n'));
}

bool Lexer::before_pair() const {
  std::size_t ahead = 0;
  while (letter(ahead) == ' ' || (letter(ahead) >= '\t' && letter(ahead) <= '\r')) ++ahead;
  return at(Token::Kind::Name) && letter(ahead) == '|';
}

void Lexer::skip_past(char closer) {
  const std::string_view wanted(&closer, 1);
  while (!at(wanted) && !at(Token::Kind::End)) {
    // Only a comment or a string can hide it.
    for (char c = letter(); c != closer && c != '/' && c != '"' && c != '\0'; c = letter()) {
      line_ += c == '\n' ? 1 : 0;
      ++at_;
    }
    token_.text = text_.all.substr(at_, 0);
    advance();
  }
  expect(wanted);
}

}  // namespace redfuzz::ptx
