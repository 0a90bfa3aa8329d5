// From a structured kernel to a flat program. An expression is computed once in each scope that
// needs it; a short If becomes a guard on its instructions, and any other a branch.
#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "ir/kernel.hpp"
#include "ir/registers.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kLongestGuarded = 10;

class Flattener {
 public:
  explicit Flattener(const Kernel& kernel)
      : kernel_(kernel),
        locals_(kernel.locals.size()),
        bases_(kernel.arrays.size()),
        computed_(kernel.nodes.size()) {
    program_.name = kernel.name;
    program_.code.reserve(2 * kernel.body.size() + 16);
    program_.registers.reserve(2 * kernel.body.size() + 16);
    program_.variables.reserve(kernel.arrays.size() + kernel.scalars.size() + 1);
    is_open_.reserve(64);
    is_open_.push_back(1);
  }

  Program run() && {
    declare_variables();
    flatten_range(0, kernel_.body.size());
    emit({Opcode::Exit});
    share_registers(program_);
    return std::move(program_);
  }

 private:
  struct Computed {
    Operand operand;
    int scope = 0;
    int epoch = 0;
  };
  struct Guard {
    Register predicate = kNoRegister;
    bool negated = false;
  };

  Register fresh(Type type) {
    // PTX has no 8-bit arithmetic, and keeps bytes in 16-bit registers.
    program_.registers.push_back(type == Type::Pred ? type
                                                    : unsigned_of_size(std::max(size_of(type), 2)));
    return static_cast<Register>(program_.registers.size()) - 1;
  }

  Instruction& emit(Operation operation, std::initializer_list<Operand> sources = {}) {
    Instruction& instruction = program_.code.emplace_back();
    instruction.operation = operation;
    std::ranges::copy(sources, instruction.sources.begin());
    instruction.guard = guard_.predicate;
    instruction.guard_negated = guard_.negated;
    instruction.location.step = step_;
    return instruction;
  }

  Operand compute(Operation operation, std::initializer_list<Operand> sources,
                  Register result = kNoRegister) {
    if (result == kNoRegister) result = fresh(operation.result_type());
    emit(operation, sources).results[0] = result;
    return Operand::of(result);
  }

  Operand read_special(Special which) {
    const Operand result = compute({Opcode::Special}, {});
    program_.code.back().special = which;
    return result;
  }

  Operand read_parameter(int variable, Type type) {
    const Operand result = compute({Opcode::Load, type}, {Operand::address_of(variable)});
    program_.code.back().space = Space::Param;
    return result;
  }

  Operand widened(Operand word) { return compute({Opcode::Convert, Type::U64, Type::U32}, {word}); }

  int add_variable(Name name, Space space, std::int64_t size, int alignment) {
    const int index = static_cast<int>(program_.variables.size());
    program_.variables.push_back(
        {name.role + ('_' + std::to_string(index)), space, size, alignment});
    return index;
  }

  void declare_variables() {
    step_ = "parameters";
    for (const Array& array : kernel_.arrays) {
      if (array.space == Space::Global) add_variable(array.name, Space::Param, 8, 8);
    }
    first_scalar_ = static_cast<int>(program_.variables.size());
    for (const Scalar& scalar : kernel_.scalars) add_variable(scalar.name, Space::Param, 4, 4);
    const Operand stride = read_parameter(add_variable("stride", Space::Param, 8, 8), Type::U64);
    const Operand instance = widened(read_special(Special::BlockY));

    int parameter = 0;
    for (std::size_t i = 0; i < kernel_.arrays.size(); ++i) {
      const Array& array = kernel_.arrays[i];
      if (array.space == Space::Global) {
        const Operand pointer = read_parameter(parameter++, Type::U64);
        bases_[i] = compute({Opcode::MulAdd, Type::U64}, {instance, stride, pointer});
      } else {
        const int size = size_of(array.type);
        const int variable = add_variable(array.name, Space::Shared, array.elements * size, size);
        bases_[i] = compute({Opcode::Move}, {Operand::address_of(variable)});
      }
    }
  }

  bool is_computed(NodeId id) const {
    const Computed& known = computed_[id];
    return known.operand.present() && is_open_[known.scope] &&
           (kernel_.nodes[id].stable || known.epoch == epoch_);
  }

  Operand evaluate(NodeId id) {
    if (id == kAbsent) return {};
    const Node& node = kernel_.nodes[id];
    if (node.kind == Node::Kind::Constant) return Operand::immediate(node.value);
    if (node.kind == Node::Kind::Local) return locals_[node.value];
    if (!is_computed(id)) computed_[id] = {evaluate_anew(node), scope_, epoch_};
    return computed_[id].operand;
  }

