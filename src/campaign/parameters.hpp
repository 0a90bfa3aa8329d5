// The parameters over which `check` sweeps a kernel, and the text that depends on them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace redfuzz {

constexpr std::int64_t kMaxPoints = 100'000;

struct Parameter {
  std::string name;
  std::vector<std::string> values;  // the simplest first
};

// For each parameter, the index of its value.
using Point = std::vector<int>;
using Bindings = std::map<std::string, std::string, std::less<>>;

// Whether it is meant as "1..64", "32..256:32" or "32..1024:*2".
bool is_range(std::string_view text);
// Whether it is plain words or ranges between commas, at which nvcc too cuts a definition.
bool is_list(std::string_view text);
// Words and ranges between commas. Throws UserError.
std::vector<std::string> parse_parameter_values(std::string_view text);

// In lexicographic order. Throws UserError past kMaxPoints.
std::vector<Point> all_points(const std::vector<Parameter>& parameters);

// Replaces {NAME}, and integer arithmetic such as {(N+x-1)/x}. Braces that hold no bound name stay
// as they are. Throws UserError.
std::string substituted(std::string_view text, const Bindings& bindings);

}  // namespace redfuzz
