#include "emit/ptx_legal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emit/ptx.hpp"
#include "emit/ptx_names.hpp"
#include "model/error.hpp"

namespace redfuzz::ptx {
namespace {

// PTX has one form of these for all types of a width.
bool combines_bits(const Instruction& at) {
  const auto [opcode, type] = std::pair{at.operation.opcode, at.operation.type};
  return (opcode == Opcode::Atomic || opcode == Opcode::Redux) &&
         (at.combine >= Combine::And || (at.combine == Combine::Add && type == Type::I64));
}

// A guarded write keeps its register's old value alive, so ptxas takes longer over runs of them and
// spills predicates, at times wrongly (corpus/ptxas). Like other compilers, we branch around them.
constexpr int kShortestSkippedRun = 3;

// For each instruction, the end of the straight run from it that one test of its guard decides.
std::vector<std::int32_t> ends_of_guarded_runs(const std::vector<Instruction>& code) {
  std::vector<bool> is_target(code.size() + 1);
  for (const Instruction& at : code) {
    if (at.operation.opcode == Opcode::Branch) is_target[at.target] = true;
  }
  std::vector<std::int32_t> ends(code.size());
  for (auto i = static_cast<std::int32_t>(code.size()) - 1; i >= 0; --i) {
    const Instruction& at = code[i];
    const bool belongs = at.guard != kNoRegister && at.operation.opcode <= Opcode::Atomic &&
                         std::ranges::count(at.results, at.guard) == 0;
    const bool goes_on = i + 1 < std::ssize(code) && !is_target[i + 1] &&
                         code[i + 1].guard == at.guard &&
                         code[i + 1].guard_negated == at.guard_negated;
    ends[i] = !belongs ? i : goes_on ? ends[i + 1] : i + 1;
  }
  return ends;
}

class Legalizer {
 public:
  explicit Legalizer(const Program& program) : original_(program), legal_(program) {}

  Program run() {
    legal_.code.clear();
    std::vector<std::int32_t> moved_to;
    moved_to.reserve(original_.code.size() + 1);
    const std::vector<std::int32_t> run_ends = ends_of_guarded_runs(original_.code);
    std::int32_t skipped_to = 0;
    for (std::int32_t i = 0; i < std::ssize(original_.code); ++i) {
      moved_to.push_back(static_cast<std::int32_t>(legal_.code.size()));
      Instruction instruction = original_.code[i];
      current_ = &instruction;
      if (i >= skipped_to && run_ends[i] - i >= kShortestSkippedRun) {
        Instruction& skip = legal_.code.emplace_back(step({Opcode::Branch}, kNoRegister, {}));
        skip.guard_negated = !skip.guard_negated;
        skip.target = skipped_to = run_ends[i];
      }
      if (i < skipped_to) {
        instruction.guard = kNoRegister;
        instruction.guard_negated = false;
      }
      rewrite(instruction);
    }
    moved_to.push_back(static_cast<std::int32_t>(legal_.code.size()));
    for (Instruction& instruction : legal_.code) {
      if (instruction.operation.opcode == Opcode::Branch) {
        instruction.target = moved_to[instruction.target];
      }
    }
    return std::move(legal_);
  }

 private:
  using Sources = std::array<Operand, 5>;

  Register fresh(Type type) {
    legal_.registers.push_back(register_type(type));
    return static_cast<Register>(legal_.registers.size()) - 1;
  }
  Type type_of(Operand operand) const { return legal_.registers[operand.value]; }

  Instruction step(Operation operation, Register result, const Sources& sources) const {
    return {.operation = operation,
            .results = {result, kNoRegister, kNoRegister, kNoRegister},
            .sources = sources,
            .guard = current_->guard,
            .guard_negated = current_->guard_negated,
            .location = current_->location};
  }
  void assign(Register result, Operation operation, const Sources& sources) {
    rewrite(step(operation, result, sources));
  }
  Operand compute(Operation operation, const Sources& sources) {
    const Register result = fresh(operation.result_type());
    assign(result, operation, sources);
    return Operand::of(result);
  }
  Operand special(Special which) {
    Instruction read = step({Opcode::Special}, fresh(Type::U32), {});
    read.special = which;
    legal_.code.push_back(read);
    return Operand::of(read.results[0]);
  }

