// Expressions that read like the kernel's own. Arithmetic on u32 values and predicates is folded as
// it is written, with what is known of each value's range, so code written for any geometry leaves
// only the tests that this one needs.
#pragma once

#include <optional>

#include "ir/kernel.hpp"

namespace redfuzz {

// Makes a kernel's nodes, and shares equal ones.
class Expressions;

// A node, or a plain number, which takes the type of the value that it meets.
class Value {
 public:
  Value() = default;
  Value(int number) : number_(number) {}
  Value(Expressions& owner, NodeId id) : owner_(&owner), id_(id) {}

  bool is_node() const { return owner_ != nullptr; }
  Expressions& owner() const { return *owner_; }
  NodeId id() const { return id_; }
  inline Node node() const;
  inline Type type() const;
  inline std::optional<Bits> constant() const;

 private:
  friend class Expressions;
  Expressions* owner_ = nullptr;
  NodeId id_ = kAbsent;
  int number_ = 0;
};

class Expressions {
 public:
  explicit Expressions(Kernel& kernel) : kernel_(kernel) { recent_.fill(kAbsent); }
  Expressions(const Expressions&) = delete;
  Expressions& operator=(const Expressions&) = delete;

  Kernel& kernel() const { return kernel_; }

  Value constant(Type type, Bits bits);
  Value real(Type type, double number) { return constant(type, from_double(type, number)); }
  Value boolean(bool holds) { return constant(Type::Pred, holds ? 1 : 0); }
  // `value` itself, or if it is a plain number, a constant of this type.
  Value typed(Value value, Type type = Type::U32);
  Value special(Special which, std::uint32_t most = UINT32_MAX);
  Value pure(Operation operation, std::initializer_list<Value> operands);
  Value intern(const Node& node);

 private:
  Kernel& kernel_;
  std::array<NodeId, 256> recent_;  // by hash; a clash only costs a duplicate node
};

Node Value::node() const { return owner_->kernel().nodes[id_]; }
Type Value::type() const { return owner_->kernel().nodes[id_].type; }
std::optional<Bits> Value::constant() const {
  if (!is_node()) return static_cast<Bits>(number_);
  const Node& node = owner_->kernel().nodes[id_];
  return node.kind == Node::Kind::Constant ? std::optional(node.value) : std::nullopt;
}

// At least one operand must be a node. Floats round to nearest, and are never fused.
Value binary(Opcode opcode, Value a, Value b, std::uint8_t flags = 0);
// a * b + c for floats, rounded once.
Value fused(Value a, Value b, Value c);
Value compare(Relation relation, Value a, Value b);
Value select(Value condition, Value if_true, Value if_false);
Value convert(Type type, Value value);
// Exp2 or Log2 of an f32, to the hardware's accuracy.
Value approximate(Opcode opcode, Value value);
// A 64-bit value as u32 halves, and back.
Value half_of(Value value, int which);
Value from_halves(Type type, Value low, Value high);
Value operator!(Value condition);

inline Value operator+(Value a, Value b) { return binary(Opcode::Add, a, b); }
inline Value operator-(Value a, Value b) { return binary(Opcode::Sub, a, b); }
inline Value operator*(Value a, Value b) { return binary(Opcode::Mul, a, b); }
inline Value operator/(Value a, Value b) { return binary(Opcode::Div, a, b); }
inline Value operator%(Value a, Value b) { return binary(Opcode::Rem, a, b); }
inline Value operator&(Value a, Value b) { return binary(Opcode::And, a, b); }
inline Value operator|(Value a, Value b) { return binary(Opcode::Or, a, b); }
// A shift by the whole width or more gives 0.
inline Value operator<<(Value a, Value b) { return binary(Opcode::ShiftLeft, a, b); }
inline Value operator>>(Value a, Value b) { return binary(Opcode::ShiftRight, a, b); }
inline Value operator&&(Value a, Value b) { return a & b; }
inline Value operator||(Value a, Value b) { return a | b; }
inline Value operator<(Value a, Value b) { return compare(Relation::Lt, a, b); }
inline Value operator<=(Value a, Value b) { return compare(Relation::Le, a, b); }
inline Value operator>(Value a, Value b) { return compare(Relation::Gt, a, b); }
inline Value operator>=(Value a, Value b) { return compare(Relation::Ge, a, b); }
inline Value operator==(Value a, Value b) { return compare(Relation::Eq, a, b); }
inline Value operator!=(Value a, Value b) { return compare(Relation::Ne, a, b); }
inline Value minimum(Value a, Value b) { return binary(Opcode::Min, a, b); }
inline Value maximum(Value a, Value b) { return binary(Opcode::Max, a, b); }
inline Value is_nan(Value value) { return compare(Relation::Nan, value, value); }
inline Value divide_up(Value a, Value b) { return (a + (a.owner().typed(b) - 1)) / b; }

}  // namespace redfuzz
