#include "read/llvm/writer.hpp"

#include <algorithm>

namespace redfuzz::llvm_ir {
namespace {

Type register_type(Type type) {
  return type == Type::Pred ? type : unsigned_of_size(size_of(type));
}

Scalar as_integer(Scalar scalar) { return Scalar::integer(scalar.bits); }

}  // namespace

Instruction& Writer::emit(Operation operation, std::initializer_list<Operand> sources) {
  Instruction& instruction = program.code.emplace_back();
  instruction.operation = operation;
  instruction.location = location;
  std::copy(sources.begin(), sources.end(), instruction.sources.begin());
  return instruction;
}

Operand Writer::fresh(Type type) {
  program.registers.push_back(register_type(type));
  return Operand::of(static_cast<Register>(program.registers.size()) - 1);
}

Operand Writer::give_result(Instruction& instruction, Type type) {
  const Operand result = fresh(type);
  instruction.results[0] = static_cast<Register>(result.value);
  return result;
}

void Writer::guard(Instruction& instruction, Operand predicate, bool negated) {
  if (!predicate.present()) return;
  instruction.guard = static_cast<Register>(predicate.value);
  instruction.guard_negated = negated;
}

Instruction& Writer::move(Type type, Operand to, Operand from) {
  Instruction& instruction = emit({Opcode::Move, register_type(type)}, {from});
  instruction.results[0] = static_cast<Register>(to.value);
  return instruction;
}

Operand Writer::copy(Type type, Operand value) {
  return apply(Opcode::Move, register_type(type), value);
}

Operand Writer::compute(Operation operation, Operand a, Operand b, Operand c, Operand d) {
  return give_result(emit(operation, {a, b, c, d}), operation.result_type());
}

Operand Writer::compare(Relation relation, Type type, Operand a, Operand b) {
  return compute({.opcode = Opcode::Compare, .type = type, .relation = relation}, a, b);
}

Operand Writer::select(Type type, Operand condition, Operand a, Operand b) {
  if (type == Type::Pred && b == constant(0)) return apply(Opcode::And, type, condition, a);
  if (type == Type::Pred && a == constant(1)) return apply(Opcode::Or, type, condition, b);
  return apply(Opcode::Select, type, a, b, condition);
}

Operand Writer::convert(Type to, Type from, Operand value, Rounding rounding) {
  if (to == from) return value;
  return compute({.opcode = Opcode::Convert, .type = to, .from = from, .rounding = rounding},
                 value);
}

Operand Writer::special(Special which) {
  Instruction& instruction = emit({Opcode::Special});
  instruction.special = which;
  return give_result(instruction, Type::U32);
}

Operand Writer::undefined(Type type) {
  return give_result(emit({Opcode::Undefined, register_type(type)}), type);
}

Operand Writer::to_generic(Space space, Operand address) {
  Instruction& instruction = emit({Opcode::ToGeneric, Type::U64}, {address});
  instruction.space = space;
  return give_result(instruction, Type::U64);
}

Operand Writer::ballot(Operand predicate, Type type) {
  Instruction& instruction = emit({Opcode::Vote, Type::U64}, {predicate});
  instruction.vote = VoteMode::Ballot;
  return convert(type, Type::U64, give_result(instruction, Type::U64));
}

Operand Writer::widen(Scalar scalar, Operand value, bool is_signed) {
  const Type type = scalar.arithmetic(is_signed);
  if (scalar.type == Type::Pred) {
    return select(type, value, constant(is_signed ? -1 : 1, type), constant(0));
  }
  if (scalar.fills_register() || !is_signed) return value;
  const Operand spare = constant(8 * size_of(type) - scalar.bits);
  return apply(Opcode::ShiftRight, type, apply(Opcode::ShiftLeft, type, value, spare), spare);
}

Operand Writer::narrow(Scalar scalar, Operand value) {
  if (scalar.fills_register()) return value;
  const Type type = scalar.arithmetic();
  const Operand kept = apply(Opcode::And, type, value, Operand::immediate(low_bits(scalar.bits)));
  return scalar.type == Type::Pred ? compare(Relation::Ne, type, kept, constant(0)) : kept;
}

Operand Writer::resize(Scalar to, Scalar from, Operand value, bool is_signed) {
  if (to.bits == from.bits) return value;
  if (value.kind == Operand::Kind::Immediate) {
    const bool negative = is_signed && (value.value >> (from.bits - 1) & 1) != 0;
    return Operand::immediate((value.value | (negative ? ~low_bits(from.bits) : 0)) &
                              low_bits(to.bits));
  }
  if (from.type == Type::Pred) {
    return select(to.type, value, Operand::immediate(is_signed ? low_bits(to.bits) : 1),
                  constant(0));
  }
  return narrow(to, convert(to.arithmetic(is_signed), from.arithmetic(is_signed),
                            widen(from, value, is_signed)));
}

Operand Writer::part_of(Scalar to, Scalar from, Operand value, int first_bit) {
  if (to.bits == from.bits) return value;
  if (to.fills_register() && first_bit % to.bits == 0) {
    return compute({Opcode::Unpack, to.type, from.type}, value, constant(first_bit / to.bits));
  }
  return resize(to, from, apply(Opcode::ShiftRight, from.type, value, constant(first_bit)));
}

Operand Writer::pack_halves(Scalar part, Value parts) {
  for (int bytes = 2 * size_of(part.type); parts.size() > 1; bytes *= 2) {
    for (std::size_t i = 0; i < parts.size() / 2; ++i) {
      parts[i] = apply(Opcode::Pack, unsigned_of_size(bytes), parts[2 * i], parts[2 * i + 1]);
    }
    parts.resize(parts.size() / 2);
  }
  return parts[0];
}

Value Writer::repack(const std::vector<Scalar>& to, const std::vector<Scalar>& from,
                     const Value& value) {
  Value result;
  std::size_t source = 0;
  int used = 0;  // bits of that source
  for (const Scalar scalar : to) {
    const Scalar whole = as_integer(scalar);
    Value parts;
    std::vector<Scalar> kinds;
    for (int missing = whole.bits; missing > 0; missing -= kinds.back().bits) {
      kinds.push_back(Scalar::integer(std::min(missing, from[source].bits - used)));
      parts.push_back(part_of(kinds.back(), as_integer(from[source]), value[source], used));
      used = (used + kinds.back().bits) % from[source].bits;
      source += used == 0 ? 1 : 0;
    }
    const auto is_like_first = [&](Scalar kind) { return kind.bits == kinds[0].bits; };
    if (parts.size() == 1 || (whole.fills_register() && kinds[0].fills_register() &&
                              std::all_of(kinds.begin(), kinds.end(), is_like_first))) {
      result.push_back(pack_halves(kinds[0], parts));
      continue;
    }
    Operand joined = resize(whole, kinds[0], parts[0]);
    for (int i = 1, shift = kinds[0].bits; i < std::ssize(parts); shift += kinds[i++].bits) {
      const Operand part = resize(whole, kinds[i], parts[i]);
      joined = apply(Opcode::Or, whole.type, joined,
                     apply(Opcode::ShiftLeft, whole.type, part, constant(shift)));
    }
    result.push_back(joined);
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
