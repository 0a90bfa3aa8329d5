// Numbers and lists as people type them. Each parser throws UserError, quoting the text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/target.hpp"

namespace redfuzz {

std::string_view trimmed(std::string_view text);
// Trimmed, and without one enclosing pair of [] or ().
std::string_view without_brackets(std::string_view text);
std::string lower_case(std::string_view text);
// The trimmed pieces between any of `separators`. Blank text has none.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
// "16,26", with or without brackets. "none" is the empty list.
std::vector<std::int64_t> parse_integers(std::string_view text, std::int64_t least,
                                         std::int64_t most);
std::string format_integers(std::span<const std::int64_t> numbers);
// "16,26" or "16x26".
std::vector<std::int64_t> parse_extents(std::string_view text, std::int64_t least);
// One to three positive extents.
Dim3 parse_dim3(std::string_view text);
// Leaves out trailing ones.
std::string format_dim3(Dim3 extents);
// "1" or "0,-1" for a tensor of `rank` axes. The result ascends.
std::vector<int> parse_axes(std::string_view text, int rank);
bool parse_bool(std::string_view text);

// Runs `read`, and puts `place` in front of the message of a UserError that it throws.
template <class Read>
auto at_place(std::string_view place, Read read) {
  try {
    return read();
  } catch (const UserError& error) {
    throw UserError(std::string(place).append(": ").append(error.what()));
  }
}

}  // namespace redfuzz
