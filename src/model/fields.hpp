// One table of a reduction's fields serves flags, case files, pins and subjects' declarations.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/reduction.hpp"

namespace redfuzz {

struct Field {
  std::string_view name;  // the flag without its dashes, and the JSON key
  std::string_view help;
  void (*parse)(Reduction& reduction, std::string_view text);  // throws UserError
  std::string (*format)(const Reduction& reduction);
};

std::span<const Field> reduction_fields();

// Text by field name; a knob is "knob.NAME".
using FieldValues = std::map<std::string, std::string>;

// Fields not given get what a user would expect: the accumulator follows the type, and the tensor
// has one row a group and one element a thread. Throws UserError, also for an impossible case.
Reduction reduction_from(const FieldValues& values);
// The fewest values from which reduction_from() gives this reduction back.
FieldValues values_of(const Reduction& reduction);

// The values that generating and shrinking may give each field; one left out is free. A pinned
// flag is a list of one.
using Domain = std::map<std::string, std::vector<std::string>>;

}  // namespace redfuzz
