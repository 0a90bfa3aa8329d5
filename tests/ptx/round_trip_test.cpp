#include <map>

#include "emit/ptx.hpp"
#include "emit/ptx_legal.hpp"
#include "generators/cases.hpp"
#include "harness.hpp"
#include "judge/simulated.hpp"
#include "subjects/builtin.hpp"

namespace redfuzz::ptx_test {
namespace {

// Two programs may number their registers and variables differently, but must do so consistently.
class Matcher {
 public:
  Matcher(const Program& a, const Program& b) : a_(a), b_(b) {}

  bool same(const Instruction& x, const Instruction& y) {
    const auto fields = [](const Instruction& at) {
      return std::tuple(at.guard_negated, at.space, at.order, at.scope, at.combine, at.shuffle,
                        at.vote, at.special, at.elements, at.offset, at.target);
    };
    bool alike =
        x.operation == y.operation && fields(x) == fields(y) && same_register(x.guard, y.guard);
    for (std::size_t i = 0; i < x.results.size(); ++i)
      alike = alike && same_register(x.results[i], y.results[i]);
    for (std::size_t i = 0; i < x.sources.size(); ++i)
      alike = alike && same_operand(x.sources[i], y.sources[i]);
    return alike;
  }

 private:
  struct Pairing {
    std::map<Bits, Bits> forward, backward;
    bool pairs(Bits x, Bits y) {
      return forward.emplace(x, y).first->second == y && backward.emplace(y, x).first->second == x;
    }
  };

  bool same_register(Register x, Register y) {
    if (x == kNoRegister || y == kNoRegister) return x == y;
    return a_.registers[x] == b_.registers[y] && registers_.pairs(x, y);
  }

  bool same_operand(Operand x, Operand y) {
    if (x.kind != y.kind) return false;
    if (x.kind == Operand::Kind::InRegister)
      return same_register(static_cast<Register>(x.value), static_cast<Register>(y.value));
    if (x.kind != Operand::Kind::Address) return x == y;
    const auto fields = [](const Variable& v) {
      return std::tuple(v.space, v.dynamic ? 0 : std::max<std::int64_t>(v.size, 1), v.alignment,
                        v.dynamic, v.initial);
    };
    return fields(a_.variables[x.value]) == fields(b_.variables[y.value]) &&
           variables_.pairs(x.value, y.value);
  }

  const Program& a_;
  const Program& b_;
  Pairing registers_, variables_;
};

void expect_round_trip(const Program& program, Target target) {
  std::string text = ptx_header(target);
  append_ptx_kernel(text, program, "k");
  const Program printed = legal_for_ptx(program);
  const Program back = read(text);
  EXPECT_EQ(back.required_block, printed.required_block);
  EXPECT_EQ(back.required_cluster, printed.required_cluster);
  Matcher matcher(printed, back);
  for (std::size_t i = 0; i < std::min(printed.code.size(), back.code.size()); ++i) {
    ASSERT_TRUE(matcher.same(printed.code[i], back.code[i]))
        << format_instruction(printed, printed.code[i]) << " came back as "
        << format_instruction(back, back.code[i]);
  }
  EXPECT_EQ(back.code.size(), printed.code.size());
}

TEST(PtxRoundTrip, GeneratedKernelsReadBackToTheSameProgram) {
  const CaseGenerator generator(CaseSpace::of_lowering(builtin_subject().domain()));
  int kernels = 0;
  for (std::uint64_t number = 0; number < 1000 && !HasFailure(); ++number) {
    const Case generated = generator.at(1, number);
    const std::vector<Built> built = builtin_subject().build({&generated, 1});
    const auto& workload = std::get<Workload>(built[0].outcome);
    if (is_amd(workload.target)) continue;
    SCOPED_TRACE(number);
    for (const Program& program : workload.programs) expect_round_trip(program, workload.target);
    ++kernels;
  }
  EXPECT_GT(kernels, 300);
}

TEST(PtxRoundTrip, PrintedKernelsAreStillRightAndGuardNoLongRun) {
  const CaseGenerator generator(CaseSpace::of_lowering({}));
  for (std::uint64_t number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Case generated = generator.at(2, number);
    Workload workload = std::get<Workload>(builtin_subject().build({&generated, 1})[0].outcome);
    for (Program& program : workload.programs) {
      program = legal_for_ptx(program);
      int run = 0;
      for (const Instruction& at : program.code) {
        const bool guarded = at.guard != kNoRegister && is_pure(at.operation.opcode);
        run = guarded ? run + 1 : 0;
        ASSERT_LT(run, 16);
      }
    }
    const Verdict verdict = judge_on_simulator(workload, {}).verdict;
    EXPECT_TRUE(verdict.status == Status::Proved || verdict.status == Status::Tested)
        << (verdict.finding ? verdict.finding->explanation : verdict.reason);
  }
}

}  // namespace
}  // namespace redfuzz::ptx_test