  Operand evaluate_anew(const Node& node) {
    switch (node.kind) {
      case Node::Kind::Scalar:
        return read_parameter(first_scalar_ + static_cast<int>(node.value), Type::U32);
      case Node::Kind::Special: return read_special(static_cast<Special>(node.value));
      case Node::Kind::Element: return address_of(node);
      default: return evaluate_pure(node, kNoRegister);
    }
  }

  Operand in_register(NodeId id) {
    const Operand operand = evaluate(id);
    if (operand.kind != Operand::Kind::Immediate) return operand;
    const Type type = kernel_.nodes[id].type;
    return compute({Opcode::Move, size_of(type) < 4 && type != Type::Pred ? Type::U16 : type},
                   {operand});
  }

  Operand address_of(const Node& element) {
    const Operand base = bases_[element.value];
    if (kernel_.nodes[element.operands[0]].most == 0) return base;
    const Operand index = in_register(element.operands[0]);
    const Operand size = Operand::immediate(size_of(element.type));
    if (kernel_.arrays[element.value].space == Space::Shared) {
      return compute({Opcode::MulAdd}, {index, size, base});
    }
    return compute({Opcode::MulAdd, Type::U64}, {widened(index), size, base});
  }

  Operand evaluate_pure(const Node& node, Register result) {
    Operation operation = node.operation;
    const auto [first, second, third] = node.operands;
    if (node.is(Opcode::Add) && is_integer(node.type) && kernel_.nodes[first].is(Opcode::Mul) &&
        !is_computed(first)) {
      const auto& factors = kernel_.nodes[first].operands;
      operation.opcode = Opcode::MulAdd;
      return compute(operation, {evaluate(factors[0]), evaluate(factors[1]), evaluate(second)},
                     result);
    }
    const bool regroups_bits = operation.opcode >= Opcode::Convert;
    const Operand a = regroups_bits ? in_register(first) : evaluate(first);
    Operand b = evaluate(second);
    if ((node.is(Opcode::Div) || node.is(Opcode::Rem)) && node.type == Type::U32 &&
        b.kind == Operand::Kind::Immediate && std::has_single_bit(b.value)) {
      operation.opcode = node.is(Opcode::Div) ? Opcode::ShiftRight : Opcode::And;
      b.value = node.is(Opcode::Div) ? std::countr_zero(b.value) : b.value - 1;
    }
    return compute(operation, {a, b, evaluate(third)}, result);
  }

  void evaluate_into(Operand target, NodeId id) {
    const Node& node = kernel_.nodes[id];
    const auto result = static_cast<Register>(target.value);
    if (node.kind == Node::Kind::Pure && !is_computed(id)) {
      evaluate_pure(node, result);
    } else {
      compute({Opcode::Move, node.type}, {evaluate(id)}, result);
    }
  }

  Guard guard_of(NodeId condition) {
    const Node& node = kernel_.nodes[condition];
    const bool negated = node.is(Opcode::Not);
    const Operand predicate = in_register(negated ? node.operands[0] : condition);
    return {static_cast<Register>(predicate.value), negated};
  }

  Instruction& emit_guarded(Opcode opcode, Guard guard) {
    Instruction& instruction = emit({opcode});
    instruction.guard = guard.predicate;
    instruction.guard_negated = guard.negated;
    return instruction;
  }

  void flatten_let(LocalId local, NodeId id) {
    const Node& node = kernel_.nodes[id];
    if (node.kind == Node::Kind::Local && !node.stable) {
      locals_[local] = compute({Opcode::Move, node.type}, {evaluate(id)});
    } else {
      locals_[local] = node.type == Type::Pred ? in_register(id) : evaluate(id);
    }
  }

  Operand remote_address(Operand address, Operand rank) {
    const Operand generic = compute({Opcode::ToGeneric, Type::U64}, {widened(address)});
    program_.code.back().space = Space::Shared;
    return compute({Opcode::MapShared, Type::U64}, {generic, rank});
  }

  // The clamp and segment mask that CUDA's and HIP's shuffles pass for a width.
  Operand shuffle_bounds(ShuffleMode mode, Bits width) const {
    const Bits wave = wave_width(kernel_.target);
    return Operand::immediate((wave - width) << 8 | (mode == ShuffleMode::Up ? 0 : wave - 1));
  }

