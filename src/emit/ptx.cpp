#include "emit/ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "emit/ptx_legal.hpp"
#include "emit/ptx_names.hpp"

namespace redfuzz {
namespace ptx {
namespace {

constexpr std::string_view register_prefix(Type type) {
  constexpr auto kPrefixes = name_list("%rb", "%rs", "%r", "%rd");
  return type == Type::Pred ? "%p" : kPrefixes[static_cast<int>(type) / 2];
}

constexpr bool in_module_scope(const Variable& variable) {
  return variable.dynamic || variable.space == Space::Global || variable.space == Space::Constant;
}

class Printer {
 public:
  // With no kernel name, variables go by their own names.
  Printer(std::string& out, const Program& program, std::string_view kernel)
      : out_(out), program_(program), kernel_(kernel) {}

  void kernel() {
    remote_shared_ = std::any_of(program_.code.begin(), program_.code.end(), [](const auto& at) {
      return at.operation.opcode == Opcode::MapShared && at.space == Space::Shared;
    });
    declare_variables(in_module_scope, "", ";\n");
    put(".visible .entry ", kernel_, "(");
    declare_variables([](const Variable& v) { return v.space == Space::Param; }, "\n  ", ",");
    if (out_.back() == ',') out_.pop_back();
    put(")\n");
    launch_demands();
    put("{\n");
    for (const Type type : {Type::Pred, Type::U8, Type::U16, Type::U32, Type::U64}) {
      const auto last = std::find(program_.registers.rbegin(), program_.registers.rend(), type);
      if (last == program_.registers.rend()) continue;
      put("  .reg .", spelling(kBitTypeNames, type), " ", register_prefix(type), "<",
          program_.registers.rend() - last, ">;\n");
    }
    declare_variables(
        [](const Variable& v) { return !in_module_scope(v) && v.space != Space::Param; }, "  ",
        ";\n");
    body();
    put("}\n");
  }

  void instruction(const Instruction& at) {
    if (at.guard != kNoRegister) {
      put(at.guard_negated ? "@!" : "@");
      put_register(at.guard);
      put(" ");
    }
    first_operand_ = true;
    if (is_pure(at.operation.opcode)) return pure(at);
    if (at.operation.opcode >= Opcode::Load && at.operation.opcode <= Opcode::Atomic)
      return access(at);
    other_mnemonic(at);
    results(at);
    if (at.operation.opcode == Opcode::Special) put(", ", spelling(kSpecialNames, at.special));
    if (at.operation.opcode == Opcode::Branch) put(" $L", at.target + 1);
    for (const Operand& source : at.sources) operand(source, Type::U32);
  }

 private:
  void append(std::string_view text) { out_ += text; }
  void append(std::int64_t number) {
    std::array<char, 20> digits{};
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }
  template <class... Parts>
  void put(const Parts&... parts) {
    (append(parts), ...);
  }
  void modifier(std::string_view name, bool wanted = true) {
    if (wanted && !name.empty()) put(".", name);
  }
  void type_modifier(Type type, bool as_bits = false) {
    modifier(spelling(as_bits ? kBitTypeNames : kTypeNames, type));
  }
  void space_modifier(Space space) {
    modifier(spelling(kSpaceNames, space));
    if (space == Space::Shared && remote_shared_) put("::cluster");
  }

  void put_register(Register number) {
    if (number == kNoRegister) return put("_");
    put(register_prefix(program_.registers[number]), number);
  }

  void put_symbol(std::size_t index) {
    const Variable& variable = program_.variables[index];
    if (kernel_.empty()) return put(variable.name);
    if (in_module_scope(variable)) put(kernel_);
    put("_");
    for (const char c : variable.name)
      out_ += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
    put("_", index);
  }

  void put_value(Operand value, Type type) {
    if (value.kind == Operand::Kind::InRegister)
      return put_register(static_cast<Register>(value.value));
    if (value.kind == Operand::Kind::Address) return put_symbol(value.value);
    if (type == Type::F32) return put(fmt::format("0f{:08X}", value.value));
    if (type == Type::F64) return put(fmt::format("0d{:016X}", value.value));
    if (value.value > 0xffff && !is_signed(type)) return put(fmt::format("{:#x}", value.value));
    put(is_signed(type) ? sign_extend(type, value.value) : static_cast<std::int64_t>(value.value));
  }

  void next_operand() { put(std::exchange(first_operand_, false) ? " " : ", "); }

  void operand(Operand value, Type type) {
    if (!value.present()) return;
    next_operand();
    put_value(value, type);
  }

