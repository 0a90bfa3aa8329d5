#include "faults/editor.hpp"

#include <algorithm>
#include <stdexcept>

namespace redfuzz {

void KernelEditor::each(std::string_view step, Callback<void(std::size_t)> edit) {
  for (std::size_t at = body.size(); at-- > 0;) {
    if (step != kAnyStep && step != body[at].step) continue;
    cursor_ = at;
    b.step(body[at].step);
    edit(at);
  }
}

void KernelEditor::each(std::string_view step, Opcode opcode, Callback<void(std::size_t)> edit) {
  each(step, [&](std::size_t at) {
    if (body[at].is(opcode)) edit(at);
  });
}

bool KernelEditor::defines(std::size_t at, std::string_view role) const {
  const Statement& statement = body[at];
  return (statement.kind == Statement::Kind::Let || statement.kind == Statement::Kind::Declare) &&
         role == b.kernel().locals[statement.results[0]].name.role;
}

Value KernelEditor::named(std::string_view role) {
  for (std::size_t at = cursor_ + 1; at-- > 0;) {
    if (!defines(at, role)) continue;
    if (operand(at).constant()) return operand(at);
    return b.intern({.kind = Node::Kind::Local,
                     .type = operand(at).type(),
                     .value = static_cast<Bits>(body[at].results[0])});
  }
  throw std::logic_error("a fault names a local that the kernel lacks: " + std::string(role));
}

void KernelEditor::redefine(std::string_view role, Callback<Value(Value)> value,
                            std::string_view step) {
  each(step, [&](std::size_t at) {
    if (!defines(at, role)) return;
    body[at].operands[0] = b.typed(value(operand(at)), operand(at).type()).id();
  });
}

void KernelEditor::force(std::string_view role, bool holds, std::string_view step) {
  redefine(role, [&](Value /*old*/) { return b.boolean(holds); }, step);
}

void KernelEditor::erase(std::string_view step, Opcode opcode) {
  each(step, opcode, [&](std::size_t at) { body.erase(body.begin() + at); });
}

void KernelEditor::erase_barriers(std::string_view step) {
  erase(step, Opcode::Barrier);
  erase(step, Opcode::WarpBarrier);
}

void KernelEditor::set_masks(std::string_view step, Callback<Value()> mask) {
  if (is_amd(b.kernel().target)) return;
  for (const Opcode opcode : {Opcode::Shuffle, Opcode::Redux}) {
    each(step, opcode, [&](std::size_t at) { body[at].operands[kMaskOperand] = mask().id(); });
  }
}

void KernelEditor::hoist(std::size_t from, std::size_t to) {
  std::rotate(body.begin() + to, body.begin() + from, body.begin() + from + 1);
}

}  // namespace redfuzz