  void flatten_effect(const Statement& statement) {
    const Opcode opcode = statement.operation.opcode;
    if (opcode == Opcode::Trap || opcode == Opcode::Exit) {
      emit_guarded(opcode, guard_of(statement.operands[0]));
      return;
    }
    std::array<Operand, 5> sources;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const bool moved_across_lanes = i == 0 && opcode >= Opcode::Shuffle;
      sources[i] =
          moved_across_lanes ? in_register(statement.operands[i]) : evaluate(statement.operands[i]);
    }
    Space space = Space::Generic;
    if (opcode == Opcode::Load && sources[1].present()) {
      sources = {remote_address(sources[0], sources[1])};
    } else if (opcode >= Opcode::Load && opcode <= Opcode::Atomic) {
      space = kernel_.arrays[kernel_.nodes[statement.operands[0]].value].space;
    }

    Instruction& instruction = emit(statement.operation);
    instruction.sources = sources;
    instruction.space = space;
    instruction.scope = statement.scope;
    instruction.combine = statement.combine;
    instruction.shuffle = statement.shuffle;
    instruction.elements = statement.elements;
    instruction.offset = statement.offset * size_of(statement.operation.type);
    switch (opcode) {
      case Opcode::Atomic: instruction.order = Order::Relaxed; break;
      case Opcode::Fence: instruction.order = Order::AcquireRelease; break;
      case Opcode::ClusterArrive: instruction.order = Order::Release; break;
      case Opcode::ClusterWait: instruction.order = Order::Acquire; break;
      case Opcode::Barrier: instruction.operation.flags = Aligned; break;
      case Opcode::Shuffle:
        instruction.operation.type = Type::U32;
        instruction.sources[2] = shuffle_bounds(statement.shuffle, sources[2].value);
        break;
      default: break;
    }
    for (std::size_t i = 0; i < statement.results.size() && statement.results[i] != kAbsent; ++i) {
      instruction.results[i] = fresh(statement.operation.type);
      locals_[statement.results[i]] = Operand::of(instruction.results[i]);
    }
  }

  bool can_guard(std::size_t opening, std::size_t end) const {
    const auto body = kernel_.body.begin();
    return body[opening].kind == Statement::Kind::If && end - opening <= kLongestGuarded + 1 &&
           std::none_of(body + opening + 1, body + end, [](const Statement& inner) {
             return inner.opens_block() || (inner.kind == Statement::Kind::Effect &&
                                            inner.operation.opcode > Opcode::Atomic);
           });
  }

  void flatten_block(std::size_t opening, std::size_t end) {
    const bool loops = kernel_.body[opening].kind == Statement::Kind::While;
    if (loops) ++epoch_;
    const auto top = static_cast<std::int32_t>(program_.code.size());
    const Guard guard = guard_of(kernel_.body[opening].operands[0]);
    const int outer = std::exchange(scope_, static_cast<int>(is_open_.size()));
    is_open_.push_back(1);
    if (can_guard(opening, end)) {
      guard_ = guard;
      flatten_range(opening + 1, end);
      guard_ = {};
    } else {
      const std::size_t skip = program_.code.size();
      emit_guarded(Opcode::Branch, {guard.predicate, !guard.negated});
      flatten_range(opening + 1, end);
      if (loops) emit({Opcode::Branch}).target = top;
      program_.code[skip].target = static_cast<std::int32_t>(program_.code.size());
    }
    is_open_[std::exchange(scope_, outer)] = 0;
  }

  void flatten_range(std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const Statement& statement = kernel_.body[at];
      const LocalId local = statement.results[0];
      const NodeId operand = statement.operands[0];
      step_ = statement.step;
      switch (statement.kind) {
        case Statement::Kind::Let: flatten_let(local, operand); break;
        case Statement::Kind::Declare:
          if (operand == kAbsent) {
            locals_[local] = compute({Opcode::Undefined, kernel_.locals[local].type}, {});
          } else {
            locals_[local] = Operand::of(fresh(kernel_.locals[local].type));
            evaluate_into(locals_[local], operand);
          }
          break;
        case Statement::Kind::Assign:
          evaluate_into(locals_[local], operand);
          ++epoch_;
          break;
        case Statement::Kind::Effect: flatten_effect(statement); break;
        default: {
          const std::size_t opening = std::exchange(at, kernel_.end_of(at));
          flatten_block(opening, at);
        }
      }
    }
  }

  const Kernel& kernel_;
  Program program_;
  std::vector<Operand> locals_;
  std::vector<Operand> bases_;  // by array
  std::vector<Computed> computed_;
  std::vector<char> is_open_;  // by scope
  int scope_ = 0;
  int epoch_ = 0;  // changes whenever a mutable local may have
  int first_scalar_ = 0;
  Guard guard_;
  const char* step_ = "";
};

}  // namespace

Program flatten(const Kernel& kernel) { return Flattener(kernel).run(); }

}  // namespace redfuzz
