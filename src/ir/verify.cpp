// What every kernel must satisfy, faults included: a planted fault is a wrong kernel, but always
// one that compiles.
#include <fmt/core.h>

#include <stdexcept>

#include "ir/kernel.hpp"

namespace redfuzz {
namespace {

bool is_word(Type type) { return size_of(type) >= 4; }

class Verifier {
 public:
  explicit Verifier(const Kernel& kernel)
      : kernel_(kernel), scope_of_local_(kernel.locals.size(), kAbsent) {}

  void run() {
    check_launch();
    for (at_ = 0; at_ < kernel_.body.size(); ++at_) check(kernel_.body[at_]);
    require(open_.size() == 1, "a block has no end");
  }

 private:
  void require(bool holds, const char* otherwise) const {
    if (holds) return;
    const char* step = at_ < kernel_.body.size() ? kernel_.body[at_].step : "";
    throw std::logic_error(
        fmt::format("kernel {}, statement {} ({}): {}", kernel_.name, at_, step, otherwise));
  }

  void check_launch() const {
    require(kernel_.blocks >= 1 && kernel_.block.count() >= 1 &&
                kernel_.block.count() <= kMaxBlockThreads,
            "no such launch");
    require(kernel_.cluster == 1 || kernel_.target == Target::Sm90, "clusters need sm_90");
    std::int64_t shared = 0;
    for (const Array& array : kernel_.arrays) {
      if (array.space == Space::Shared)
        shared += std::int64_t{array.elements} * size_of(array.type);
    }
    require(shared <= kMostStaticSharedBytes, "too much shared memory");
  }

  void check_visible(LocalId local) const {
    require(local >= 0 && local < static_cast<LocalId>(kernel_.locals.size()), "no such local");
    const int scope = scope_of_local_[local];
    require(scope != kAbsent && is_open_[scope], "a local is used outside its scope");
  }

  Type type_of(NodeId id) const {
    require(id >= 0 && id < static_cast<NodeId>(kernel_.nodes.size()), "an operand is missing");
    const Node& node = kernel_.nodes[id];
    require(node.kind != Node::Kind::Element, "an element is used without a load");
    if (node.kind == Node::Kind::Local) check_visible(static_cast<LocalId>(node.value));
    if (node.kind == Node::Kind::Pure) check_pure(node);
    return node.type;
  }

  void expect(NodeId id, Type type) const { require(type_of(id) == type, "the types differ"); }

  void check_pure(const Node& node) const {
    const auto [a, b, c] = node.operands;
    const Operation& operation = node.operation;
    const Type type = operation.type;
    switch (operation.opcode) {
      case Opcode::Convert:
        require(
            kernel_.target != Target::Sm75 || (type != Type::BF16 && operation.from != Type::BF16),
            "bf16 needs sm_80");
        return expect(a, operation.from);
      case Opcode::Unpack: return require(size_of(type_of(a)) == 8, "only 64 bits have halves");
      case Opcode::Pack: expect(a, Type::U32); return expect(b, Type::U32);
      case Opcode::Not: return expect(a, Type::Pred);
      case Opcode::Exp2:
      case Opcode::Log2: return expect(a, Type::F32);
      case Opcode::And:
      case Opcode::Or:
        require(!is_float(type), "a bitwise operation on floats");
        if (type != Type::Pred) break;
        expect(a, type);
        return expect(b, type);
      case Opcode::ShiftLeft:
      case Opcode::ShiftRight: expect(a, type); return expect(b, Type::U32);
      case Opcode::Select: expect(c, Type::Pred); break;
      case Opcode::MulAdd:
        require(is_float(type), "only floats are fused");
        expect(c, type);
        break;
      default: break;
    }
    require(is_word(type), "arithmetic is 32 or 64 bits wide");
    expect(a, type);
    expect(b, type);
  }

  void define(LocalId local, Type type) {
    require(local >= 0 && local < static_cast<LocalId>(kernel_.locals.size()), "no such local");
    require(scope_of_local_[local] == kAbsent, "a local is defined twice");
    require(kernel_.locals[local].type == type, "the types differ");
    scope_of_local_[local] = open_.back();
  }

