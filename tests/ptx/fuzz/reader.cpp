// A libFuzzer target: any text gives a well-formed program, a UserError or a CannotCheck.
#include <cstdlib>

#include "model/error.hpp"
#include "read/read.hpp"

namespace redfuzz {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// What the simulator relies on without checking.
void require_well_formed(const Program& program) {
  const auto is_register = [&](Register number) {
    return number >= 0 && number < std::ssize(program.registers);
  };
  for (const Instruction& at : program.code) {
    require(at.guard == kNoRegister ||
            (is_register(at.guard) && program.registers[at.guard] == Type::Pred));
    require(at.target >= 0 && at.target <= std::ssize(program.code));
    require(at.elements == 1 || at.elements == 2 || at.elements == 4);
    require(at.location.file < std::ssize(program.files));
    for (const Register result : at.results) require(result == kNoRegister || is_register(result));
    for (const Operand& source : at.sources) {
      require(source.kind != Operand::Kind::InRegister || source.value < program.registers.size());
      require(source.kind != Operand::Kind::Address || source.value < program.variables.size());
    }
  }
  for (const Variable& variable : program.variables)
    require(std::ssize(variable.initial) <= variable.size);
}

}  // namespace
}  // namespace redfuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace redfuzz;
  try {
    require_well_formed(
        read_ptx({Language::Ptx, "fuzzed.ptx", std::string(data, data + size)}, ""));
  } catch (const UserError& error) {
    require(std::string_view(error.what()).starts_with("fuzzed.ptx"));
  } catch (const CannotCheck& error) {
    require(std::string_view(error.what()).ends_with('^'));
  }
  return 0;
}
