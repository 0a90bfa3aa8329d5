// Turns a kernel's statements into the flat program. Each instruction has a rule, which takes the
// modifiers that it understands and then asks for its operands. A modifier that is left over makes
// the instruction unsupported, so none is ignored by accident.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "read/ptx/syntax.hpp"

namespace redfuzz::ptx {

constexpr Operand number(std::int64_t value) {
  return Operand::immediate(static_cast<Bits>(value));
}

constexpr std::array<Register, 4> only(Register result) {
  return {result, kNoRegister, kNoRegister, kNoRegister};
}
// The register of a value that was computed.
constexpr Register holder_of(Operand value) { return static_cast<Register>(value.value); }

// The bytes of a call's argument or result. They live in registers, one for each stretch that was
// stored, since local memory is slow to simulate.
struct ParameterBytes {
  struct Piece {
    int size;
    Register holder;
  };
  std::map<std::int64_t, Piece> pieces;  // by offset
};

// One inlined copy of a function.
struct Frame {
  const Function* function = nullptr;
  const Frame* caller = nullptr;
  int depth = 0;
  Location latest_user_place;  // at first, the call's
  std::vector<Register> registers;
  std::unordered_map<std::int32_t, ParameterBytes*> parameters;  // by Module::variables index
  std::vector<std::pair<std::size_t, std::int32_t>> jumps;       // instruction, statement
};

// Registers and variables that model state which PTX keeps out of sight.
enum class Hidden : std::uint8_t {
  Carry,
  Clock,
  CopiesIssued,
  CopiesDone,
  CopyGroups,
  CopyQueue,
  GridBarrier,
  ReservedShared,
};

class Translator {
 public:
  explicit Translator(const Module& module);
  Program translate(const Function& kernel) &&;
  // Appends the frame's function. The rules for the present statement may go on afterwards.
  void inline_body(Frame& frame);

  const Module& module() const { return module_; }
  Program& program() { return program_; }
  Frame& frame() const { return *now_.frame; }

  std::string_view mnemonic() const { return now_.statement->mnemonic; }
  std::string_view name() const { return now_.name; }  // the mnemonic's first word
  bool is_last_statement() const { return now_.statement == &frame().function->statements.back(); }

  [[noreturn]] void unsupported() const;
  [[noreturn]] void malformed(const Item& item, std::string_view message) const;
  void require(bool supported) const {
    if (!supported) unsupported();
  }

  // Counts toward the limit on the kernel's size.
  void spend(std::size_t work);

