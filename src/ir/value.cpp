#include "ir/value.hpp"

#include <algorithm>
#include <bit>

namespace redfuzz {
namespace {

// Wide enough to tell that a u32 result would wrap.
struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = UINT32_MAX;
};

Bits fold_constants(Opcode opcode, std::uint32_t a, std::uint32_t b) {
  switch (opcode) {
    case Opcode::Add: return a + b;
    case Opcode::Sub: return a - b;
    case Opcode::Mul: return static_cast<std::uint32_t>(a * b);
    case Opcode::Div: return b == 0 ? UINT32_MAX : a / b;
    case Opcode::Rem: return b == 0 ? a : a % b;
    case Opcode::Min: return std::min(a, b);
    case Opcode::Max: return std::max(a, b);
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::ShiftLeft: return b < 32 ? a << b : 0;
    case Opcode::ShiftRight: return b < 32 ? a >> b : 0;
    default: return a ^ b;
  }
}

Range range_of(Opcode opcode, Range a, Range b) {
  switch (opcode) {
    case Opcode::Add: return {a.least + b.least, a.most + b.most};
    case Opcode::Sub: return a.least < b.most ? Range{} : Range{a.least - b.most, a.most - b.least};
    case Opcode::Mul: return {a.least * b.least, a.most * b.most};
    case Opcode::Div: return b.least == 0 ? Range{} : Range{a.least / b.most, a.most / b.least};
    case Opcode::Rem: return b.least == 0 ? Range{} : Range{0, std::min(a.most, b.most - 1)};
    case Opcode::Min: return {std::min(a.least, b.least), std::min(a.most, b.most)};
    case Opcode::Max: return {std::max(a.least, b.least), std::max(a.most, b.most)};
    case Opcode::And: return {0, std::min(a.most, b.most)};
    default: return {};
  }
}

// Which operand the result must equal, if either. `all` is the type's every bit.
enum class Side : std::uint8_t { Neither, Left, Right };
Side decisive_side(Opcode opcode, Range a, Range b, Bits all) {
  const auto left_if = [](bool holds) { return holds ? Side::Left : Side::Neither; };
  switch (opcode) {
    case Opcode::Mul:
    case Opcode::Div: return left_if(b.least == 1 && b.most == 1);
    case Opcode::Rem: return left_if(a.most < b.least);
    case Opcode::Min: return b.most <= a.least ? Side::Right : left_if(a.most <= b.least);
    case Opcode::Max: return b.least >= a.most ? Side::Right : left_if(a.least >= b.most);
    case Opcode::And: return left_if(b.least == all);
    case Opcode::Or: return b.least == all ? Side::Right : left_if(b.most == 0);
    default: return left_if(b.most == 0);
  }
}

Range known_range(Value value) {
  const Node& node = value.owner().kernel().nodes[value.id()];
  return {node.least, node.most};
}

Value narrowed_to(Value value, Range range) {
  if (range.most > UINT32_MAX) return value;
  Node& node = value.owner().kernel().nodes[value.id()];
  node.least = range.least;
  node.most = std::min<Bits>(range.most, mask_of(node.type));
  return value;
}

Value fold_binary(Operation operation, Value a, Value b) {
  Expressions& owner = a.owner();
  const Opcode opcode = operation.opcode;
  if (a.constant() && b.constant()) {
    return owner.constant(operation.type, fold_constants(opcode, *a.constant(), *b.constant()));
  }
  if (a.constant() && commutes(opcode)) std::swap(a, b);
  if (opcode == Opcode::Sub && a.id() == b.id()) return owner.typed(0);

  const Range range = range_of(opcode, known_range(a), known_range(b));
  if (range.least == range.most) return owner.constant(operation.type, range.least);
  const Side side = decisive_side(opcode, known_range(a), known_range(b), mask_of(operation.type));
  if (side != Side::Neither) return side == Side::Left ? a : b;

  if (opcode == Opcode::Add && b.constant() && a.node().is(Opcode::Add)) {
    const Value inner(owner, a.node().operands[1]);
    if (inner.constant()) return Value(owner, a.node().operands[0]) + (inner + b);
  }
  return narrowed_to(owner.pure(operation, {a, b}), range);
}

// Gives a plain number the other operand's type.
void unify(Value& a, Value& b) {
  const Value node = a.is_node() ? a : b;
  a = node.owner().typed(a, node.type());
  b = node.owner().typed(b, node.type());
}

}  // namespace

