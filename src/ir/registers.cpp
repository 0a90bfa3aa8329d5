#include "ir/registers.hpp"

namespace redfuzz {
namespace {

struct Life {
  int first = -1;
  int last = -1;
  Register home = kNoRegister;
};

template <class Visit>
void for_each_register(Instruction& instruction, Visit visit) {
  if (instruction.guard != kNoRegister) visit(instruction.guard);
  for (Operand& source : instruction.sources) {
    if (source.kind != Operand::Kind::InRegister) continue;
    auto number = static_cast<Register>(source.value);
    visit(number);
    source = Operand::of(number);
  }
  for (Register& result : instruction.results) {
    if (result != kNoRegister) visit(result);
  }
}

std::vector<Life> lives_of(Program& program) {
  std::vector<Life> lives(program.registers.size());
  for (int at = 0; Instruction& instruction : program.code) {
    for_each_register(instruction, [&](Register number) {
      if (lives[number].first < 0) lives[number].first = at;
      lives[number].last = at;
    });
    if (instruction.operation.opcode == Opcode::Branch && instruction.target <= at) {
      for (Life& life : lives) {
        if (life.first < instruction.target && life.last >= instruction.target) life.last = at;
      }
    }
    ++at;
  }
  return lives;
}

}  // namespace

void share_registers(Program& program) {
  std::vector<Life> lives = lives_of(program);
  std::vector<Type> homes;
  std::vector<int> busy_until;
  homes.reserve(32);
  busy_until.reserve(32);
  for (Instruction& instruction : program.code) {
    for_each_register(instruction, [&](Register& number) {
      Life& life = lives[number];
      if (life.home == kNoRegister) {
        const Type type = program.registers[number];
        std::size_t home = 0;
        while (home < homes.size() && (homes[home] != type || busy_until[home] >= life.first))
          ++home;
        if (home == homes.size()) {
          homes.push_back(type);
          busy_until.push_back(0);
        }
        busy_until[home] = life.last;
        life.home = static_cast<Register>(home);
      }
      number = life.home;
    });
  }
  program.registers = std::move(homes);
}

}  // namespace redfuzz
