// Appends instructions to a flat program, and fits LLVM's scalar types into its registers.
#pragma once

#include <initializer_list>
#include <vector>

#include "ir/program.hpp"

namespace redfuzz::llvm_ir {

// An integer of any width up to 64 is held zero-extended in the next unsigned type; i1 is Pred.
struct Scalar {
  Type type = Type::U32;
  int bits = 32;

  static constexpr Scalar of(Type type) {
    return {type, type == Type::Pred ? 1 : 8 * size_of(type)};
  }
  static constexpr Scalar integer(int bits) {
    const auto bytes = std::bit_ceil(static_cast<unsigned>(bits + 7) / 8);
    return {bits == 1 ? Type::Pred : unsigned_of_size(static_cast<int>(bytes)), bits};
  }
  constexpr bool fills_register() const { return bits == 8 * size_of(type); }
  // The type to do its arithmetic in.
  constexpr Type arithmetic(bool is_signed = false) const {
    if (is_float(type)) return type;
    return is_signed ? signed_of_size(size_of(type)) : unsigned_of_size(size_of(type));
  }
};

// An LLVM value, flattened: one operand for each scalar of a vector, array or structure.
using Value = std::vector<Operand>;

constexpr Operand constant(std::int64_t number, Type type = Type::U32) {
  return Operand::immediate(static_cast<Bits>(number) & mask_of(type));
}

class Writer {
 public:
  Program program;
  Location location;

  // The reference lasts until the next instruction is added.
  Instruction& emit(Operation operation, std::initializer_list<Operand> sources = {});
  Operand fresh(Type type);
  Operand give_result(Instruction& instruction, Type type);
  // `predicate` is in a register, or absent for no guard.
  static void guard(Instruction& instruction, Operand predicate, bool negated = false);
  Instruction& move(Type type, Operand to, Operand from);
  Operand copy(Type type, Operand value);
  int position() const { return static_cast<int>(program.code.size()); }

  Operand compute(Operation operation, Operand a, Operand b = {}, Operand c = {}, Operand d = {});
  Operand apply(Opcode opcode, Type type, Operand a, Operand b = {}, Operand c = {}) {
    return compute({opcode, type}, a, b, c);
  }
  Operand compare(Relation relation, Type type, Operand a, Operand b);
  Operand select(Type type, Operand condition, Operand a, Operand b);
  Operand convert(Type to, Type from, Operand value, Rounding rounding = Rounding::Nearest);
  Operand special(Special which);
  Operand undefined(Type type);
  Operand to_generic(Space space, Operand address);
  Operand ballot(Operand predicate, Type type);

  // To and from Scalar::arithmetic().
  Operand widen(Scalar scalar, Operand value, bool is_signed);
  Operand narrow(Scalar scalar, Operand value);
  // trunc, zext or sext.
  Operand resize(Scalar to, Scalar from, Operand value, bool is_signed = false);
  // The same bits, lowest first, cut into other scalars.
  Value repack(const std::vector<Scalar>& to, const std::vector<Scalar>& from, const Value& value);

 private:
  Operand part_of(Scalar to, Scalar from, Operand value, int first_bit);
  Operand pack_halves(Scalar part, Value parts);
};

}  // namespace redfuzz::llvm_ir
