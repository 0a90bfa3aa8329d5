#include "campaign/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/text.hpp"

namespace redfuzz {
namespace {

// Small enough that a product of two cannot overflow.
constexpr std::int64_t kLargestParameter = std::int64_t{1} << 31;

void require_few_points(std::int64_t count) {
  if (count > kMaxPoints) throw UserError(fmt::format("more than {} combinations", kMaxPoints));
}

void append_range(std::string_view text, std::vector<std::string>& values) {
  const auto number = [](std::string_view digits, std::int64_t least) {
    return parse_integer(trimmed(digits), least, kLargestParameter);
  };
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::string_view step_text = colon == text.size() ? "1" : trimmed(text.substr(colon + 1));
  const bool multiplies = step_text.starts_with('*');
  const std::int64_t step = multiplies ? number(step_text.substr(1), 2) : number(step_text, 1);
  const std::int64_t first = number(text.substr(0, dots), multiplies ? 1 : -kLargestParameter);
  const std::int64_t last = number(text.substr(dots + 2, colon - dots - 2), first);
  for (std::int64_t value = first; value <= last;
       value = multiplies ? value * step : value + step) {
    values.push_back(std::to_string(value));
    require_few_points(std::ssize(values));
  }
}

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Takes a name or a number off the front.
std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_letter));
  text.remove_prefix(word.size());
  return word;
}

bool mentions_binding(std::string_view text, const Bindings& bindings) {
  while (!text.empty()) {
    if (bindings.contains(take_word(text))) return true;
    if (!text.empty()) text.remove_prefix(1);
  }
  return false;
}

class Arithmetic {
 public:
  Arithmetic(std::string_view text, const Bindings& bindings) : rest_(text), bindings_(bindings) {}

  std::int64_t evaluate() {
    constexpr std::size_t kLongest = 200;  // which also bounds the recursion
    if (rest_.size() > kLongest) throw UserError("the formula is too long");
    const std::int64_t value = sum();
    if (!rest_.empty()) throw UserError(fmt::format("unexpected '{}'", rest_));
    return value;
  }

 private:
  // The sign that comes next if it is one of these, or else 0.
  char take_sign(std::string_view signs) {
    rest_ = trimmed(rest_);
    if (rest_.empty() || signs.find(rest_.front()) == signs.npos) return 0;
    const char sign = rest_.front();
    rest_.remove_prefix(1);
    return sign;
  }

  static std::int64_t bounded(std::int64_t value) {
    if (std::abs(value) > kLargestParameter) throw UserError("a value is past 2^31");
    return value;
  }

  std::int64_t sum() {
    std::int64_t value = product();
    while (const char sign = take_sign("+-"))
      value = bounded(value + (sign == '+' ? 1 : -1) * product());
    return value;
  }

  std::int64_t product() {
    std::int64_t value = factor();
    while (const char sign = take_sign("*/%")) {
      const std::int64_t right = factor();
      if (sign != '*' && right == 0) throw UserError("division by zero");
      value = bounded(sign == '*' ? value * right : sign == '/' ? value / right : value % right);
    }
    return value;
  }

  std::int64_t factor() {
    if (take_sign("-") != 0) return -factor();
    if (take_sign("(") != 0) {
      const std::int64_t value = sum();
      if (take_sign(")") == 0) throw UserError("expected ')'");
      return value;
    }
    const std::string_view word = take_word(rest_);
    const auto bound = bindings_.find(word);
    return parse_integer(bound == bindings_.end() ? word : bound->second, -kLargestParameter,
                         kLargestParameter);
  }

  std::string_view rest_;
  const Bindings& bindings_;
};

}  // namespace

bool is_range(std::string_view text) {
  return text.find("..") != text.npos && text.find_first_not_of("0123456789.-:* ") == text.npos;
}

bool is_list(std::string_view text) {
  return text.find(',') != text.npos && text.find_first_of("()<>[]{}\"'") == text.npos;
}

std::vector<std::string> parse_parameter_values(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view piece : split(text, ",")) {
    if (is_range(piece)) {
      at_place(piece, [&] { append_range(piece, values); });
    } else {
      values.emplace_back(piece);
    }
  }
  if (values.empty()) throw UserError("no values");
  return values;
}

std::vector<Point> all_points(const std::vector<Parameter>& parameters) {
  std::vector<Point> points(1);
  for (const Parameter& parameter : parameters) {
    require_few_points(std::ssize(points) * std::ssize(parameter.values));
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (int i = 0; i < std::ssize(parameter.values); ++i)
        longer.emplace_back(point).push_back(i);
    }
    points = std::move(longer);
  }
  return points;
}

std::string substituted(std::string_view text, const Bindings& bindings) {
  std::string result;
  for (;;) {
    const std::size_t close = text.find('}');
    if (close == text.npos) return result.append(text);
    const std::size_t open = text.rfind('{', close);
    const std::string_view formula =
        open == text.npos ? "" : trimmed(text.substr(open + 1, close - open - 1));
    if (!mentions_binding(formula, bindings)) {
      result += text.substr(0, close + 1);
    } else if (const auto bound = bindings.find(formula); bound != bindings.end()) {
      result.append(text.substr(0, open)).append(bound->second);
    } else {
      result += text.substr(0, open);
      result += at_place(fmt::format("{{{}}}", formula),
                         [&] { return std::to_string(Arithmetic(formula, bindings).evaluate()); });
    }
    text.remove_prefix(close + 1);
  }
}

}  // namespace redfuzz
