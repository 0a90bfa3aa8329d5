#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace redfuzz::ptx {

// A file's text. Every piece of syntax is a view into it, which is how an error finds its place.
struct Text {
  std::string_view name;
  std::string_view all;

  // "name:line:column: message", then the line and a caret.
  std::string describe(std::string_view piece, std::string_view message) const;
  [[noreturn]] void malformed(std::string_view piece, std::string_view message) const;
  [[noreturn]] void unsupported(std::string_view piece, std::string_view message) const;
};

struct Token {
  // A Name runs on through dots, as in ld.shared::cta.u32 and %tid.x. A Directive is one dotted
  // word.
  enum class Kind : std::uint8_t { End, Name, Directive, Number, String, Mark };

  Kind kind = Kind::End;
  std::string_view text;
  std::int32_t line = 1;
};

class Lexer {
 public:
  explicit Lexer(const Text& text);

  const Text& text() const { return text_; }
  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view word) const { return token_.text == word; }
  Token next();
  bool take(std::string_view word);
  void expect(std::string_view word);
  Token expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void expected(std::string_view what) const;

  // From this token on, comment included, up to a few hundred letters.
  std::string_view rest_of_line() const;
  // Whether this token is a name with | after it.
  bool before_pair() const;
  // Moves past the next `closer`, without making tokens of what comes before.
  void skip_past(char closer);

 private:
  char letter(std::size_t ahead = 0) const {
    return at_ + ahead < text_.all.size() ? text_.all[at_ + ahead] : '\0';
  }
  void move_to(std::size_t position);
  void skip_blanks();
  void skip_word();
  Token::Kind scan();
  void advance();

  Text text_;
  std::size_t at_ = 0;
  std::int32_t line_ = 1;
  Token token_;
};

}  // namespace redfuzz::ptx
