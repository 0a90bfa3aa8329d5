#include "model/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>

#include "model/error.hpp"

namespace redfuzz {
namespace {

std::vector<std::int64_t> parse_list(std::string_view text, std::string_view separators,
                                     std::int64_t least, std::int64_t most) {
  text = without_brackets(text);
  std::vector<std::int64_t> numbers;
  if (lower_case(text) == "none") return numbers;
  for (const auto piece : split(text, separators)) {
    numbers.push_back(parse_integer(piece, least, most));
  }
  return numbers;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view without_brackets(std::string_view text) {
  text = trimmed(text);
  const bool enclosed = (text.starts_with('[') && text.ends_with(']')) ||
                        (text.starts_with('(') && text.ends_with(')'));
  return enclosed ? trimmed(text.substr(1, text.size() - 2)) : text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  if (trimmed(text).empty()) return pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    pieces.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  text = trimmed(text);
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc::invalid_argument || end != digits.end()) {
    throw UserError(fmt::format("'{:.64}' is not a whole number", text));
  }
  if (error != std::errc{} || number < least || number > most) {
    throw UserError(fmt::format("{:.64} is outside the limits {} to {}", text, least, most));
  }
  return number;
}

std::vector<std::int64_t> parse_integers(std::string_view text, std::int64_t least,
                                         std::int64_t most) {
  return parse_list(text, ",", least, most);
}

std::string format_integers(std::span<const std::int64_t> numbers) {
  return numbers.empty() ? "none" : fmt::to_string(fmt::join(numbers, ","));
}

std::vector<std::int64_t> parse_extents(std::string_view text, std::int64_t least) {
  return parse_list(text, ",xX", least, std::numeric_limits<int>::max());
}

Dim3 parse_dim3(std::string_view text) {
  const auto extents = parse_extents(text, 1);
  if (extents.empty() || extents.size() > 3) {
    throw UserError(fmt::format("'{:.64}' is not one to three extents, such as 26,16", text));
  }
  Dim3 result;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) result[axis] = extents[axis];
  return result;
}

std::string format_dim3(Dim3 extents) {
  if (extents.z != 1) return fmt::format("{},{},{}", extents.x, extents.y, extents.z);
  return extents.y != 1 ? fmt::format("{},{}", extents.x, extents.y) : fmt::to_string(extents.x);
}

std::vector<int> parse_axes(std::string_view text, int rank) {
  std::vector<int> axes;
  constexpr int kAny = std::numeric_limits<int>::max();
  for (const auto axis : parse_integers(text, -kAny, kAny)) {
    if (axis < -rank || axis >= rank) {
      throw UserError(fmt::format("a tensor of rank {} has no axis {}", rank, axis));
    }
    axes.push_back(axis < 0 ? axis + rank : axis);
  }
  std::ranges::sort(axes);
  if (axes.empty()) throw UserError("name at least one axis");
  if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end()) {
    throw UserError(fmt::format("axis {} is named twice", *twice));
  }
  return axes;
}

bool parse_bool(std::string_view text) {
  static constexpr auto kAnswers = name_list("false", "true", "0", "1", "no", "yes", "off", "on");
  return index_of_name(trimmed(text), kAnswers, "truth value") % 2 == 1;
}

}  // namespace redfuzz