Value Expressions::intern(const Node& node) {
  Bits hash = node.value * 31 + static_cast<Bits>(node.kind) * 7 +
              static_cast<Bits>(node.operation.opcode) * 131 + static_cast<Bits>(node.type);
  for (const NodeId operand : node.operands) hash = hash * 1021 + operand;
  NodeId& slot = recent_[hash * 0x9e3779b97f4a7c15 >> 56];
  if (slot != kAbsent) {
    const Node& known = kernel_.nodes[slot];
    if (known.kind == node.kind && known.type == node.type && known.value == node.value &&
        known.operands == node.operands && known.operation == node.operation) {
      return {*this, slot};
    }
  }
  slot = static_cast<NodeId>(kernel_.nodes.size());
  kernel_.nodes.push_back(node);
  return {*this, slot};
}

Value Expressions::constant(Type type, Bits bits) {
  bits &= mask_of(type);
  const auto low = static_cast<std::uint32_t>(bits);
  return intern({.type = type, .value = bits, .least = low, .most = low});
}

Value Expressions::typed(Value value, Type type) {
  return value.is_node() ? value : constant(type, from_integer(type, value.number_));
}

Value Expressions::special(Special which, std::uint32_t most) {
  if (most == 0) return typed(0);
  return intern({.kind = Node::Kind::Special, .value = static_cast<Bits>(which), .most = most});
}

Value Expressions::pure(Operation operation, std::initializer_list<Value> operands) {
  Node node{.kind = Node::Kind::Pure, .type = operation.result_type(), .operation = operation};
  if (node.type == Type::Pred) node.most = 1;
  for (std::size_t i = 0; const Value operand : operands) {
    node.operands[i++] = operand.id();
    node.stable = node.stable && kernel_.nodes[operand.id()].stable;
  }
  return intern(node);
}

Value binary(Opcode opcode, Value a, Value b, std::uint8_t flags) {
  if (opcode == Opcode::ShiftLeft || opcode == Opcode::ShiftRight) {
    b = (a.is_node() ? a : b).owner().typed(b);
  }
  unify(a, b);
  const Operation operation{.opcode = opcode, .type = a.type(), .flags = flags};
  const bool foldable = a.type() == b.type() && (a.type() == Type::U32 || a.type() == Type::Pred);
  return foldable ? fold_binary(operation, a, b) : a.owner().pure(operation, {a, b});
}

Value fused(Value a, Value b, Value c) {
  return a.owner().pure({.opcode = Opcode::MulAdd, .type = a.type()}, {a, b, c});
}

Value compare(Relation relation, Value a, Value b) {
  unify(a, b);
  if (a.type() == Type::U32 && b.type() == Type::U32) {
    const Range left = known_range(a);
    const Range right = known_range(b);
    const int possible = (left.least < right.most ? 1 : 0) |
                         (left.least <= right.most && right.least <= left.most ? 2 : 0) |
                         (left.most > right.least ? 4 : 0);
    const int holding = possible & static_cast<int>(relation);
    if (holding == 0 || holding == possible) return a.owner().boolean(holding != 0);
  }
  return a.owner().pure({.opcode = Opcode::Compare, .type = a.type(), .relation = relation},
                        {a, b});
}

Value select(Value condition, Value if_true, Value if_false) {
  if (!if_false.is_node() && !if_true.is_node()) if_true = condition.owner().typed(if_true);
  unify(if_true, if_false);
  if (condition.constant()) return *condition.constant() ? if_true : if_false;
  if (if_true.id() == if_false.id()) return if_true;
  const Range a = known_range(if_true);
  const Range b = known_range(if_false);
  return narrowed_to(condition.owner().pure({.opcode = Opcode::Select, .type = if_true.type()},
                                            {if_true, if_false, condition}),
                     {std::min(a.least, b.least), std::max(a.most, b.most)});
}

Value convert(Type type, Value value) {
  const Type from = value.type();
  if (from == type) return value;
  if (const auto bits = value.constant(); bits && (is_float(type) || is_integer(from))) {
    if (is_float(type)) return value.owner().real(type, to_double(from, *bits));
    return value.owner().constant(type, is_signed(from) ? sign_extend(from, *bits) : *bits);
  }
  return value.owner().pure({.opcode = Opcode::Convert, .type = type, .from = from}, {value});
}

Value approximate(Opcode opcode, Value value) {
  return value.owner().pure({.opcode = opcode, .type = value.type(), .flags = Inexact}, {value});
}

Value half_of(Value value, int which) {
  Expressions& owner = value.owner();
  if (value.constant()) return owner.constant(Type::U32, *value.constant() >> 32 * which);
  return owner.pure({.opcode = Opcode::Unpack}, {value, owner.typed(which)});
}

Value from_halves(Type type, Value low, Value high) {
  unify(low, high);
  return low.owner().pure({.opcode = Opcode::Pack, .type = type}, {low, high});
}

Value operator!(Value condition) {
  if (condition.constant()) return condition.owner().boolean(*condition.constant() == 0);
  return condition.owner().pure({.opcode = Opcode::Not, .type = Type::Pred}, {condition});
}

}  // namespace redfuzz
