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

// In the order of parsing: op, paired-op, type, accumulator, scan, nan, tie, initial, result,
// block, reduce, strategy, target, items, vector, split, dynamic-block, context, shape, axes,
// strides, offset, segments. What is absent or empty reads "none"; an accumulator may read "same".
std::span<const Field> reduction_fields();
// Throws UserError for an unknown name.
const Field& field_named(std::string_view name);
// Whether the meaning of the field's text depends on an earlier field.
bool is_relative(std::string_view field);
constexpr std::string_view kKnobPrefix = "knob.";

// Text by field name; a knob is "knob.NAME".
using FieldValues = std::map<std::string, std::string>;

// Fields not given get what a user would expect: the accumulator follows the type, and the tensor
// has one row a group and one element a thread. Throws UserError, also for an impossible case.
Reduction reduction_from(const FieldValues& values);
// The same, but it may return an impossible reduction.
Reduction unchecked_reduction_from(const FieldValues& values);
// The fewest values from which reduction_from() gives this reduction back.
FieldValues values_of(const Reduction& reduction);

// The values that generating and shrinking may give each field; one left out is free. A pinned
// flag is a list of one. The key "rank" limits the number of the tensor's axes. A knob's values
// are listed from the simplest.
using Domain = std::map<std::string, std::vector<std::string>>;

// With names and values in their usual spelling. Throws UserError for one that cannot be read.
Domain canonical(const Domain& domain);
// `declared` narrowed to the pins. Throws UserError for a pin that it does not allow.
Domain pinned(const Domain& declared, const FieldValues& pins);

}  // namespace redfuzz
