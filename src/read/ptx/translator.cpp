#include "read/ptx/translator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emit/ptx_names.hpp"
#include "read/entry.hpp"

namespace redfuzz::ptx {
namespace {

// Headers of the CUDA toolkit, and Triton's library. A user wants the line that called into them.
bool is_library_file(std::string_view path) {
  constexpr auto kMarks =
      name_list("/include/cccl/", "/include/cub/", "/include/thrust/", "/include/cuda/",
                "/include/cuda_", "/include/cooperative_groups", "/include/crt/", "/include/sm_",
                "/include/device_", "/include/vector_", "__nv_nvrtc_builtin", "/__clang_cuda_",
                "standard.py", "/triton/language/");
  return std::ranges::any_of(kMarks,
                             [&](auto mark) { return path.find(mark) != std::string_view::npos; });
}

const Rule* rule_named(std::string_view name) {
  static const auto kRules = [] {
    std::unordered_map<std::string_view, const Rule*> rules;
    for (const auto family : {arithmetic_rules(), bit_rules(), conversion_rules(), memory_rules(),
                              asynchronous_rules(), collective_rules(), control_rules()}) {
      for (const Rule& rule : family) rules.emplace(rule.name, &rule);
    }
    return rules;
  }();
  const auto found = kRules.find(name);
  return found == kRules.end() ? nullptr : found->second;
}

}  // namespace

Translator::Translator(const Module& module)
    : module_(module), variable_indices_(module.variables.size(), -1) {
  for (const SourceFile& file : module.files) {
    files_[file.number] = {static_cast<std::int32_t>(program_.files.size()),
                           is_library_file(file.path)};
    program_.files.push_back(file.path);
  }
}

Program Translator::translate(const Function& kernel) && {
  if (!kernel.unsupported_directive.empty()) {
    module_.text.unsupported(kernel.unsupported_directive,
                             "only clusters along x, in a grid counted in blocks, are supported");
  }
  program_.name = kernel.name;
  program_.file_name = module_.text.name;
  program_.required_block = kernel.required_block;
  program_.most_threads = kernel.most_threads;
  program_.required_cluster = kernel.required_cluster;
  program_.code.reserve(std::min(kernel.statements.size() * 5 / 4, kMostInstructions));
  for (const Item& parameter : kernel.parameters) variable_index(parameter);
  Frame frame{.function = &kernel};
  inline_body(frame);
  start_hidden_registers();
  return std::move(program_);
}

void Translator::start_hidden_registers() {
  if (hidden_registers_.empty()) return;
  std::vector<Instruction> start;
  for (const auto& [which, holder] : hidden_registers_) {
    start.push_back(
        {.operation = {Opcode::Move, program_.registers[holder]}, .sources = {number(0)}});
    start.back().results[0] = holder;
  }
  for (Instruction& instruction : program_.code) {
    if (instruction.operation.opcode == Opcode::Branch)
      instruction.target += static_cast<std::int32_t>(start.size());
  }
  program_.code.insert(program_.code.begin(), start.begin(), start.end());
}

void Translator::inline_body(Frame& frame) {
  const Function& function = *frame.function;
  const Reading outer = now_;
  std::vector<std::int32_t> starts;
  starts.reserve(function.statements.size() + 1);
  for (const Statement& statement : function.statements) {
    starts.push_back(static_cast<std::int32_t>(here()));
    now_ = {.frame = &frame, .statement = &statement};
    translate_statement(statement);
  }
  starts.push_back(static_cast<std::int32_t>(here()));
  for (const auto& [at, statement] : frame.jumps) program_.code[at].target = starts[statement];
  now_ = outer;
  last_computed_ = kNoRegister;
}

void Translator::spend(std::size_t work) {
  work_ += work;
  if (work_ > kMostSyntaxParts * 2 || here() >= kMostInstructions) {
    module_.text.malformed(
        mnemonic(),
        fmt::format("with its calls inlined, the kernel is past the limit of {} instructions",
                    kMostInstructions));
  }
}

void Translator::translate_statement(const Statement& statement) {
  spend(1 + statement.end_item - statement.first_item);
  if (statement.mnemonic == ".branchtargets") return;
  now_.location = locate(statement);
  last_computed_ = kNoRegister;
  split_mnemonic();
  const Rule* rule = rule_named(now_.name);
  if (rule == nullptr) unsupported();
  gather_operands();
  rule->translate(*this);
}

// The innermost place that is not in a library. Code built with -G does not say where it was
// inlined, but the caller's line comes just before.
Location Translator::locate(const Statement& statement) {
  Location location{.code_line = statement.line};
  const std::vector<Origin>& origins = frame().function->origins;
  std::int32_t at = statement.origin;
  for (int depth = 0; at >= 0 && depth < kMostNesting; at = origins[at].inlined_at, ++depth) {
    const auto file = files_.find(origins[at].file);
    if (file == files_.end() || origins[at].line == 0) continue;
    if (location.file < 0 || !file->second.in_library) {
      location = {statement.line, file->second.file, origins[at].line};
    }
    if (!file->second.in_library) return frame().latest_user_place = location;
  }
  const Location& user = frame().latest_user_place;
  return user.file >= 0 ? Location{statement.line, user.file, user.line} : location;
}

void Translator::split_mnemonic() {
  std::string_view rest = mnemonic();
  now_.name = rest.substr(0, rest.find('.'));
  for (rest.remove_prefix(now_.name.size()); !rest.empty();) {
    require(now_.modifier_count < kMostModifiers);
    const std::string_view word = rest.substr(1, rest.find('.', 1) - 1);
    now_.modifiers[now_.modifier_count++] = word;
    rest.remove_prefix(1 + word.size());
  }
}

void Translator::gather_operands() {
  const Statement& statement = *now_.statement;
  const std::vector<Item>& items = frame().function->items;
  std::int32_t at = statement.first_item;
  if (statement.guarded) {
    Item guard = items[at++];
    now_.guard_negated = std::exchange(guard.negated, false);
    if (guard.kind == Item::Kind::Sink) malformed(guard, "expected a predicate");
    now_.guard = register_of(guard, Type::Pred);
  }
  for (; at < statement.end_item; at += 1 + items[at].count, ++now_.operand_count) {
    require(items[at].kind != Item::Kind::Exotic);
    if (now_.operand_count < std::ssize(now_.operands))
      now_.operands[now_.operand_count] = &items[at];
  }
}

void Translator::unsupported() const {
  module_.text.unsupported(mnemonic(),
                           fmt::format("the instruction '{}' is not supported", mnemonic()));
}

void Translator::malformed(const Item& item, std::string_view message) const {
  module_.text.malformed(item.text, message);
}

bool Translator::take(std::string_view modifier) {
  for (std::size_t i = 0; i < now_.modifier_count && !modifier.empty(); ++i) {
    if (now_.modifiers[i] != modifier) continue;
    now_.modifiers[i] = {};
    return true;
  }
  return false;
}

bool Translator::take_starting(std::string_view prefix) {
  for (std::size_t i = 0; i < now_.modifier_count; ++i) {
    if (now_.modifiers[i].starts_with(prefix)) return take(now_.modifiers[i]);
  }
  return false;
}

Format Translator::take_format() {
  for (std::size_t i = 0; i < now_.modifier_count; ++i) {
    if (now_.modifiers[i].empty()) continue;
    if (const auto format = format_named(now_.modifiers[i])) {
      now_.modifiers[i] = {};
      return *format;
    }
  }
  unsupported();
}

Type Translator::take_type() {
  const Format format = take_format();
  require(format.lanes == 1);
  return format.type;
}

Space Translator::take_space() {
  if (const auto space = take_one<Space>(kSpaceNames)) return *space;
  if (take("shared::cta") || take("shared::cluster")) return Space::Shared;
  return take("param::entry") || take("param::func") ? Space::Param : Space::Generic;
}

int Translator::take_vector() { return take("v2") ? 2 : take("v4") ? 4 : take("v8") ? 8 : 1; }

int Translator::expect_operands(int least, int most) {
  for (std::size_t i = 0; i < now_.modifier_count; ++i) require(now_.modifiers[i].empty());
  if (now_.operand_count < least || now_.operand_count > most) {
    module_.text.malformed(
        mnemonic(),
        fmt::format("'{}' takes {}{} operands, not {}", mnemonic(), least,
                    least == most ? "" : fmt::format(" to {}", most), now_.operand_count));
  }
  return now_.operand_count;
}

std::span<const Item> Translator::elements(int index, int count) const {
  const Item& item = operand(index);
  if (item.kind == Item::Kind::Vector ? item.count != count : count != 1) {
    malformed(item, count == 1 ? "expected a single value"
                               : fmt::format("expected a vector of {}", count));
  }
  return item.kind == Item::Kind::Vector ? item.members() : std::span(&item, 1);
}

std::optional<Type> Translator::held_type(const Item& item) const {
  if (item.kind != Item::Kind::Register) return std::nullopt;
  return frame().function->registers[item.index];
}

Register Translator::fresh(Type type) {
  program_.registers.push_back(register_type(type));
  return static_cast<Register>(program_.registers.size()) - 1;
}

Register Translator::register_in(Frame& frame, const Item& item) {
  const std::optional<Type> type = frame.function->registers[item.index];
  if (!type) unsupported();
  if (frame.registers.empty()) {
    spend(frame.function->registers.size() / 8);
    frame.registers.assign(frame.function->registers.size(), kNoRegister);
  }
  Register& number = frame.registers[item.index];
  if (number == kNoRegister) number = fresh(*type);
  return number;
}

Register Translator::register_of(const Item& item, Type type) {
  if (item.kind == Item::Kind::Sink) return kNoRegister;
  if (item.kind == Item::Kind::Special)
    malformed(item, fmt::format("'{}' is not declared", item.text));
  require(item.kind != Item::Kind::Exotic);
  if (item.kind != Item::Kind::Register || item.bracketed || item.negated || item.value != 0) {
    malformed(item, "expected a register");
  }
  const Register number = register_in(frame(), item);
  const Type held = program_.registers[number];
  if ((held == Type::Pred) != (type == Type::Pred) || size_of(held) < size_of(type)) {
    malformed(item, fmt::format("'{}' is a .{} register, which cannot hold a .{}", item.text,
                                spelling(kBitTypeNames, held), spelling(kTypeNames, type)));
  }
  return number;
}

int Translator::variable_index(const Item& item) {
  int& index = variable_indices_[item.index];
  if (index >= 0) return index;
  const DeclaredVariable& declared = module_.variables[item.index];
  if (declared.refusal != nullptr) {
    module_.text.unsupported(
        item.text, fmt::format("'{}' {}, which is not supported", item.text, declared.refusal));
  }
  Variable& variable = program_.variables.emplace_back(declared.variable);
  // Taking the address of a function's parameter puts it in local memory.
  if (variable.space == Space::Param && now_.frame != nullptr) variable.space = Space::Local;
  if (variable.space == Space::Shared) variable.name = unqualified_name_of(variable.name);
  return index = static_cast<int>(program_.variables.size()) - 1;
}

bool Translator::is_kernel_parameter(const Item& item) const {
  const int index = variable_indices_[item.index];
  return index >= 0 && program_.variables[index].space == Space::Param;
}

ParameterBytes& Translator::parameter_bytes(const Item& item) {
  ParameterBytes*& bytes = frame().parameters[item.index];
  if (bytes == nullptr) bytes = &new_parameter_bytes();
  return *bytes;
}

Register Translator::hidden_register(Hidden which, Type type) {
  if (!hidden_registers_.contains(which)) hidden_registers_[which] = fresh(type);
  return hidden_registers_[which];
}

Operand Translator::hidden_variable(Hidden which, const Variable& variable) {
  const auto [entry, is_new] = hidden_variables_.try_emplace(which, program_.variables.size());
  if (is_new) program_.variables.push_back(variable);
  return Operand::address_of(entry->second);
}

Operand Translator::value_of(const Item& item, Type type) {
  if (item.bracketed) malformed(item, "expected a value, not an address in brackets");
  if (item.is_constant()) {
    const bool fits = item.kind == Item::Kind::Integer  ? !is_float(type)
                      : item.kind == Item::Kind::Single ? size_of(type) == 4
                                                        : size_of(type) == 8 || type == Type::F32;
    if (!fits)
      malformed(item, fmt::format("this constant cannot be a .{}", spelling(kTypeNames, type)));
    return Operand::immediate(constant_bits(item, type));
  }
  if (item.negated && type != Type::Pred) malformed(item, "only a predicate can be negated");
  if (item.value != 0 && !is_integer(type)) malformed(item, "only an integer can have an offset");
  Operand value;
  switch (item.kind) {
    case Item::Kind::Register:
      value = Operand::of(
          register_of({.kind = item.kind, .index = item.index, .text = item.text}, type));
      break;
    case Item::Kind::Variable:
    case Item::Kind::Function:
      if (!is_integer(type) || size_of(type) < 4) malformed(item, "an address needs 32 or 64 bits");
      value = item.kind == Item::Kind::Variable ? Operand::address_of(variable_index(item))
                                                : Operand::immediate(function_address(item.index));
      break;
    case Item::Kind::Special: value = special_register(*this, item, type); break;
    case Item::Kind::Exotic: unsupported();
    default: malformed(item, "expected a register or a constant");
  }
  if (item.negated) return compute({Opcode::Not, type}, value);
  if (item.value == 0) return value;
  return compute({Opcode::Add, type}, value, Operand::immediate(item.value & mask_of(type)));
}

std::array<Register, 4> Translator::results_with_flag(Type type) {
  const Item& item = operand(0);
  const bool paired = item.kind == Item::Kind::Pair;
  return {register_of(paired ? item.members()[0] : item, type),
          paired ? register_of(item.members()[1], Type::Pred) : kNoRegister, kNoRegister,
          kNoRegister};
}

void Translator::address(int index, Instruction& access) {
  Item item = operand(index);
  if (!std::exchange(item.bracketed, false)) malformed(item, "expected an address in brackets");
  if (const auto offset = static_cast<std::int64_t>(item.value);
      !item.is_constant() && std::in_range<std::int32_t>(offset)) {
    access.offset = static_cast<std::int32_t>(offset);
    item.value = 0;
  }
  access.sources[0] = value_of(item, held_type(item) == Type::U32 ? Type::U32 : Type::U64);
  if (item.kind == Item::Kind::Variable) {
    const Space declared = module_.variables[item.index].variable.space;
    if (access.space != Space::Generic && access.space != declared) {
      malformed(item, fmt::format("'{}' is in .{}", item.text, spelling(kSpaceNames, declared)));
    }
    access.space = program_.variables[variable_index(item)].space;
  } else if (access.space == Space::Param && frame().caller != nullptr) {
    access.space = Space::Local;
  }
}

Operand Translator::address_value(int index, Space& space) {
  Instruction access{.space = space};
  address(index, access);
  space = access.space;
  if (access.offset == 0) return access.sources[0];
  const Type type = space == Space::Shared ? Type::U32 : Type::U64;
  return compute({Opcode::Add, type}, access.sources[0],
                 Operand::immediate(access.offset & mask_of(type)));
}

void Translator::append(Instruction instruction) {
  spend(0);
  instruction.location = now_.location;
  program_.code.push_back(instruction);
  last_computed_ = kNoRegister;
}

void Translator::emit(Instruction instruction) {
  if (instruction.guard == kNoRegister) {
    instruction.guard = now_.guard;
    instruction.guard_negated = now_.guard_negated;
  } else if (now_.guard != kNoRegister) {
    throw std::logic_error("an instruction with two guards");
  }
  append(instruction);
}

void Translator::assign(Register result, Operation operation, Operand a, Operand b, Operand c,
                        Operand d) {
  if (result == kNoRegister) return;
  emit({.operation = operation, .results = only(result), .sources = {a, b, c, d}});
}

Operand Translator::compute(Operation operation, Operand a, Operand b, Operand c, Operand d) {
  if (works_on_bits(operation.opcode)) operation.type = register_type(operation.type);
  const Register result = fresh(operation.result_type());
  append({.operation = operation, .results = only(result), .sources = {a, b, c, d}});
  last_computed_ = result;
  return Operand::of(result);
}

Operand Translator::compare(Relation relation, Type type, Operand a, Operand b) {
  return compute({.opcode = Opcode::Compare, .type = type, .relation = relation}, a, b);
}

Operand Translator::convert(Type type, Type from, Operand value) {
  if (value.kind != Operand::Kind::Immediate) return compute({Opcode::Convert, type, from}, value);
  const Bits extended =
      is_signed(from) ? sign_extend(from, value.value) : value.value & mask_of(from);
  return Operand::immediate(extended & mask_of(type));
}

Operand Translator::special(Special which) {
  const Operand value = compute({Opcode::Special}, {});
  program_.code.back().special = which;
  return value;
}

void Translator::set(const Item& result, Type type, Operand value) {
  const Register number = register_of(result, type);
  if (number == kNoRegister) return;
  const int held = size_of(program_.registers[number]);
  if (is_signed(type) && held > size_of(type)) {
    value = convert(signed_of_size(held), type, value);
    type = signed_of_size(held);
  }
  if (last_computed_ == kNoRegister || value != Operand::of(last_computed_)) {
    return assign(number, {Opcode::Move, register_type(type)}, value);
  }
  Instruction& last = program_.code.back();
  last.results[0] = number;
  last.guard = now_.guard;
  last.guard_negated = now_.guard_negated;
  last_computed_ = kNoRegister;
}

std::size_t Translator::jump(Operand condition, std::size_t target) {
  emit({.operation = {Opcode::Branch},
        .guard = condition.present() ? static_cast<Register>(condition.value) : kNoRegister,
        .target = static_cast<std::int32_t>(target)});
  return here() - 1;
}

void Translator::land(std::size_t jump) {
  program_.code[jump].target = static_cast<std::int32_t>(here());
  last_computed_ = kNoRegister;
}

void Translator::jump_to_statement(std::int32_t statement, Operand condition) {
  frame().jumps.emplace_back(jump(condition), statement);
}

std::size_t Translator::jump_unless_guard() {
  now_.guard_negated = !now_.guard_negated;
  const std::size_t around = jump();
  now_.guard = kNoRegister;
  now_.guard_negated = false;
  return around;
}

}  // namespace redfuzz::ptx
