// A PTX module as written, with its names resolved. Instructions are not interpreted yet, so one
// that is unsupported matters only if the chosen kernel contains or calls it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/program.hpp"
#include "read/ptx/lexer.hpp"

namespace redfuzz::ptx {

constexpr std::size_t kMostTextBytes = std::size_t{64} << 20;
constexpr std::size_t kMostSyntaxParts = 4'000'000;  // statements and operands
constexpr std::size_t kMostDeclarations = 500'000;
constexpr std::size_t kMostFunctions = 100'000;
constexpr std::int64_t kMostInitialBytes = std::int64_t{64} << 20;
constexpr std::int64_t kMostParameterBytes = 32764;
constexpr int kMostNesting = 100;                     // of braces, parentheses or calls
constexpr std::size_t kMostInstructions = 1'000'000;  // once calls are inlined

// An operand. The members of a Vector, Pair or List follow it in Function::items.
struct Item {
  enum class Kind : std::uint8_t {
    Integer,
    Single,
    Double,
    Register,  // `index` into Function::registers
    Variable,  // into Module::variables
    Function,  // into Module::functions
    Label,     // into Function::statements
    Special,   // a name with % that the module does not declare
    Sink,      // _
    Vector,    // {a, b}
    Pair,      // a|b
    List,      // (a, b)
    Unresolved,
    Exotic,  // a form that no supported instruction has
  };

  Kind kind = Kind::Integer;
  bool negated = false;    // !p
  bool bracketed = false;  // [a + 4]
  std::int32_t index = 0;
  std::int32_t count = 0;  // of members
  Bits value = 0;          // a constant, or what is added to a name
  std::string_view text;

  bool is_constant() const { return kind <= Kind::Double; }
  std::span<const Item> members() const { return {this + 1, static_cast<std::size_t>(count)}; }
};

// What a word such as f32, b16 or bf16x2 means.
struct Format {
  Type type = Type::U32;
  int lanes = 1;
  bool untyped = false;

  Type whole() const { return lanes == 1 ? type : unsigned_of_size(lanes * size_of(type)); }
};
std::optional<Format> format_named(std::string_view word);

struct Statement {
  std::string_view mnemonic;  // or ".branchtargets"
  std::int32_t line = 0;
  std::int32_t origin = -1;  // into Function::origins
  std::int32_t first_item = 0;
  std::int32_t end_item = 0;
  bool guarded = false;  // the first item is the guard
};

// A .loc directive.
struct Origin {
  std::int32_t file = 0;
  std::int32_t line = 0;
  std::int32_t inlined_at = -1;  // an earlier origin
};

struct DeclaredVariable {
  Variable variable;
  const char* refusal = nullptr;  // why a kernel that uses it cannot be checked
  bool external = false;
  bool address_taken = false;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool defined = false;
  bool address_taken = false;
  std::int32_t alias_of = -1;
  std::vector<Item> parameters;  // registers or variables
  std::vector<Item> returns;

  std::vector<std::optional<Type>> registers;  // none for a .b128
  std::vector<Statement> statements;
  std::vector<Item> items;
  std::vector<Origin> origins;

  std::optional<Dim3> required_block;
  int required_cluster = 0;
  int most_threads = kMaxBlockThreads;
  std::string_view unsupported_directive;
};

struct SourceFile {
  std::int32_t number = 0;
  std::string path;
};

struct Module {
  Text text;
  std::vector<DeclaredVariable> variables;
  std::vector<Function> functions;
  std::vector<SourceFile> files;
};

// Stands for a function's address. It is in no buffer or variable.
constexpr Bits function_address(std::size_t index) { return 16 * (index + 1); }

// The bits of a constant as a `type` value.
Bits constant_bits(const Item& constant, Type type);
// An integer expression or a float. Throws UserError.
Item parse_constant(Lexer& lexer);

// Throws UserError with the line and a caret.
Module parse_module(const Text& text);

}  // namespace redfuzz::ptx