  // Modifiers.
  bool take(std::string_view modifier);
  bool take_starting(std::string_view prefix);
  template <class Enum, class Names>
  std::optional<Enum> take_one(const Names& names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (take(names[i])) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
  template <class Enum, class Names>
  Enum need_one(const Names& names) {
    const std::optional<Enum> found = take_one<Enum>(names);
    if (!found) unsupported();
    return *found;
  }
  std::uint8_t take_flag(std::string_view modifier, Flag flag) { return take(modifier) ? flag : 0; }
  Format take_format();
  Type take_type();  // not a packed one
  Space take_space();
  int take_vector();

  // Operands. The first call says that no modifier may be left. Returns how many there are.
  int expect_operands(int least, int most);
  void expect_operands(int count) { expect_operands(count, count); }
  const Item& operand(int index) const { return *now_.operands[index]; }
  // The members of a vector of `count`; for 1, the braces are optional.
  std::span<const Item> elements(int index, int count) const;
  std::optional<Type> held_type(const Item& item) const;  // if it is a register
  Operand value_of(const Item& item, Type type);
  Operand source(int index, Type type) { return value_of(elements(index, 1)[0], type); }
  Register register_of(const Item& item, Type type);  // none for _
  // a, or a|p.
  std::array<Register, 4> results_with_flag(Type type);
  // Sets the address, offset and perhaps space of an access.
  void address(int index, Instruction& access);
  Operand address_value(int index, Space& space);

  Register fresh(Type type);
  Register register_in(Frame& frame, const Item& item);
  int variable_index(const Item& item);
  bool is_kernel_parameter(const Item& item) const;
  ParameterBytes& parameter_bytes(const Item& item);
  ParameterBytes& new_parameter_bytes() { return parameter_bytes_.emplace_back(); }
  Register hidden_register(Hidden which, Type type);  // starts as zero
  Operand hidden_variable(Hidden which, const Variable& variable);

  // Appends an instruction that runs under the statement's guard.
  void emit(Instruction instruction);
  void assign(Register result, Operation operation, Operand a, Operand b = {}, Operand c = {},
              Operand d = {});
  // An intermediate value, for which the guard does not matter.
  Operand compute(Operation operation, Operand a, Operand b = {}, Operand c = {}, Operand d = {});
  Operand compare(Relation relation, Type type, Operand a, Operand b);
  Operand convert(Type type, Type from, Operand value);  // between integer types
  Operand special(Special which);
  // Writes a result, which must be the last use of `value`. Signed ones fill a wider register.
  void set(const Item& result, Type type, Operand value);
  void set(Type type, Operand value) { set(elements(0, 1)[0], type, value); }

  // Control flow within one statement. A jump forward is finished by land().
  std::size_t here() const { return program_.code.size(); }
  std::size_t jump(Operand condition = {}, std::size_t target = 0);
  void land(std::size_t jump);
  void jump_to_statement(std::int32_t statement, Operand condition = {});
  // Runs `expand` with the guard turned into a jump around what it emits.
  template <class Expand>
  void unguarded(Expand expand) {
    if (now_.guard == kNoRegister) return expand();
    const std::size_t around = jump_unless_guard();
    expand();
    land(around);
  }

 private:
  static constexpr std::size_t kMostModifiers = 12;
  static constexpr std::size_t kMostOperands = 6;

  struct Reading {
    Frame* frame = nullptr;
    const Statement* statement = nullptr;
    Location location;
    std::string_view name;
    std::array<std::string_view, kMostModifiers> modifiers;  // emptied as they are taken
    std::size_t modifier_count = 0;
    std::array<const Item*, kMostOperands> operands{};
    int operand_count = 0;
    Register guard = kNoRegister;
    bool guard_negated = false;
  };
  struct SourcePlace {
    std::int32_t file = -1;  // into Program::files
    bool in_library = false;
  };

  void translate_statement(const Statement& statement);
  void split_mnemonic();
  void gather_operands();
  Location locate(const Statement& statement);
  void append(Instruction instruction);
  std::size_t jump_unless_guard();
  void start_hidden_registers();

  const Module& module_;
  Program program_;
  Reading now_;
  std::vector<int> variable_indices_;
  std::unordered_map<std::int32_t, SourcePlace> files_;
  std::deque<ParameterBytes> parameter_bytes_;
  std::map<Hidden, Register> hidden_registers_;
  std::map<Hidden, int> hidden_variables_;
  Register last_computed_ = kNoRegister;  // by the last instruction
  std::size_t work_ = 0;
};

struct Rule {
  std::string_view name;
  void (*translate)(Translator&);
};

std::span<const Rule> arithmetic_rules();
std::span<const Rule> bit_rules();
std::span<const Rule> conversion_rules();
std::span<const Rule> memory_rules();
std::span<const Rule> asynchronous_rules();
std::span<const Rule> collective_rules();
std::span<const Rule> control_rules();

// Takes what only steers caches. Returns whether a policy operand follows the others.
bool take_cache_hints(Translator& t);
std::optional<Scope> take_scope(Translator& t);

// The value of %tid.x and its like.
Operand special_register(Translator& t, const Item& item, Type type);

Operand load_parameter(Translator& t, const ParameterBytes& bytes, std::int64_t offset, int size);
void store_parameter(Translator& t, ParameterBytes& bytes, std::int64_t offset, int size,
                     Operand value);

// A scalar as it is, or one half of a packed value.
Operand lane_of(Translator& t, Format format, Operand whole, int lane);
// Applies `lane_value(lane)` to each lane of the format and packs the results.
template <class LaneValue>
Operand over_lanes(Translator& t, Format format, LaneValue lane_value) {
  const Operand low = lane_value(0);
  return format.lanes == 1 ? low : t.compute({Opcode::Pack, format.whole()}, low, lane_value(1));
}
// max(value, 0), which keeps a NaN.
Operand rectified(Translator& t, Type type, Operand value);

}  // namespace redfuzz::ptx
