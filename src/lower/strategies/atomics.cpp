// Atomics into one slot of shared memory a group, or straight into the output.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

Objection why_not_atomic(const Reduction& reduction, const Binding& /*binding*/) {
  if (has_hardware_combine(reduction)) return {};
  return "atomics take sums, and the min, max, and, or and xor of integers";
}

void reduce_by_shared_atomic(Worksite& site, const Stage& stage, const Team& team,
                             const State& value) {
  Builder& b = site.b;
  const Arrays slots = site.scratch(stage.binding.groups);
  b.step("clear accumulator");
  b.when(team.member == 0, [&] { site.store(slots, team.group, site.op.identity()); });
  site.sync(stage, team.size);
  b.step("shared atomic");
  for (int i = 0; i < value.size(); ++i) {
    b.atomic(*hardware_combine(site.plan.parts[i]), slots[i], team.group, value[i]);
  }
  site.sync(stage, team.size);
  b.when(stage.everyone ? b.boolean(true) : team.member == 0,
         [&] { site.op.assign(value, site.load("total", slots, team.group)); });
}

Objection why_not_global_atomic(const Reduction& reduction, const Binding& binding) {
  if (size_of(reduction.accumulator) < 4) return "the output must be 32 or 64 bits wide";
  if (reduction.result == Receiver::All) return "no thread sees the finished result";
  return why_not_atomic(reduction, binding);
}

void deliver_by_atomic(Worksite& site, const Row& row, const State& value) {
  Builder& b = site.b;
  b.step("global atomic");
  for (int i = 0; i < value.size(); ++i) {
    Buffer& output = site.contract.buffers[i + 1];
    output.role = Role::Filled;
    output.fill = {site.plan.initial.value_or(*site.op.identity()[i].constant())};
    b.when(row.exists && site.team.member == 0, [&] {
      b.atomic(*hardware_combine(site.plan.parts[i]), site.buffer(i + 1), row.index, value[i]);
    });
  }
}

}  // namespace

extern const Strategy kSharedAtomic{
    .name = "shared-atomic", .why_not = why_not_atomic, .reduce = reduce_by_shared_atomic};
extern const Strategy kGlobalAtomic{
    .name = "global-atomic", .why_not = why_not_global_atomic, .deliver = deliver_by_atomic};

}  // namespace redfuzz
