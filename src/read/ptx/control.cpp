// Jumps and calls. A call is inlined, and its arguments pass in registers.
#include <fmt/core.h>

#include <algorithm>

#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

using Items = std::span<const Item>;

std::int32_t label_of(Translator& t, const Item& item) {
  if (item.kind != Item::Kind::Label) t.malformed(item, "expected a label");
  return item.index;
}

void branch(Translator& t) {
  t.take("uni");
  t.expect_operands(1);
  t.jump_to_statement(label_of(t, t.operand(0)));
}

void branch_by_index(Translator& t) {
  t.take("uni");
  t.require(t.take("idx"));
  t.expect_operands(2);
  const Function& function = *t.frame().function;
  const std::int32_t table = label_of(t, t.operand(1));
  if (table == std::ssize(function.statements) ||
      function.statements[table].mnemonic != ".branchtargets") {
    t.malformed(t.operand(1), "expected the label of a .branchtargets list");
  }
  t.unguarded([&] {
    const Operand index = t.source(0, Type::U32);
    const Statement& list = function.statements[table];
    for (std::int32_t at = list.first_item; at < list.end_item; ++at) {
      t.jump_to_statement(label_of(t, function.items[at]),
                          t.compare(Relation::Eq, Type::U32, index, number(at - list.first_item)));
    }
    t.emit({.operation = {Opcode::Trap}});
  });
}

void return_from_function(Translator& t) {
  t.take("uni");
  t.expect_operands(0);
  if (t.is_last_statement()) return;
  if (t.frame().caller == nullptr) return t.emit({.operation = {Opcode::Exit}});
  t.jump_to_statement(static_cast<std::int32_t>(t.frame().function->statements.size()));
}

template <Opcode Code>
void stop(Translator& t) {
  t.expect_operands(0);
  t.emit({.operation = {Code}});
}

// nanosleep, pmevent and setmaxnreg change timing and resources only.
void tuning(Translator& t) {
  t.take_one<int>(name_list("inc", "dec", "mask"));
  for (const char* word : {"sync", "aligned", "u32"}) t.take(word);
  t.expect_operands(1);
}

// Launches never overlap here, so there is nothing to wait for.
void grid_dependency(Translator& t) {
  t.need_one<int>(name_list("launch_dependents", "wait"));
  t.expect_operands(0);
}

bool is_parameter_variable(Translator& t, const Item& item) {
  return item.kind == Item::Kind::Variable &&
         t.module().variables[item.index].variable.space == Space::Param;
}

std::int64_t bytes_in(Translator& t, const Function& owner, const Item& item) {
  if (item.kind == Item::Kind::Variable) return t.module().variables[item.index].variable.size;
  return item.kind == Item::Kind::Register
             ? size_of(owner.registers[item.index].value_or(Type::U64))
             : 0;
}

Operand read_argument(Translator& t, const Item& argument, Type type) {
  if (!is_parameter_variable(t, argument)) return t.value_of(argument, type);
  return load_parameter(t, t.parameter_bytes(argument), 0, size_of(type));
}

void write_result(Translator& t, const Item& result, Type type, Operand value) {
  if (!is_parameter_variable(t, result)) return t.set(result, type, value);
  store_parameter(t, t.parameter_bytes(result), 0, size_of(type), value);
}

// The functions of libdevice that MLIR leaves for a linker, where an instruction does the job.
bool call_libdevice(Translator& t, std::string_view name, Items results, Items arguments) {
  struct Known {
    std::string_view name;
    Opcode opcode;
  };
  constexpr auto kKnown = std::to_array<Known>({{"__nv_fmax", Opcode::Max},
                                                {"__nv_fmin", Opcode::Min},
                                                {"__nv_fabs", Opcode::Abs},
                                                {"__nv_sqrt", Opcode::Sqrt},
                                                {"__nv_fma", Opcode::MulAdd}});
  const Type type = name.ends_with('f') ? Type::F32 : Type::F64;
  const auto* known = std::ranges::find(
      kKnown, name.substr(0, name.size() - (type == Type::F32 ? 1 : 0)), &Known::name);
  if (known == kKnown.end() || results.size() != 1 ||
      std::ssize(arguments) != source_count(known->opcode)) {
    return false;
  }
  std::array<Operand, 3> sources{};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    sources[i] = read_argument(t, arguments[i], type);
  write_result(t, results[0], type,
               t.compute({known->opcode, type}, sources[0], sources[1], sources[2]));
  return true;
}

