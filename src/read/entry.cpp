#include "read/entry.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "model/error.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kMostKernelsListed = 20;

// "ns::sum<256, float>(float const*)"
std::string cpp_name_of(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  // GCC 12's demangler knows neither _Float16 nor __bf16, so both go by the name `half`.
  std::string older = symbol;
  for (const char* code : {"DF16_", "DF16b"}) {
    for (std::size_t at = 0; (at = older.find(code)) != std::string::npos;)
      older.replace(at, 5, "Dh");
  }
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(older.c_str(), nullptr, nullptr, nullptr), std::free);
  if (text == nullptr) return symbol;
  const std::string_view name = text.get();
  return std::string(name.substr(name.starts_with("void ") ? 5 : 0));
}

// Without blanks and the suffixes of numbers: a user writes 256 where the demangler writes 256u.
std::string comparable_name(std::string_view name) {
  std::string plain;
  bool in_number = false;
  for (const char letter : name) {
    const bool is_suffix = in_number && std::string_view("uUlL").find(letter) != std::string::npos;
    if (letter == ' ' || is_suffix) continue;
    const bool starts_argument =
        plain.ends_with('<') || plain.ends_with(',') || plain.ends_with('-');
    in_number = letter >= '0' && letter <= '9' && (in_number || starts_argument);
    plain += letter;
  }
  return plain;
}

// It may leave out leading namespaces, and all from the template arguments or parameters on.
bool abbreviates(std::string_view entry, std::string_view name) {
  for (;;) {
    if (name.starts_with(entry) &&
        (name.size() == entry.size() || name[entry.size()] == '<' || name[entry.size()] == '(')) {
      return true;
    }
    const auto colons = name.find("::");
    if (colons == std::string_view::npos || name.find_first_of("<(", 1) < colons) return false;
    name.remove_prefix(colons + 2);
  }
}

}  // namespace

std::string unqualified_name_of(const std::string& symbol) {
  const std::string name = cpp_name_of(symbol);
  const std::string last = name.substr(name.rfind(':') + 1);
  return last.empty() || last.find_first_of("<>() ") != std::string::npos ? name : last;
}

std::size_t choose_entry(std::span<const std::string> symbols, std::string_view entry,
                         std::string_view file_name) {
  if (symbols.empty()) throw UserError(fmt::format("{} has no kernel", file_name));
  const auto exact = std::find(symbols.begin(), symbols.end(), entry);
  if (exact != symbols.end()) return exact - symbols.begin();

  const std::string wanted = comparable_name(entry);
  std::vector<std::size_t> matches;
  std::string listed;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const std::string name = cpp_name_of(symbols[i]);
    if (entry.empty() || abbreviates(wanted, comparable_name(name))) matches.push_back(i);
    if (i <= kMostKernelsListed) listed += "\n  " + (i < kMostKernelsListed ? name : "...");
  }
  if (matches.size() == 1) return matches[0];
  const std::string problem = entry.empty()     ? "several kernels"
                              : matches.empty() ? fmt::format("no kernel called '{}'", entry)
                                                : fmt::format("several kernels called '{}'", entry);
  throw UserError(
      fmt::format("{} has {}. Give one of these as --entry:{}", file_name, problem, listed));
}

}  // namespace redfuzz
