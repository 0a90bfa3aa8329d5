// The flat program: one kernel as a list of register instructions, with its calls inlined. It
// prints as PTX, is what foreign code is read into, and is all that the simulator runs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/operation.hpp"
#include "model/contract.hpp"
#include "model/target.hpp"

namespace redfuzz {

using Register = std::int32_t;
constexpr Register kNoRegister = -1;

struct Operand {
  enum class Kind : std::uint8_t { None, InRegister, Immediate, Address };

  Kind kind = Kind::None;
  Bits value = 0;

  static constexpr Operand of(Register number) {
    return {Kind::InRegister, static_cast<Bits>(number)};
  }
  static constexpr Operand immediate(Bits bits) { return {Kind::Immediate, bits}; }
  // The address of Program::variables[index] within its own space. A shared or local one fits in
  // 32 bits.
  static constexpr Operand address_of(int index) {
    return {Kind::Address, static_cast<Bits>(index)};
  }
  constexpr bool present() const { return kind != Kind::None; }
  bool operator==(const Operand&) const = default;
};

struct Location {
  std::int32_t code_line = 0;  // in the text that was read; the same for each inlined copy
  std::int32_t file = -1;      // index into Program::files, where the source line is known
  std::int32_t line = 0;
  // What a lowering is doing here, as static text: "second stage".
  const char* step = nullptr;
};

struct Instruction {
  Operation operation;
  std::array<Register, 4> results{kNoRegister, kNoRegister, kNoRegister, kNoRegister};
  std::array<Operand, 5> sources{};
  Register guard = kNoRegister;  // the predicate that it runs under
  bool guard_negated = false;

  Space space = Space::Generic;
  Order order = Order::Weak;
  Scope scope = Scope::Device;
  Combine combine = Combine::Add;
  ShuffleMode shuffle = ShuffleMode::Down;
  VoteMode vote = VoteMode::None;
  Special special = Special::ThreadX;
  std::uint8_t elements = 1;   // Load and Store: 1, 2 or 4
  std::uint8_t alignment = 0;  // that the address needs; 0 means the whole access's size
  std::int32_t offset = 0;
  std::int32_t target = 0;  // index into Program::code
  Location location;
};

struct Variable {
  std::string name;
  // Param variables are the kernel's parameters, in order, and are read with Load.
  Space space = Space::Shared;
  std::int64_t size = 0;
  int alignment = 4;
  bool dynamic = false;  // shared memory that the launch sizes; all such variables are one
  Bytes initial;         // the rest is zero; but a Shared variable with none starts undefined
};

// Registers start undefined. Running off the end is Exit. Where lanes diverge, the one furthest
// behind runs first; so for AMD, blocks are in reverse post-order with each loop contiguous.
struct Program {
  std::string name;
  std::string file_name;  // what Location::code_line refers to
  std::vector<std::string> files;
  std::vector<Type> registers;  // Pred, or the unsigned type of the register's width
  std::vector<Variable> variables;
  std::vector<Instruction> code;

  // What the kernel demands of its launch.
  std::optional<Dim3> required_block;
  int most_threads = kMaxBlockThreads;
  int required_cluster = 0;  // blocks along x; 0 leaves it to the launch
  bool cooperative = false;  // it waits for the whole grid, so all blocks must run at once
};

}  // namespace redfuzz
