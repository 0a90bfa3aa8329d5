// The structured kernel: folding, pruning, flattening and the verifier.
#include <gmock/gmock.h>

#include <functional>

#include "ir/builder.hpp"

namespace redfuzz {
namespace {

using Body = std::function<void(Builder& b, ArrayId out, Value thread)>;

Kernel kernel_with(const Body& body, Target target = Target::Sm90) {
  Kernel kernel{.name = "tried", .target = target, .block = {64}};
  Builder b(kernel);
  const ArrayId out = b.add_array({"out", Type::U32, Space::Global});
  body(b, out, b.special(Special::ThreadX, 63));
  return kernel;
}

auto instructions_with(const Program& program, Opcode opcode) {
  return std::ranges::count(program.code, opcode,
                            [](const Instruction& one) { return one.operation.opcode; });
}

TEST(Value, FoldsWhatTheRangesDecideAndNoMore) {
  kernel_with([](Builder& /*b*/, ArrayId /*out*/, Value thread) {
    EXPECT_EQ((thread < 64).constant(), 1);
    EXPECT_EQ((thread < 63).constant(), std::nullopt);
    EXPECT_EQ((thread / 64).constant(), 0);
    EXPECT_EQ((thread % 64).id(), thread.id());
    EXPECT_EQ((thread + 2 + 3).id(), (thread + 5).id());
    EXPECT_EQ((thread - 1 < 64).constant(), std::nullopt);  // thread 0 wraps
  });
}

TEST(Kernel, PruningDropsUnreadConstantsAndTheBranchesLeftEmpty) {
  Kernel kernel = kernel_with([](Builder& b, ArrayId out, Value thread) {
    const Value doubled = b.let("doubled", thread * 2);
    b.when(thread == 0, [&] { b.let("unread", doubled + 1); });
    b.store(out, thread, b.let("tripled", thread * 3));
  });
  prune(kernel);
  ASSERT_EQ(kernel.body.size(), 2);
  EXPECT_STREQ(kernel.locals[kernel.body[0].results[0]].name.role, "tripled");
  EXPECT_NO_THROW(verify(kernel));
}

TEST(Kernel, FlatteningGuardsAShortBranchButNeverABarrier) {
  const Program guarded = flatten(kernel_with([](Builder& b, ArrayId out, Value thread) {
    b.when(thread == 0, [&] { b.store(out, 0, 1); });
  }));
  EXPECT_EQ(instructions_with(guarded, Opcode::Branch), 0);
  const Program branching = flatten(kernel_with([](Builder& b, ArrayId /*out*/, Value thread) {
    b.when(thread < 32, [&] { b.barrier(32); });
  }));
  EXPECT_EQ(instructions_with(branching, Opcode::Branch), 1);
}

TEST(Kernel, FlatteningComputesAnExpressionAgainOnceItsVariableChanges) {
  const Program program = flatten(kernel_with([](Builder& b, ArrayId out, Value thread) {
    const Value counter = b.variable("counter", thread);
    b.store(out, 0, counter * 7);
    b.store(out, 1, counter * 7);
    b.assign(counter, 5);
    b.store(out, 2, counter * 7);
  }));
  EXPECT_EQ(instructions_with(program, Opcode::Mul), 2);
}

TEST(Verifier, NamesTheRuleThatAKernelBreaks) {
  const auto expect_broken = [](const char* rule, const Body& body, Target target = Target::Sm90) {
    EXPECT_THAT([&] { verify(kernel_with(body, target)); },
                testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(rule)));
  };
  expect_broken("the types differ", [](Builder& b, ArrayId out, Value thread) {
    b.store(out, thread, b.real(Type::F32, 1));
  });
  expect_broken("outside its scope", [](Builder& b, ArrayId out, Value thread) {
    Value inner;
    b.when(thread == 0, [&] { inner = b.load("inner", out, 0); });
    b.store(out, thread, inner);
  });
  expect_broken("a constant is assigned", [](Builder& b, ArrayId /*out*/, Value thread) {
    b.assign(b.let("fixed", thread), 1);
  });
  expect_broken("a block has no end", [](Builder& b, ArrayId out, Value thread) {
    b.when(thread == 0, [&] { b.store(out, 0, 1); });
    b.kernel().body.pop_back();
  });
  expect_broken("bitwise operation on floats", [](Builder& b, ArrayId /*out*/, Value thread) {
    b.let("bits", convert(Type::F32, thread) & b.real(Type::F32, 1));
  });
  expect_broken("lanes exchange 32 bits", [](Builder& b, ArrayId /*out*/, Value thread) {
    b.shuffle("other", ShuffleMode::Down, convert(Type::U16, thread), 1, 32, 3);
  });
  expect_broken("whole NVIDIA warps",
                [](Builder& b, ArrayId /*out*/, Value /*thread*/) { b.barrier(40); });
  expect_broken("too much shared memory", [](Builder& b, ArrayId /*out*/, Value /*thread*/) {
    b.add_array({"scratch", Type::F64, Space::Shared, kMostStaticSharedBytes});
  });
  expect_broken(
      "redux needs sm_80",
      [](Builder& b, ArrayId /*out*/, Value thread) { b.redux("total", Combine::Add, thread, 3); },
      Target::Sm75);
  expect_broken(
      "clusters need sm_90",
      [](Builder& b, ArrayId /*out*/, Value /*thread*/) { b.cluster_barrier(); }, Target::Sm89);
}

}  // namespace
}  // namespace redfuzz