void call_external(Translator& t, const Item& site, std::string_view name, Items results,
                   Items arguments) {
  if (name == "__assertfail") return t.emit({.operation = {Opcode::Trap}});
  if (name == "vprintf") {
    for (const Item& result : results) write_result(t, result, Type::U32, number(0));
  } else if (!call_libdevice(t, name, results, arguments)) {
    t.module().text.unsupported(
        site.text,
        fmt::format("the call to '{}' is not supported: this file does not define it", name));
  }
}

// A parameter whose address the callee takes needs a copy in local memory.
void copy_to_local(Translator& t, const Item& parameter, const ParameterBytes& bytes) {
  for (const auto& [offset, piece] : bytes.pieces) {
    t.emit(
        {.operation = {Opcode::Store, unsigned_of_size(piece.size)},
         .sources = {Operand::address_of(t.variable_index(parameter)), Operand::of(piece.holder)},
         .space = Space::Local,
         .offset = static_cast<std::int32_t>(offset)});
  }
}

// A formal parameter in .param shares the bytes of the caller's; one in .reg is copied.
void bind(Translator& t, Frame& callee, const Item& formal, const Item& actual) {
  if (formal.kind == Item::Kind::Register) return;
  t.require(is_parameter_variable(t, actual));
  const std::int64_t size = bytes_in(t, *callee.function, formal);
  if (size != 0 && size != bytes_in(t, *t.frame().function, actual)) {
    t.malformed(actual, fmt::format("'{}' takes {} bytes here", callee.function->name, size));
  }
  callee.parameters[formal.index] = &t.parameter_bytes(actual);
}

void inline_call(Translator& t, const Item& site, const Function& named, Items results,
                 Items arguments) {
  const Function& function = named.alias_of < 0 ? named : t.module().functions[named.alias_of];
  if (!function.defined) return call_external(t, site, function.name, results, arguments);
  if (function.is_kernel) t.malformed(site, "a kernel cannot be called");
  if (arguments.size() != function.parameters.size() || results.size() != function.returns.size()) {
    t.malformed(site, fmt::format("'{}' takes {} arguments and gives {} results", function.name,
                                  function.parameters.size(), function.returns.size()));
  }
  for (const Frame* active = &t.frame(); active != nullptr; active = active->caller) {
    if (active->function == &function)
      t.module().text.unsupported(site.text, "a recursive call is not supported");
  }
  Frame callee{.function = &function,
               .caller = &t.frame(),
               .depth = t.frame().depth + 1,
               .latest_user_place = t.frame().latest_user_place};
  if (callee.depth > kMostNesting)
    t.malformed(site, fmt::format("calls nest past the limit of {}", kMostNesting));

  const auto in_register = [&](const Item& formal) {
    const Register holder = t.register_in(callee, formal);
    return std::pair{holder, t.program().registers[holder]};
  };
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Item& formal = function.returns[i];
    bind(t, callee, formal, results[i]);
    t.require(formal.kind == Item::Kind::Register ||
              !t.module().variables[formal.index].address_taken);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Item& formal = function.parameters[i];
    if (formal.kind == Item::Kind::Register) {
      const auto [holder, type] = in_register(formal);
      t.assign(holder, {Opcode::Move, type}, read_argument(t, arguments[i], type));
    } else if (!is_parameter_variable(t, arguments[i])) {
      const std::int64_t size = bytes_in(t, function, formal);
      t.require(size <= 8 && std::has_single_bit(static_cast<Bits>(size)));
      ParameterBytes& bytes = *(callee.parameters[formal.index] = &t.new_parameter_bytes());
      store_parameter(t, bytes, 0, static_cast<int>(size),
                      t.value_of(arguments[i], unsigned_of_size(static_cast<int>(size))));
    } else {
      bind(t, callee, formal, arguments[i]);
    }
    if (formal.kind == Item::Kind::Variable && t.module().variables[formal.index].address_taken) {
      copy_to_local(t, formal, *callee.parameters[formal.index]);
    }
  }
  t.inline_body(callee);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (function.returns[i].kind != Item::Kind::Register) continue;
    const auto [holder, type] = in_register(function.returns[i]);
    write_result(t, results[i], type, Operand::of(holder));
  }
}

