// Faults that bring the wrong threads to a barrier.
#include <algorithm>

#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void exit_without_elements(const Plan& /*plan*/, KernelEditor& kernel) {
  const auto is_barrier = [](const Statement& statement) { return statement.is(Opcode::Barrier); };
  if (std::ranges::none_of(kernel.body, is_barrier)) return;
  kernel.each("indexing", [&](std::size_t at) {
    if (!kernel.defines(at, "length")) return;
    const std::size_t added = kernel.body.size();
    kernel.b.exit_if(kernel.named("member") >= kernel.named("length"));
    if (kernel.body.size() > added) kernel.hoist(added, at + 1);
  });
}

void count_whole_block(Plan& plan) {
  if (plan.barrier_threads == 0) return;
  plan.barrier_threads =
      static_cast<int>(plan.block.count() + plan.warp - 1) / plan.warp * plan.warp;
}

void move_barrier_into_branch(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.each("tree", Opcode::Barrier, [&](std::size_t at) {
    if (kernel.body[at - 1].kind == Statement::Kind::End) kernel.hoist(at, at - 1);
  });
}

}  // namespace

extern const std::initializer_list<Fault> kBarFaults{
    {.name = "exit-before-barrier",
     .fault_class = FaultClass::Bar,
     .summary = "Threads with no element leave before the barriers that their group needs.",
     .report = "FBGEMM #5857",
     .edit_kernel = exit_without_elements},
    {.name = "barrier-counts-whole-block",
     .fault_class = FaultClass::Bar,
     .summary = "The named barrier counts the whole block although only part of it reduces.",
     .report = "TileLang #2777",
     .edit_plan = count_whole_block},
    {.name = "barrier-inside-branch",
     .fault_class = FaultClass::Bar,
     .summary = "Only the threads that combine in a tree step reach its barrier.",
     .edit_kernel = move_barrier_into_branch},
};

}  // namespace redfuzz