  Operand in_register(Operand operand, Type type) {
    if (operand.kind == Operand::Kind::InRegister) return operand;
    if (size_of(type) == 1 && type != Type::Pred) type = Type::U16;
    return compute({Opcode::Move, type}, {operand});
  }

  // A constant, or a register exactly as wide as `type`, or with `or_wider` at least as wide.
  Operand fitted(Operand operand, Type type, bool or_wider = false) {
    if (operand.kind == Operand::Kind::None) return operand;
    if (operand.kind == Operand::Kind::Immediate) operand.value &= mask_of(type);
    if (operand.kind == Operand::Kind::Address || (is_float(type) && size_of(type) == 2) ||
        size_of(type) == 1) {
      operand = in_register(operand, type);
    }
    if (operand.kind != Operand::Kind::InRegister) return operand;
    const Type held = type_of(operand);
    if (held == register_type(type) || (or_wider && size_of(held) > size_of(type))) return operand;
    return compute({Opcode::Convert, register_type(type), held}, {operand});
  }

  void push(Instruction instruction, Type result_type, bool or_wider = false) {
    const Register result = instruction.results[0];
    const Type wanted = register_type(result_type);
    if (result == kNoRegister || legal_.registers[result] == wanted ||
        (or_wider && size_of(legal_.registers[result]) > size_of(wanted))) {
      legal_.code.push_back(instruction);
      return;
    }
    instruction.results[0] = fresh(wanted);
    legal_.code.push_back(instruction);
    assign(result, {Opcode::Convert, legal_.registers[result], wanted},
           {Operand::of(instruction.results[0])});
  }

  // Computes in `wide` and converts back.
  void widen(Instruction instruction, Type wide) {
    Operation& operation = instruction.operation;
    const Operation narrow = operation;
    for (int i = 0; i < source_count(operation.opcode); ++i) {
      if (source_type(narrow, i) != narrow.type) continue;
      instruction.sources[i] =
          compute({Opcode::Convert, wide, narrow.type}, {instruction.sources[i]});
    }
    operation.type = wide;
    if (operation.result_type() != wide) return rewrite(instruction);
    assign(
        instruction.results[0],
        {.opcode = Opcode::Convert, .type = narrow.type, .from = wide, .rounding = narrow.rounding},
        {compute(operation, instruction.sources)});
  }

  // Before sm_90, bf16 converts only from f32.
  void convert_bfloat(const Instruction& instruction) {
    Operation operation = instruction.operation;
    const Register result = instruction.results[0];
    Operand value = instruction.sources[0];
    if (operation.from == Type::BF16) {
      const Sources halves{Operand::immediate(0), value};
      if (operation.type == Type::F32) return assign(result, {Opcode::Pack, Type::U32}, halves);
      value = compute({Opcode::Pack, Type::U32}, halves);
      if (operation.type == Type::BF16) {
        value = compute({.opcode = Opcode::Convert,
                         .type = Type::F32,
                         .from = Type::F32,
                         .rounding = operation.rounding},
                        {value});
      }
    } else {
      // Of the two neighbours, the odd one makes the second rounding harmless.
      Operation toward{.opcode = Opcode::Convert,
                       .type = Type::F32,
                       .from = operation.from,
                       .rounding = Rounding::Down};
      const Operand below = compute(toward, {value});
      toward.rounding = Rounding::Up;
      const Operand above = compute(toward, {value});
      const Operand low_bit = compute({Opcode::And}, {below, Operand::immediate(1)});
      value = compute({Opcode::Select},
                      {above, below, compute({Opcode::Compare}, {low_bit, Operand::immediate(0)})});
    }
    operation.from = Type::F32;
    assign(result, operation, {value});
  }

