// The structured kernel: pure expressions over named locals, and a list of statements in which
// each If and While runs to its End. It prints as CUDA or HIP, and flattens to a Program. Names and
// steps are static text, so a kernel is a few flat arrays.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/operation.hpp"
#include "ir/program.hpp"
#include "model/launch.hpp"

namespace redfuzz {

using NodeId = std::int32_t;
using LocalId = std::int32_t;
constexpr std::int32_t kAbsent = -1;

constexpr int kMostStaticSharedBytes = 48 * 1024;

// As in C, an expression is evaluated where a statement uses it.
struct Node {
  enum class Kind : std::uint8_t {
    Constant,  // `value` is its bits
    Local,     // `value` indexes Kernel::locals
    Scalar,    // `value` indexes Kernel::scalars
    Special,   // `value` is the Special
    Element,   // the place arrays[value][operands[0]], for Load, Store and Atomic
    Pure,      // `operation` of `operands`
  };

  Kind kind = Kind::Constant;
  Type type = Type::U32;
  Operation operation;
  std::array<NodeId, 3> operands{kAbsent, kAbsent, kAbsent};
  Bits value = 0;

  bool stable = true;  // reads no mutable local
  // What a u32 or a predicate is known to lie within.
  std::uint32_t least = 0;
  std::uint32_t most = UINT32_MAX;

  bool is(Opcode opcode) const { return kind == Kind::Pure && operation.opcode == opcode; }
};

// "other" and "index" print as other_index. Names need not be unique.
struct Name {
  const char* role = "";
  const char* part = nullptr;

  Name(const char* role = "", const char* part = nullptr) : role(role), part(part) {}
};

struct Local {
  Name name;
  Type type = Type::U32;
  bool is_mutable = false;
};

struct Array {
  Name name;
  Type type = Type::U32;
  Space space = Space::Shared;  // or Global, which makes it a parameter
  int elements = 0;             // Shared
  int buffer = 0;               // Global: index into Contract::buffers
};

// A u32 parameter, with the value that the launch gives it.
struct Scalar {
  const char* name = "";
  std::uint32_t value = 0;
};

struct Statement {
  enum class Kind : std::uint8_t {
    Let,      // const results[0] = operands[0]
    Declare,  // the same for a mutable local, which with no operand starts undefined
    Assign,
    If,  // operands[0] is the condition
    While,
    End,
    // An impure instruction, which defines its results. Operands are as for an Instruction, except:
    // an address is an Element; a Load with a b reads from that block of the cluster; a Shuffle's c
    // is its width; Trap and Exit happen if a holds.
    Effect,
  };

  Kind kind = Kind::Effect;
  Operation operation;
  std::array<LocalId, 4> results{kAbsent, kAbsent, kAbsent, kAbsent};
  std::array<NodeId, 5> operands{kAbsent, kAbsent, kAbsent, kAbsent, kAbsent};
  std::int32_t offset = 0;  // added to the Element's index
  std::uint8_t elements = 1;
  Scope scope = Scope::Device;
  Combine combine = Combine::Add;
  ShuffleMode shuffle = ShuffleMode::Down;
  const char* step = "";

  bool is(Opcode opcode) const { return kind == Kind::Effect && operation.opcode == opcode; }
  bool opens_block() const { return kind == Kind::If || kind == Kind::While; }
  bool operator==(const Statement&) const = default;
};

constexpr int kMaskOperand = 3;

// Its parameters are the global arrays, then the scalars, then an Argument::Kind::InstanceStride.
struct Kernel {
  const char* name = "";
  Target target = Target::Sm90;
  int blocks = 1;
  Dim3 block;
  int cluster = 1;

  std::vector<Array> arrays;
  std::vector<Scalar> scalars;
  std::vector<Local> locals;
  std::vector<Node> nodes;
  std::vector<Statement> body;

  // The position of the End that closes the If or While at `opening`.
  std::size_t end_of(std::size_t opening) const;
};

Launch launch_of(const Kernel& kernel);

// Drops each Let that nothing reads, and each If that this leaves empty.
void prune(Kernel& kernel);

// Checks types, scopes, nesting and what the target has. Throws std::logic_error.
void verify(const Kernel& kernel);

Program flatten(const Kernel& kernel);

}  // namespace redfuzz
