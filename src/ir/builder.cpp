#include "ir/builder.hpp"

namespace redfuzz {
namespace {

constexpr int kLongestUnrolled = 4;
constexpr Bits kLargestOffset = 1 << 20;

}  // namespace

Statement& Builder::append(Statement::Kind kind, NodeId operand) {
  Statement& statement = kernel().body.emplace_back();
  statement.kind = kind;
  statement.operands[0] = operand;
  statement.step = step_;
  return statement;
}

Statement& Builder::effect(Opcode opcode, Type type) {
  Statement& statement = append(Statement::Kind::Effect);
  statement.operation = {.opcode = opcode, .type = type};
  return statement;
}

Value Builder::define(Statement& statement, int result, const Local& local) {
  statement.results[result] = static_cast<LocalId>(kernel().locals.size());
  kernel().locals.push_back(local);
  return intern({.kind = Node::Kind::Local,
                 .type = local.type,
                 .value = kernel().locals.size() - 1,
                 .stable = !local.is_mutable,
                 .most = local.type == Type::Pred ? 1 : UINT32_MAX});
}

ArrayId Builder::add_array(const Array& array) {
  kernel().arrays.push_back(array);
  return static_cast<ArrayId>(kernel().arrays.size()) - 1;
}

Value Builder::scalar(const char* name, std::uint32_t value) {
  kernel().scalars.push_back({name, value});
  return intern({.kind = Node::Kind::Scalar, .value = kernel().scalars.size() - 1});
}

Value Builder::let(Name name, Value value) {
  value = typed(value);
  const Value local = define(append(Statement::Kind::Let, value.id()), 0, {name, value.type()});
  Node& node = kernel().nodes[local.id()];
  node.least = kernel().nodes[value.id()].least;
  node.most = kernel().nodes[value.id()].most;
  return value.constant() ? value : local;
}

Value Builder::variable(Name name, Value initial) {
  initial = typed(initial);
  return define(append(Statement::Kind::Declare, initial.id()), 0, {name, initial.type(), true});
}

void Builder::assign(Value variable, Value value) {
  value = typed(value, variable.type());
  if (value.id() == variable.id()) return;
  const Node target = variable.node();
  append(Statement::Kind::Assign, value.id()).results[0] =
      target.kind == Node::Kind::Local ? static_cast<LocalId>(target.value) : kAbsent;
}

void Builder::when(Value condition, Callback<void()> body) {
  if (const auto known = condition.constant()) {
    if (*known) body();
    return;
  }
  append(Statement::Kind::If, condition.id());
  body();
  append(Statement::Kind::End);
}

void Builder::loop_while(Value condition, Callback<void()> body) {
  if (condition.constant() == 0) return;
  append(Statement::Kind::While, condition.id());
  body();
  append(Statement::Kind::End);
}

void Builder::loop(Name name, Value first, Value end, Value stride, Callback<void(Value)> body) {
  const Value counter = variable(name, first);
  loop_while(counter < end, [&] {
    body(counter);
    assign(counter, counter + stride);
  });
}

void Builder::repeat(Name name, int first, Value end, Callback<void(Value)> body) {
  const auto known = end.constant();
  if (!known || static_cast<int>(*known) - first > kLongestUnrolled) {
    loop(name, first, end, 1, body);
    return;
  }
  for (int i = first; i < static_cast<int>(*known); ++i) body(typed(i));
}

// A constant term becomes the offset, so that neighbouring accesses share one address.
Statement& Builder::access(Opcode opcode, ArrayId array, Value index) {
  index = typed(index);
  int offset = 0;
  const Node sum = index.node();
  if (index.constant()) {
    offset = static_cast<int>(sum.value);
    index = typed(0);
  } else if (sum.is(Opcode::Add) || sum.is(Opcode::Sub)) {
    const Value rest(*this, sum.operands[0]);
    const auto term = Value(*this, sum.operands[1]).constant();
    // A difference may have wrapped, for the term to bring it back.
    if (term && *term < kLargestOffset && !rest.node().is(Opcode::Sub)) {
      offset = static_cast<int>(sum.is(Opcode::Add) ? *term : -*term);
      index = rest;
    }
  }
  const Array& accessed = kernel().arrays[array];
  const Value element = intern({.kind = Node::Kind::Element,
                                .type = accessed.type,
                                .operands = {index.id(), kAbsent, kAbsent},
                                .value = static_cast<Bits>(array),
                                .stable = index.node().stable});
  Statement& statement = effect(opcode, accessed.type);
  statement.operands[0] = element.id();
  statement.offset = offset;
  statement.scope = accessed.space == Space::Shared ? Scope::Block : Scope::Device;
  return statement;
}

Value Builder::load(Name name, ArrayId array, Value index) {
  return define(access(Opcode::Load, array, index), 0, {name, kernel().arrays[array].type});
}

std::array<Value, 4> Builder::load_vector(Name name, ArrayId array, Value index, int count) {
  const Type type = kernel().arrays[array].type;
  const int most = 16 / size_of(type);  // one instruction moves 16 bytes at most
  std::array<Value, 4> values;
  for (int first = 0; first < count; first += most) {
    Statement& statement = access(Opcode::Load, array, index + first);
    statement.elements = std::min(count, most);
    for (int i = 0; i < statement.elements; ++i) {
      values[first + i] = define(statement, i, {name, type});
    }
  }
  return values;
}

Value Builder::load_remote(Name name, ArrayId array, Value index, Value rank) {
  const Value value = load(name, array, index);
  kernel().body.back().operands[1] = typed(rank).id();
  return value;
}

void Builder::store(ArrayId array, Value index, Value value) {
  access(Opcode::Store, array, index).operands[1] = typed(value, kernel().arrays[array].type).id();
}

void Builder::atomic(Combine combine, ArrayId array, Value index, Value value) {
  Statement& statement = access(Opcode::Atomic, array, index);
  statement.operands[1] = typed(value, statement.operation.type).id();
  statement.combine = combine;
}

Value Builder::fetch_add(Name name, ArrayId array, Value index, Value value) {
  atomic(Combine::Add, array, index, value);
  return define(kernel().body.back(), 0, {name, kernel().arrays[array].type});
}

void Builder::fence() { effect(Opcode::Fence); }

void Builder::barrier(int threads) {
  Statement& statement = effect(Opcode::Barrier);
  statement.operands[0] = typed(threads == 0 ? 0 : 1).id();
  if (threads != 0) statement.operands[1] = typed(threads).id();
}

void Builder::cluster_barrier() {
  effect(Opcode::ClusterArrive);
  effect(Opcode::ClusterWait);
}

void Builder::trap_if(Value condition) {
  if (condition.constant() != 0) effect(Opcode::Trap).operands[0] = condition.id();
}

void Builder::exit_if(Value condition) {
  if (condition.constant() != 0) effect(Opcode::Exit).operands[0] = condition.id();
}

NodeId Builder::mask_operand(Value mask) {
  return is_amd(kernel().target) ? kAbsent : typed(mask).id();
}

void Builder::warp_barrier(Value mask) {
  effect(Opcode::WarpBarrier).operands[kMaskOperand] = mask_operand(mask);
}

// Lanes exchange 32 bits at a time.
Value Builder::exchange(Name name, const Statement& pattern, Value value, Value old) {
  if (size_of(value.type()) == 8) {
    const auto half = [&](const char* role, int which) {
      return exchange(role, pattern, half_of(value, which),
                      old.is_node() ? half_of(old, which) : old);
    };
    const Value low = half("low", 0);
    return let(name, from_halves(value.type(), low, half("high", 1)));
  }
  Statement& statement = kernel().body.emplace_back(pattern);
  statement.operation.type = value.type();
  statement.operands[0] = value.id();
  if (old.is_node()) statement.operands[1] = old.id();
  statement.step = step_;
  return define(statement, 0, {name, value.type()});
}

Value Builder::shuffle(Name name, ShuffleMode mode, Value value, Value lane, int width,
                       Value mask) {
  const Statement pattern{
      .operation = {Opcode::Shuffle},
      .operands = {kAbsent, typed(lane).id(), typed(width).id(), mask_operand(mask), kAbsent},
      .shuffle = mode};
  return exchange(name, pattern, value, {});
}

Value Builder::move_lanes(Name name, Operation move, Value value, Value old,
                          std::initializer_list<Value> controls) {
  Statement pattern{.operation = move};
  for (std::size_t i = 2; const Value control : controls)
    pattern.operands[i++] = typed(control).id();
  return exchange(name, pattern, value, old);
}

Value Builder::redux(Name name, Combine combine, Value value, Value mask) {
  Statement& statement = effect(Opcode::Redux, value.type());
  statement.operands[0] = value.id();
  statement.operands[kMaskOperand] = mask_operand(mask);
  statement.combine = combine;
  return define(statement, 0, {name, value.type()});
}

}  // namespace redfuzz