  void convert(Instruction instruction) {
    Operation& operation = instruction.operation;
    if (operation.from == Type::BF16 ||
        (operation.type == Type::BF16 && operation.from != Type::F32)) {
      return convert_bfloat(instruction);
    }
    // cvt would sign-extend into a wider register.
    if (is_integer(operation.from) && is_signed(operation.type) && !operation.has(Saturate) &&
        size_of(legal_.registers[instruction.results[0]]) > size_of(operation.type)) {
      operation.type = register_type(operation.type);
    }
    if (is_float(operation.from) && size_of(operation.type) > size_of(operation.from) &&
        is_float(operation.type)) {
      operation.rounding = Rounding::Nearest;
    }
    instruction.sources[0] =
        fitted(instruction.sources[0], operation.from, is_integer(operation.from));
    push(instruction, operation.type, is_integer(operation.type) && !is_signed(operation.type));
  }

  void unpack(Instruction instruction) {
    const Type type = instruction.operation.type;
    const Operand whole = instruction.sources[0] = in_register(instruction.sources[0], Type::U64);
    const int parts = size_of(type_of(whole)) / size_of(type);
    const Operand index = instruction.sources[1];
    if (index.kind == Operand::Kind::Immediate && (parts == 2 || parts == 4)) {
      return push(instruction, type);
    }
    const Operand distance = compute({Opcode::Mul}, {index, Operand::immediate(8 * size_of(type))});
    assign(instruction.results[0], {Opcode::Convert, type, type_of(whole)},
           {compute({Opcode::ShiftRight, type_of(whole)}, {whole, distance})});
  }

  // Those that PTX has as other instructions. False if this is not one.
  bool expand(const Instruction& instruction) {
    using enum Opcode;
    const auto [opcode, type, from, relation, rounding, flags] = instruction.operation;
    const auto& [a, b, c, d, e] = instruction.sources;
    const Register result = instruction.results[0];
    if (opcode == Select && type == Type::Pred) {
      const Operand differ = compute({Xor, type}, {a, b});
      assign(result, {Xor, type}, {b, compute({And, type}, {differ, c})});
    } else if (opcode == Abs && is_integer(type) && !is_signed(type)) {
      assign(result, {Move, type}, {a});
    } else if (opcode == Neg && is_integer(type) && !is_signed(type)) {
      assign(result, {Neg, signed_of_size(size_of(type))}, {a});
    } else if (type == Type::F64 && instruction.operation.has(PropagateNan)) {
      const Operand either =
          compute({.opcode = Compare, .type = type, .relation = Relation::Nan}, {a, b});
      assign(result, {Select, type},
             {Operand::immediate(canonical_nan(type)), compute({opcode, type}, {a, b}), either});
    } else {
      return false;
    }
    return true;
  }

  void pure(Instruction instruction) {
    using enum Opcode;
    Operation& operation = instruction.operation;
    const Opcode opcode = operation.opcode;
    const Type type = operation.type;
    if (opcode == Convert) return convert(instruction);
    if (opcode == Unpack) return unpack(instruction);
    if (expand(instruction)) return;
    if (is_integer(type) && size_of(type) == 1) {
      return widen(instruction, is_signed(type) ? Type::I16 : Type::U16);
    }
    const bool native_half =
        opcode == MulAdd || (type == Type::F16 && (opcode <= Mul || opcode == Compare));
    if (is_float(type) && size_of(type) == 2 && !native_half) return widen(instruction, Type::F32);
    if (type == Type::F64 && opcode >= Exp2) refuse();
    if (opcode == ReciprocalSqrt || opcode >= Exp2) operation.flags |= Inexact;
    if (opcode == MulAdd ||
        (type == Type::F64 && (opcode == Div || opcode == Sqrt || opcode == Reciprocal))) {
      operation.flags &= ~Inexact;
    }
    if (type == Type::F64) operation.flags &= ~FlushSubnormals;
    if (opcode != Move || instruction.sources[0].kind == Operand::Kind::InRegister) {
      for (int i = 0; i < source_count(opcode); ++i) {
        instruction.sources[i] = fitted(instruction.sources[i], source_type(operation, i));
      }
    }
    push(instruction, operation.result_type());
  }

