// Edits a built kernel, finding its places by the names of locals and the steps of statements.
#pragma once

#include <string_view>

#include "faults/faults.hpp"
#include "ir/builder.hpp"
#include "lower/plan.hpp"
#include "lower/strategy.hpp"

namespace redfuzz {

class KernelEditor {
 public:
  static constexpr std::string_view kAnyStep{};

  explicit KernelEditor(Kernel& kernel) : b(kernel), body(kernel.body) {}

  Builder b;
  std::vector<Statement>& body;

  // Calls `edit` with the position of each statement of the step. The last comes first, so that an
  // edit may insert or erase from its position on.
  void each(std::string_view step, Callback<void(std::size_t at)> edit);
  // The same for the effects with this opcode.
  void each(std::string_view step, Opcode opcode, Callback<void(std::size_t at)> edit);
  // Whether the statement at `at` defines a local with this role.
  bool defines(std::size_t at, std::string_view role) const;
  // During an edit: the nearest constant local with this role, at or before the edit's position.
  Value named(std::string_view role);
  Value operand(std::size_t at, int which = 0) { return {b, body[at].operands[which]}; }

  // Changes what each local with this role starts as. Uses that were folded away stay as they are.
  void redefine(std::string_view role, Callback<Value(Value old)> value,
                std::string_view step = kAnyStep);
  void force(std::string_view role, bool holds, std::string_view step = kAnyStep);
  void erase(std::string_view step, Opcode opcode);
  void erase_barriers(std::string_view step);
  // Gives each warp collective of the step this member mask.
  void set_masks(std::string_view step, Callback<Value()> mask);
  // Puts the statement at `from` just before the one at `to`, which is an earlier one.
  void hoist(std::size_t from, std::size_t to);

 private:
  std::size_t cursor_ = 0;
};

}  // namespace redfuzz
