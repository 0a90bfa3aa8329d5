// Inline assembly. Compilers use it for barriers and waits, or empty to hide a value from LLVM, and
// people for arithmetic with a DPP modifier, which clang does not always fuse.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace assembly {
namespace {

using Words = std::vector<std::string_view>;

constexpr Scalar kWord = Scalar::of(Type::U32);

struct Unread {};

Words split_at(std::string_view text, std::string_view separators) {
  Words words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

std::optional<Bits> number_in(std::string_view word) {
  const bool is_hex = word.starts_with("0x") || word.starts_with("0X");
  const char* end = word.data() + word.size();
  std::int64_t number = 0;
  const auto read = std::from_chars(word.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return static_cast<Bits>(number) & low_bits(32);
}

template <class Meaning>
Meaning meaning_of(const std::map<std::string_view, Meaning>& table, std::string_view word) {
  const auto found = table.find(word);
  if (found == table.end()) throw Unread{};
  return found->second;
}

// Runs statements over the operands $0, $1 and so on.
class Machine {
 public:
  struct Slot {
    Value value;
    std::vector<Scalar> scalars;
    std::size_t alias = 0;  // the slot itself, or the result that it is tied to
  };

  explicit Machine(Writer& out) : out_(out) {}

  std::vector<Slot> slots;

  void run(const Words& words) {
    const auto is_modifier = [](std::string_view word) {
      return word.starts_with("row_") || (word.find(':') != word.npos && word[0] != '$');
    };
    const auto modifiers = std::find_if(words.begin(), words.end(), is_modifier);
    if (modifiers - words.begin() < 3) throw Unread{};
    Value sources;
    for (auto at = words.begin() + 2; at != modifiers; ++at) sources.push_back(read(*at));
    const Words name = split_at(words[0], "_");
    const Words rest(modifiers, words.end());
    Operand result;
    if (words[0].starts_with("ds_") || words[0].starts_with("v_read")) {
      result = move_across_lanes(words[0], sources, rest);
    } else if (rest.empty()) {
      result = compute(name, sources);
    } else {
      result = compute_with_dpp(name, read(words[1]), sources, rest);
    }
    Slot& target = slot(words[1]);
    target.value = {out_.resize(Scalar::integer(target.scalars[0].bits), kWord, result)};
  }

 private:
  Slot& slot(std::string_view word) {
    const Words parts = split_at(word, "${}:");
    const auto index = word.starts_with('$') && !parts.empty() ? number_in(parts[0]) : std::nullopt;
    if (!index || *index >= slots.size()) throw Unread{};
    Slot& found = slots[slots[*index].alias];
    if (found.scalars.size() != 1 || found.scalars[0].bits > 32) throw Unread{};
    return found;
  }

  Operand read(std::string_view word) {
    if (const auto number = number_in(word)) return Operand::immediate(*number);
    const Slot& source = slot(word);
    return out_.resize(kWord, Scalar::integer(source.scalars[0].bits), source.value[0]);
  }

  Bits immediate(std::string_view word) {
    const Operand value = read(word);
    if (value.kind != Operand::Kind::Immediate) throw Unread{};
    return value.value;
  }

  Operand move(Operation operation, std::initializer_list<Operand> sources) {
    return out_.give_result(out_.emit(operation, sources), Type::U32);
  }

  Operand move_across_lanes(std::string_view name, const Value& x, const Words& modifiers) {
    Operand offset = constant(0);
    for (const std::string_view modifier : modifiers) {
      if (!modifier.starts_with("offset:")) throw Unread{};
      offset = Operand::immediate(immediate(modifier.substr(7)));
    }
    if (x.size() == 1) {
      if (name == "ds_swizzle_b32") return move({Opcode::Swizzle}, {x[0], {}, offset});
      if (name == "v_readfirstlane_b32") return move({Opcode::ReadFirstLane}, {x[0]});
    } else if (name == "v_readlane_b32") {
      return move({Opcode::ReadLane}, {x[0], {}, x[1]});
    } else if (name == "ds_bpermute_b32") {
      const Operand address = out_.apply(Opcode::Add, Type::U32, x[0], offset);
      return move({Opcode::BackwardPermute}, {x[1], {}, address});
    }
    throw Unread{};
  }

  // `name` is in parts: v, add, nc, u32, dpp.
  Operand compute(Words name, const Value& x) {
    using enum Opcode;
    static const std::map<std::string_view, Type> kTypes{
        {"b32", Type::U32}, {"u32", Type::U32}, {"i32", Type::I32}, {"u16", Type::U16},
        {"i16", Type::I16}, {"f32", Type::F32}, {"f16", Type::F16}};
    static const std::map<std::string_view, Opcode> kOpcodes{
        {"mov", Move}, {"add", Add},  {"sub", Sub}, {"mul", Mul}, {"min", Min},
        {"max", Max},  {"and", And},  {"or", Or},   {"xor", Xor}, {"add3", Add},
        {"min3", Min}, {"max3", Max}, {"or3", Or},  {"xor3", Xor}};
    for (const std::string_view idle : {"dpp", "e32", "e64", "nc", "num", "lo"}) {
      std::erase(name, idle);
    }
    if (name.size() < 3 || name[0] != "v") throw Unread{};
    const Type type = meaning_of(kTypes, name.back());
    const Scalar bits = Scalar::integer(8 * size_of(type));
    Operand result = out_.resize(bits, kWord, x[0]);
    if (name.size() == 4 && name[1] == "cvt" && is_float(meaning_of(kTypes, name[2]))) {
      const Type to = meaning_of(kTypes, name[2]);
      return out_.resize(kWord, Scalar::integer(8 * size_of(to)), out_.convert(to, type, result));
    }
    const Opcode opcode = meaning_of(kOpcodes, name[1]);
    const std::size_t arity = opcode == Move ? 1 : name[1].ends_with('3') ? 3 : 2;
    if (name.size() != 3 || x.size() != arity) throw Unread{};
    for (std::size_t i = 1; i < arity; ++i) {
      result = out_.apply(opcode, type, result, out_.resize(bits, kWord, x[i]));
    }
    return out_.resize(kWord, bits, result);
  }

  // Unlike with update.dpp, a lane that is not written skips the whole instruction.
  Operand compute_with_dpp(const Words& name, Operand old, Value x, const Words& modifiers) {
    static const std::map<std::string_view, Bits> kWithDistance{
        {"row_shl", 0x100},   {"row_shr", 0x110},      {"row_ror", 0x120},
        {"row_share", 0x150}, {"row_newbcast", 0x150}, {"row_xmask", 0x160}};
    static const std::map<std::string_view, Bits> kFixed{
        {"wave_shl:1", 0x130},   {"wave_rol:1", 0x134},  {"wave_shr:1", 0x138},
        {"wave_ror:1", 0x13C},   {"row_mirror", 0x140},  {"row_half_mirror", 0x141},
        {"row_bcast:15", 0x142}, {"row_bcast:31", 0x143}};
    Operation dpp{Opcode::Dpp};
    Operand control;
    Operand rows = constant(0xF);
    Operand banks = constant(0xF);
    for (std::size_t i = 0; i < modifiers.size(); ++i) {
      const std::string_view key = modifiers[i].substr(0, modifiers[i].find(':'));
      const std::string_view given = modifiers[i].substr(modifiers[i].find(':') + 1);
      if (key == "row_mask" || key == "bank_mask") {
        (key == "row_mask" ? rows : banks) = Operand::immediate(immediate(given));
      } else if (key == "bound_ctrl") {  // both bound_ctrl:0 and bound_ctrl:1 set the bit
        dpp.flags |= BoundControl;
      } else if (key == "fi") {
        dpp.flags |= immediate(given) != 0 ? FetchInactive : 0;
      } else if (key == "quad_perm" && i + 4 < modifiers.size()) {
        control = constant(0);
        for (const int bit : {0, 2, 4, 6}) control.value |= (immediate(modifiers[++i]) & 3) << bit;
      } else if (kWithDistance.contains(key) && immediate(given) < 16) {
        control = Operand::immediate(kWithDistance.at(key) + immediate(given));
      } else {
        control = Operand::immediate(meaning_of(kFixed, modifiers[i]));
      }
    }
    if (!control.present()) throw Unread{};
    x[0] = move(dpp, {x[0], {}, control, rows, banks});
    const Operand skips = move(dpp, {constant(0), constant(1), control, rows, banks});
    const Operand is_written = out_.compare(Relation::Eq, Type::U32, skips, constant(0));
    return out_.select(Type::U32, is_written, compute(name, x), old);
  }

  Writer& out_;
};

bool only_waits(std::string_view mnemonic) {
  constexpr std::array kPrefixes{"s_wait", "s_nop", "s_sleep", "s_setprio", "s_delay_alu", "v_nop"};
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return mnemonic.starts_with(prefix); });
}

}  // namespace
}  // namespace assembly