// Tries each function whose address is taken and whose parameters fit.
void call_through_pointer(Translator& t, const Item& pointer, Items results, Items arguments) {
  const Operand address = t.value_of(pointer, Type::U64);
  std::vector<std::size_t> returns;
  t.spend(t.module().functions.size());
  for (std::size_t index = 0; index < t.module().functions.size(); ++index) {
    const Function& function = t.module().functions[index];
    const auto fits = [&](const Item& formal, const Item& actual) {
      t.spend(1);
      return actual.is_constant() ||
             bytes_in(t, function, formal) == bytes_in(t, *t.frame().function, actual);
    };
    if (!function.address_taken || function.is_kernel ||
        !std::ranges::equal(function.parameters, arguments, fits) ||
        !std::ranges::equal(function.returns, results, fits)) {
      continue;
    }
    const std::size_t other = t.jump(
        t.compare(Relation::Ne, Type::U64, address, Operand::immediate(function_address(index))));
    inline_call(t, pointer, function, results, arguments);
    returns.push_back(t.jump());
    t.land(other);
  }
  t.require(!returns.empty());
  t.emit({.operation = {Opcode::Trap}});
  for (const std::size_t jump : returns) t.land(jump);
}

// call (results), target, (arguments), prototype
void call(Translator& t) {
  t.take("uni");
  const int count = t.expect_operands(1, 4);
  const auto list_at = [&](int index) {
    return index < count && t.operand(index).kind == Item::Kind::List;
  };
  const int at = list_at(0) && count > 1 ? 1 : 0;
  const Item& target = t.operand(at);
  const Items results = at == 1 ? t.operand(0).members() : Items{};
  const Items arguments = list_at(at + 1) ? t.operand(at + 1).members() : Items{};
  t.unguarded([&] {
    if (target.kind != Item::Kind::Function)
      return call_through_pointer(t, target, results, arguments);
    inline_call(t, target, t.module().functions[target.index], results, arguments);
  });
}

// The piece that holds all of [offset, offset + size), if there is one.
auto piece_around(const ParameterBytes& bytes, std::int64_t offset, int size) {
  auto piece = bytes.pieces.upper_bound(offset);
  if (piece == bytes.pieces.begin()) return bytes.pieces.end();
  --piece;
  return offset + size <= piece->first + piece->second.size ? piece : bytes.pieces.end();
}

bool touches_a_piece(const ParameterBytes& bytes, std::int64_t offset, int size) {
  const auto after = bytes.pieces.lower_bound(offset + size);
  return after != bytes.pieces.begin() &&
         std::prev(after)->first + std::prev(after)->second.size > offset;
}

}  // namespace

Operand load_parameter(Translator& t, const ParameterBytes& bytes, std::int64_t offset, int size) {
  const Type type = unsigned_of_size(size);
  if (!touches_a_piece(bytes, offset, size)) return t.compute({Opcode::Undefined, type}, {});
  const auto piece = piece_around(bytes, offset, size);
  if (piece == bytes.pieces.end()) {
    const Operand low = load_parameter(t, bytes, offset, size / 2);
    return t.compute({Opcode::Pack, type}, low,
                     load_parameter(t, bytes, offset + size / 2, size / 2));
  }
  const Operand whole = Operand::of(piece->second.holder);
  if (size == piece->second.size) return whole;
  if (offset == piece->first) return t.compute({Opcode::Move, type}, whole);
  return t.compute({Opcode::BitExtract, Type::U64}, whole, number(8 * (offset - piece->first)),
                   number(std::int64_t{8} * size));
}

void store_parameter(Translator& t, ParameterBytes& bytes, std::int64_t offset, int size,
                     Operand value) {
  const Type type = unsigned_of_size(size);
  if (!touches_a_piece(bytes, offset, size)) bytes.pieces[offset] = {size, t.fresh(type)};
  const auto piece = piece_around(bytes, offset, size);
  if (piece == bytes.pieces.end()) {
    for (int half = 0; half < 2; ++half) {
      store_parameter(t, bytes, offset + half * size / 2, size / 2,
                      t.compute({Opcode::Unpack, unsigned_of_size(size / 2)}, value, number(half)));
    }
  } else if (const Register holder = piece->second.holder; piece->second.size == size) {
    t.assign(holder, {Opcode::Move, type}, value);
  } else {
    t.assign(holder, {Opcode::BitInsert, piece->second.size == 8 ? Type::U64 : Type::U32}, value,
             Operand::of(holder), number(8 * (offset - piece->first)),
             number(std::int64_t{8} * size));
  }
}

std::span<const Rule> control_rules() {
  static constexpr auto kRules = std::to_array<Rule>({
      {"bra", branch},
      {"brx", branch_by_index},
      {"call", call},
      {"ret", return_from_function},
      {"exit", stop<Opcode::Exit>},
      {"trap", stop<Opcode::Trap>},
      {"brkpt", stop<Opcode::Trap>},
      {"nanosleep", tuning},
      {"pmevent", tuning},
      {"setmaxnreg", tuning},
      {"griddepcontrol", grid_dependency},
  });
  return kRules;
}

}  // namespace redfuzz::ptx