  template <class PutElement>
  void vector(int count, PutElement put_element) {
    next_operand();
    for (int i = 0; i < count; ++i) {
      put(count == 1 ? "" : i == 0 ? "{" : ", ");
      put_element(i);
    }
    if (count > 1) put("}");
  }

  void results(const Instruction& at) {
    if (at.results[0] == kNoRegister) return;
    next_operand();
    put_register(at.results[0]);
    if (at.results[1] == kNoRegister) return;
    put("|");
    put_register(at.results[1]);
  }

  void rounding_modifier(Operation operation) {
    using enum Opcode;
    const auto [opcode, type, from, relation, rounding, flags] = operation;
    if (opcode == Convert) {
      if (is_float(from) && (!is_float(type) || type == from)) {
        return modifier(spelling(kIntegerRoundingNames, rounding));
      }
      return modifier(spelling(kRoundingNames, rounding),
                      is_float(type) && !(is_float(from) && holds_exactly(type, from)));
    }
    if (!is_float(type)) return modifier("lo", opcode == Mul || opcode == MulAdd);
    if (opcode == Move || (opcode > Div && opcode < Sqrt)) return;
    if (!operation.has(Inexact)) return modifier(spelling(kRoundingNames, rounding));
    modifier(opcode == Div ? "full" : "approx", opcode >= Div);
  }

  void unpack(const Instruction& at) {
    const Operand whole = at.sources[0];
    const Type type =
        whole.kind == Operand::Kind::InRegister ? program_.registers[whole.value] : Type::U64;
    type_modifier(type, true);
    vector(size_of(type) / size_of(at.operation.type), [&](int part) {
      put_register(static_cast<Bits>(part) == at.sources[1].value ? at.results[0] : kNoRegister);
    });
    operand(whole, type);
  }

  void pure(const Instruction& at) {
    using enum Opcode;
    const Operation operation = at.operation;
    const Opcode opcode = operation.opcode;
    put(opcode == MulAdd && is_float(operation.type) ? "fma" : spelling(kOpcodeNames, opcode));
    if (opcode == Unpack) return unpack(at);
    modifier(spelling(kRelationNames, operation.relation), opcode == Compare);
    rounding_modifier(operation);
    modifier("ftz", operation.has(FlushSubnormals));
    modifier("NaN", operation.has(PropagateNan) && is_float(operation.type));
    if (opcode == FunnelLeft || opcode == FunnelRight) {
      modifier(operation.has(Saturate) ? "clamp" : "wrap");
    } else {
      modifier("sat", operation.has(Saturate));
    }
    type_modifier(operation.type, works_on_bits(opcode) && !is_float(operation.type));
    if (opcode == Convert) type_modifier(operation.from);
    results(at);
    if (opcode == Pack) return vector(2, [&](int i) { put_value(at.sources[i], Type::U32); });
    for (int i = 0; i < source_count(opcode); ++i)
      operand(at.sources[i], source_type(operation, i));
  }

  void address(const Instruction& at) {
    next_operand();
    put("[");
    put_value(at.sources[0], Type::U64);
    if (at.offset != 0) put("+", at.offset);
    put("]");
  }

  void access(const Instruction& at) {
    const Opcode opcode = at.operation.opcode;
    const bool reduces = opcode == Opcode::Atomic && at.results[0] == kNoRegister &&
                         at.combine < Combine::Exchange && at.order != Order::Acquire &&
                         at.order != Order::AcquireRelease;
    put(reduces ? "red" : spelling(kOpcodeNames, opcode));
    modifier(spelling(kOrderNames, at.order));
    modifier(spelling(kScopeNames, at.scope), at.order >= Order::Relaxed);
    space_modifier(at.space);
    const Type type = at.operation.type;
    bool as_bits = !is_float(type);
    if (opcode == Opcode::Atomic) {
      modifier(spelling(kCombineNames, at.combine));
      as_bits =
          at.combine >= Combine::And && at.combine != Combine::Inc && at.combine != Combine::Dec;

      modifier("noftz", is_float(type) && size_of(type) == 2);
    }
    if (at.elements > 1) put(".v", at.elements);
    type_modifier(type, as_bits);
    if (opcode != Opcode::Store && !reduces) {
      vector(at.elements, [&](int i) { put_register(at.results[i]); });
    }
    address(at);
    if (opcode == Opcode::Store) {
      return vector(at.elements, [&](int i) { put_value(at.sources[i + 1], type); });
    }
    operand(at.sources[1], type);
    operand(at.sources[2], type);
  }