Value Translator::inline_assembly(LLVMValueRef call) {
  using namespace assembly;
  auto* callee = LLVMGetCalledValue(call);
  std::size_t length = 0;
  const char* start = LLVMGetInlineAsmConstraintString(callee, &length);
  const std::string_view constraints(start, length);
  Machine machine(out_);
  std::vector<Machine::Slot>& slots = machine.slots;
  const Words listed = split_at(constraints, ",");
  const auto result_count = std::ranges::count(listed, '=', [](auto word) { return word[0]; });
  int argument = 0;
  for (const std::string_view constraint : listed) {
    if (constraint[0] == '~') continue;
    if (constraint.find('*') != std::string_view::npos) unsupported("assembly on a memory operand");
    Machine::Slot slot{.alias = std::min<Bits>(number_in(constraint).value_or(-1), slots.size())};
    if (constraint[0] == '=') {
      auto* type = LLVMTypeOf(call);
      slot.scalars =
          shape_of(result_count > 1 ? LLVMStructGetTypeAtIndex(type, slots.size()) : type).scalars;
      for (const Scalar scalar : slot.scalars) slot.value.push_back(out_.undefined(scalar.type));
    } else {
      slot.scalars = scalars_of(LLVMGetOperand(call, argument));
      slot.value = operand(call, argument++);
    }
    slots.push_back(slot);
    slots[slot.alias] = slot;
  }

  std::vector<Words> statements;
  for (const std::string_view line : split_at(assembly_text(callee), "\n")) {
    Words words = split_at(line.substr(0, std::min(line.find(';'), line.find("//"))), " \t\r,[]");
    if (!words.empty()) statements.push_back(std::move(words));
  }
  for (const Words& words : statements) {
    const bool signals = words[0] == "s_barrier_signal" && statements.back()[0] == "s_barrier_wait";
    try {
      if (words[0] == "s_barrier" || words[0] == "s_barrier_wait") {
        out_.emit({Opcode::Barrier}, {constant(0)});
      } else if (!signals && !only_waits(words[0])) {
        machine.run(words);
      }
    } catch (const Unread&) {
      unsupported(fmt::format("inline assembly {}", words[0]));
    }
  }
  if (constraints.find("~{memory}") != std::string_view::npos) out_.emit({Opcode::WarpBarrier});
  Value result;
  for (int i = 0; i < result_count; ++i) {
    result.insert(result.end(), slots[i].value.begin(), slots[i].value.end());
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
