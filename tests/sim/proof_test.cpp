// Changes one instruction of a proved kernel at a time. A mutant that is still proved must be right
// on every input and schedule that is then simulated in full.
#include <gtest/gtest.h>

#include <cstdlib>

#include "emit/listing.hpp"
#include "generators/cases.hpp"
#include "generators/inputs.hpp"
#include "generators/random.hpp"
#include "judge/simulated.hpp"
#include "lower/lower.hpp"
#include "oracles/reference.hpp"
#include "sim/simulate.hpp"

namespace redfuzz {
namespace {

constexpr int kMutantsAKernel = 40;
constexpr int kInputsAMutant = 24;

template <class Enum>
Enum any_up_to(RandomBits& random, Enum last) {
  return static_cast<Enum>(random.below(static_cast<Bits>(last) + 1));
}

// A register that a neighbouring instruction sets, so that it holds something to the point.
Register nearby_register(const Program& program, std::size_t pc, RandomBits& random) {
  return program.code[pc - std::min<std::size_t>(pc, random.below(8))].results[0];
}

void mutate_operand(const Program& program, std::size_t pc, Operand& operand, RandomBits& random) {
  const Type type = program.code[pc].operation.type;
  if (const Register other = nearby_register(program, pc, random);
      other != kNoRegister && random.below(2) != 0) {
    operand = Operand::of(other);
    return;
  }
  const Bits values[] = {
      operand.value + 1, operand.value - 1, operand.value * 2, operand.value / 2,  0,
      highest(type),     lowest(type),      highest(type) - 1, canonical_nan(type)};
  operand = Operand::immediate(values[random.below(std::size(values))] & mask_of(type));
}

// False if the change does not apply to the instruction.
bool mutate(Program& program, std::size_t pc, RandomBits& random) {
  Instruction& instruction = program.code[pc];
  Operation& operation = instruction.operation;
  const Opcode opcode = operation.opcode;
  const bool computes = is_pure(opcode) && operation.type != Type::Pred;
  Operand& operand = instruction.sources[random.below(4)];
  switch (random.below(12)) {
    case 0: instruction = {}; return true;
    case 1: instruction.guard_negated ^= true; return instruction.guard != kNoRegister;
    case 2: return std::exchange(instruction.guard, kNoRegister) != kNoRegister;
    case 3:
      operation.opcode = any_up_to(random, Opcode::ShiftRight);
      return is_pure(opcode) && operation.opcode != opcode;
    case 4:
      operation.type = any_up_to(random, Type::F64);
      return computes || opcode == Opcode::Redux || opcode == Opcode::Atomic;
    case 5: operation.from = any_up_to(random, Type::F64); return opcode == Opcode::Convert;
    case 6:
      operation.relation = static_cast<Relation>(1 + random.below(14));
      return opcode == Opcode::Compare;
    case 7: operation.flags ^= 1 << random.below(3); return computes;
    case 8:
      std::swap(instruction.sources[0], instruction.sources[1]);
      return is_pure(opcode) && instruction.sources[0].present();
    case 9:
      instruction.shuffle = any_up_to(random, ShuffleMode::Index);
      instruction.combine = any_up_to(random, Combine::Xor);
      instruction.offset += size_of(operation.type);
      return opcode == Opcode::Shuffle || opcode == Opcode::Redux ||
             (opcode >= Opcode::Load && opcode <= Opcode::Atomic);
    default:
      if (!operand.present() || is_amd_lane_move(opcode)) return false;
      mutate_operand(program, pc, operand, random);
      return true;
  }
}

// Loops leave no trace in the terms, and their mutants mostly run to the limit on steps.
bool is_small_and_straight(const Workload& workload) {
  for (const Program& program : workload.programs) {
    for (int pc = 0; const Instruction& instruction : program.code) {
      if (++pc > instruction.target && instruction.operation.opcode == Opcode::Branch) return false;
    }
  }
  const Launch& launch = workload.launches[0];
  return launch.grid.count() * launch.block.count() <= 130 &&
         workload.contract.buffers[0].elements() <= 200;
}

std::optional<std::string> first_failure(const Workload& workload) {
  const InputMaker maker(workload.contract);
  const Reference reference(workload.contract);
  for (int turn = 0; const Input& recipe : maker.battery(1, kInputsAMutant)) {
    const Memory input = maker.make(recipe);
    const redfuzz::Run run = simulate(workload, input, {static_cast<Schedule>(turn++ % 3)});
    if (run.finding) return run.finding->explanation;
    for (const Mismatch& wrong : reference.compare(input, run.memory)) {
      return wrong.element + " is " + wrong.actual + ", not " + wrong.expected + ", on " +
             std::string(name_of(recipe.pattern));
    }
  }
  return std::nullopt;
}

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

TEST(Soundness, NoWrongMutantIsProved) {
  const std::uint64_t wanted = from_environment("REDFUZZ_MUTANTS", 20'000);
  const std::uint64_t seed = from_environment("REDFUZZ_SEED", 1);
  const CaseGenerator generator(CaseSpace::of_lowering({{"target", {"sm_90", "sm_75", "gfx942"}}}));
  std::uint64_t mutants = 0;
  std::uint64_t proved = 0;
  std::uint64_t failed = 0;
  for (std::uint64_t number = 0; mutants < wanted; ++number) {
    const Reduction reduction = *generator.at(seed, number).reduction;
    const Workload original = lower(reduction);
    if (!is_small_and_straight(original) ||
        judge_on_simulator(original, {}).verdict.status != Status::Proved) {
      continue;
    }
    RandomBits random(seed, number);
    Workload mutant = original;
    for (int made = 0; made < kMutantsAKernel;) {
      const std::size_t launch = random.below(original.programs.size());
      const std::size_t pc = random.below(original.programs[launch].code.size());
      if (mutate(mutant.programs[launch], pc, random)) {
        ++made;
        ++mutants;
        const Status status = judge_on_simulator(mutant, {}).verdict.status;
        proved += status == Status::Proved;
        failed += status == Status::Failed;
        if (const auto failure = status == Status::Proved ? first_failure(mutant) : std::nullopt) {
          FAIL() << "case " << number << ", instruction " << pc + 1 << ": " << *failure << "\n"
                 << format_case({.reduction = reduction}) << format_listing(mutant);
        }
      }
      mutant.programs[launch].code[pc] = original.programs[launch].code[pc];
    }
  }
  std::cout << mutants << " mutants: " << failed << " failed, " << proved << " proved\n";
  EXPECT_GT(proved, mutants / 20);
  EXPECT_GT(failed, mutants / 4);
}

// A proof that is lost changes no other verdict, so nothing else would notice.
TEST(Completeness, PlainReductionsAreProved) {
  const CaseGenerator generator(CaseSpace::of_lowering(
      {{"op", {"sum", "min", "max", "xor", "argmax"}}, {"paired-op", {"none"}}}));
  for (int number = 0; number < 1000; ++number) {
    const Reduction reduction = *generator.at(1, number).reduction;
    const Verdict verdict = judge_on_simulator(lower(reduction), {}).verdict;
    ASSERT_TRUE(verdict.status == Status::Proved ||
                verdict.reason.starts_with("the order of threads"))
        << verdict.reason << "\n"
        << format_case({.reduction = reduction});
  }
}

}  // namespace
}  // namespace redfuzz