  void barrier_mnemonic(const Instruction& at) {
    put(at.operation.has(Aligned) ? "bar" : "barrier");
    if (at.vote == VoteMode::None) {
      return modifier(at.operation.opcode == Opcode::Barrier ? "sync" : "arrive");
    }
    put(".red.", spelling(kBarrierVoteNames, at.vote),
        at.vote == VoteMode::Count ? ".u32" : ".pred");
  }

  void other_mnemonic(const Instruction& at) {
    using enum Opcode;
    const Opcode opcode = at.operation.opcode;
    const Type type = at.operation.type;
    if (opcode == Barrier || opcode == BarrierArrive) return barrier_mnemonic(at);
    put(spelling(kOpcodeNames, opcode));
    switch (opcode) {
      case Special: return type_modifier(Type::U32);
      case Fence:
        return put(".", spelling(kOrderNames, at.order), ".", spelling(kScopeNames, at.scope));
      case IsInSpace: return space_modifier(at.space);
      case ToGeneric:
      case FromGeneric:
      case MapShared: space_modifier(at.space); return type_modifier(type);
      case ClusterArrive: modifier("relaxed", at.order == Order::Relaxed); [[fallthrough]];
      case ClusterWait: return modifier("aligned", at.operation.has(Aligned));
      case Shuffle: modifier(spelling(kShuffleNames, at.shuffle)); return type_modifier(type, true);
      case Vote:
        return put(".", spelling(kVoteNames, at.vote),
                   at.vote == VoteMode::Ballot ? ".b32" : ".pred");
      case Redux:
        modifier(spelling(kCombineNames, at.combine));
        return type_modifier(type, at.combine >= Combine::And);
      default:
        modifier("bound_ctrl", at.operation.has(BoundControl));
        modifier("fi", at.operation.has(FetchInactive));
        if (works_on_bits(opcode)) type_modifier(type, true);
    }
  }

  void declare_variables(bool (*wanted)(const Variable&), std::string_view before,
                         std::string_view after) {
    for (std::size_t i = 0; i < program_.variables.size(); ++i) {
      const Variable& variable = program_.variables[i];
      if (!wanted(variable)) continue;
      put(before, variable.dynamic ? ".extern ." : ".", spelling(kSpaceNames, variable.space),
          " .align ", variable.alignment, " .b8 ");
      put_symbol(i);
      put("[");
      if (!variable.dynamic) put(std::max<std::int64_t>(variable.size, 1));
      put("]");
      if (!variable.initial.empty() && in_module_scope(variable)) {
        put(" = {");
        for (const std::uint8_t byte : variable.initial) put(byte, ",");
        out_.back() = '}';
      }
      put(after);
    }
  }

  void launch_demands() {
    if (const auto block = program_.required_block) {
      put(".reqntid ", block->x, ", ", block->y, ", ", block->z, "\n");
    } else if (program_.most_threads < kMaxBlockThreads) {
      put(".maxntid ", program_.most_threads, "\n");
    }
    if (program_.required_cluster != 0) put(".reqnctapercluster ", program_.required_cluster, "\n");
  }

  void body() {
    const std::vector<Instruction>& code = program_.code;
    std::vector<bool> labelled(code.size() + 1);
    for (const Instruction& at : code) {
      if (at.operation.opcode == Opcode::Branch) labelled[at.target] = true;
    }
    for (std::size_t i = 0; i <= code.size(); ++i) {
      if (labelled[i]) put("$L", i + 1, ":\n");
      put("  ");
      if (i < code.size()) {
        instruction(code[i]);
      } else {
        put("ret");
      }
      put(";\n");
    }
  }

  std::string& out_;
  const Program& program_;
  std::string_view kernel_;
  bool remote_shared_ = false;  // a shared address may be another block's
  bool first_operand_ = true;
};

}  // namespace
}  // namespace ptx

std::string ptx_header(Target target) {
  return fmt::format(".version 7.8\n.target {}\n.address_size 64\n", architecture_of(target));
}

void append_ptx_kernel(std::string& module, const Program& program, std::string_view name) {
  const Program legal = legal_for_ptx(program);
  module += '\n';
  ptx::Printer(module, legal, name).kernel();
}

std::string format_instruction(const Program& program, const Instruction& instruction) {
  std::string text;
  ptx::Printer(text, program, {}).instruction(instruction);
  return text;
}

}  // namespace redfuzz