  void access(Instruction instruction) {
    const Type type = instruction.operation.type;
    const bool atomic = instruction.operation.opcode == Opcode::Atomic;
    Operand& address = instruction.sources[0];
    if (address.kind == Operand::Kind::Immediate) address = in_register(address, Type::U64);
    for (int i = 1; i < 5; ++i)
      instruction.sources[i] = fitted(instruction.sources[i], type, !atomic);
    if (atomic && instruction.order < Order::Relaxed) instruction.order = Order::Relaxed;
    if (instruction.order == Order::Weak) instruction.scope = Scope::Device;
    if (instruction.order == Order::Volatile) instruction.scope = Scope::System;
    push(instruction, type, !atomic);
  }

  // %warpid is where the warp happens to run, not its place in the block.
  void warp_number(Register result) {
    Operand thread = special(Special::ThreadZ);
    for (const auto& [extent, index] : {std::pair{Special::BlockDimY, Special::ThreadY},
                                        std::pair{Special::BlockDimX, Special::ThreadX}}) {
      thread = compute({Opcode::MulAdd}, {thread, special(extent), special(index)});
    }
    assign(result, {Opcode::ShiftRight}, {thread, Operand::immediate(5)});
  }

  void rewrite(Instruction instruction) {
    using enum Opcode;
    Operation& operation = instruction.operation;
    const Opcode opcode = operation.opcode;
    if (is_amd_lane_move(opcode)) refuse();
    if (works_on_bits(opcode) || combines_bits(instruction))
      operation.type = register_type(operation.type);
    if (is_pure(opcode)) return pure(instruction);
    if (instruction.scope == Scope::Warp) instruction.scope = Scope::Block;
    auto& [a, b, c, d, e] = instruction.sources;
    const Register result = instruction.results[0];
    switch (opcode) {
      case Undefined: {
        const Type type = legal_.registers[result];
        return assign(result, {Move, type}, {Operand::of(fresh(type))});
      }
      case Load:
      case Store:
      case Atomic: return access(instruction);
      case Special:
        if (instruction.special == Special::Warp) return warp_number(result);
        return push(instruction, Type::U32);
      case Fence: instruction.order = Order::AcquireRelease; break;
      case ToGeneric:
      case FromGeneric:
      case IsInSpace:
      case MapShared:
        if (opcode != MapShared || instruction.space == Space::Generic) operation.type = Type::U64;
        a = fitted(in_register(a, operation.type), operation.type);
        b = fitted(b, Type::U32);
        return push(instruction, opcode == IsInSpace ? Type::Pred : operation.type);
      case Barrier:
      case BarrierArrive: c = fitted(c, Type::Pred); break;
      case Vote: a = fitted(a, Type::Pred); break;
      case Shuffle:
      case Redux:
        if (size_of(operation.type) == 8) refuse();
        if (size_of(operation.type) < 4) operation.type = Type::U32;
        a = fitted(a, Type::U32);
        return push(instruction, Type::U32);
      default: break;
    }
    legal_.code.push_back(instruction);
  }

  [[noreturn]] void refuse() const {
    throw CannotCheck(fmt::format("PTX has no '{}'", format_instruction(original_, *current_)));
  }

  const Program& original_;
  Program legal_;
  const Instruction* current_ = nullptr;
};

}  // namespace
}  // namespace redfuzz::ptx

redfuzz::Program redfuzz::legal_for_ptx(const Program& program) {
  return ptx::Legalizer(program).run();
}