  void check_access(const Statement& statement) const {
    const Node& element = kernel_.nodes[statement.operands[0]];
    require(element.kind == Node::Kind::Element, "an access needs an element");
    expect(element.operands[0], Type::U32);
    const Array& array = kernel_.arrays[element.value];
    require(array.type == statement.operation.type, "the types differ");
    if (!statement.is(Opcode::Load)) return expect(statement.operands[1], array.type);
    if (statement.operands[1] == kAbsent) return;
    require(kernel_.target == Target::Sm90 && array.space == Space::Shared,
            "only sm_90 reads another block's shared memory");
    expect(statement.operands[1], Type::U32);
  }

  void check_mask(const Statement& statement) const {
    const NodeId mask = statement.operands[kMaskOperand];
    if (is_amd(kernel_.target)) return require(mask == kAbsent, "AMD has no member masks");
    expect(mask, Type::U32);
  }

  void check_effect(const Statement& statement) const {
    const Opcode opcode = statement.operation.opcode;
    const Type type = statement.operation.type;
    switch (opcode) {
      case Opcode::Atomic:
        require(is_word(type) && (!is_float(type) || statement.combine == Combine::Add),
                "no such atomic");
        [[fallthrough]];
      case Opcode::Load:
      case Opcode::Store: return check_access(statement);
      case Opcode::Trap:
      case Opcode::Exit: return expect(statement.operands[0], Type::Pred);
      case Opcode::Fence: return;
      case Opcode::Barrier:
        return require(
            statement.operands[1] == kAbsent ||
                (!is_amd(kernel_.target) && kernel_.nodes[statement.operands[1]].value % 32 == 0),
            "a barrier counts whole NVIDIA warps");
      case Opcode::ClusterArrive:
      case Opcode::ClusterWait:
        return require(kernel_.target == Target::Sm90, "clusters need sm_90");
      case Opcode::WarpBarrier: return check_mask(statement);
      case Opcode::Redux:
        require(!is_amd(kernel_.target) && kernel_.target != Target::Sm75 && is_integer(type),
                "redux needs sm_80 and an integer");
        check_mask(statement);
        break;
      case Opcode::Shuffle:
        expect(statement.operands[1], Type::U32);
        check_mask(statement);
        break;
      default: require(is_amd_lane_move(opcode) && is_amd(kernel_.target), "no such statement");
    }
    require(size_of(type) == 4, "lanes exchange 32 bits");
    expect(statement.operands[0], type);
  }

  void check(const Statement& statement) {
    const NodeId operand = statement.operands[0];
    const LocalId result = statement.results[0];
    switch (statement.kind) {
      case Statement::Kind::Declare:
        if (operand == kAbsent) return define(result, kernel_.locals[result].type);
        [[fallthrough]];
      case Statement::Kind::Let: return define(result, type_of(operand));
      case Statement::Kind::Assign:
        check_visible(result);
        require(kernel_.locals[result].is_mutable, "a constant is assigned");
        return expect(operand, kernel_.locals[result].type);
      case Statement::Kind::If:
      case Statement::Kind::While:
        expect(operand, Type::Pred);
        open_.push_back(static_cast<int>(is_open_.size()));
        return is_open_.push_back(1);
      case Statement::Kind::End:
        require(open_.size() > 1, "an end has no block");
        is_open_[open_.back()] = 0;
        return open_.pop_back();
      case Statement::Kind::Effect:
        check_effect(statement);
        for (const LocalId local : statement.results) {
          if (local != kAbsent) define(local, statement.operation.type);
        }
    }
  }

  const Kernel& kernel_;
  std::size_t at_ = 0;
  std::vector<int> scope_of_local_;
  std::vector<int> open_{0};
  std::vector<char> is_open_{1};
};

}  // namespace

void verify(const Kernel& kernel) { Verifier(kernel).run(); }

}  // namespace redfuzz
