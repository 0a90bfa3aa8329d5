// The code around the strategies: each group finds its row, each thread folds its own elements, the
// plan's stages combine the threads, and the results are stored.
#include "lower/build.hpp"

#include "lower/elements.hpp"
#include "lower/lower.hpp"
#include "lower/strategy.hpp"

namespace redfuzz {
namespace {

// A *round* is the loads that come before one combining of the group: just one, or else all.
using Round = std::optional<Value>;

void for_each_round(Worksite& site, Callback<void(Round)> body) {
  if (!site.plan.dealing.rounds) return body({});
  site.b.loop("round", 0, site.sizes.loads, 1, [&](Value round) {
    body(round);
    site.release_scratch();
  });
}

void for_each_item(Worksite& site, Round round, Callback<void(Value item, bool first)> body) {
  if (round) return body(*round, true);
  const auto each = [&](Value item) { body(item, item.constant() == 0); };
  if (site.plan.dealing.vector == 1 || site.sizes.loads.constant() == 1) {
    site.b.repeat("item", 0, site.sizes.loads, each);
  } else {
    site.b.loop("item", 0, site.sizes.loads, 1, each);
  }
}

State gather(Worksite& site, const Row& row, Round round) {
  site.b.step("load");
  const State value = site.op.variables("value", site.op.identity());
  for_each_item(site, round, [&](Value item, bool first) {
    visit_item(site, row, item, [&](Value position, Value element) {
      const State loaded = site.op.lift(element, position);
      if (first && site.plan.dealing.vector == 1) return site.op.assign(value, loaded);
      site.op.combine(value, value, loaded);
    });
  });
  return value;
}

State reduce_round(Worksite& site, const Row& row, Round round) {
  const State value = gather(site, row, round);
  for (const Stage& stage : site.plan.stages) {
    site.release_scratch();
    const Team team = stage.binding == site.plan.binding ? site.team : site.team_of(stage.binding);
    stage.strategy->reduce(site, stage, team, value);
  }
  return value;
}

void reduce_row(Worksite& site, const Row& row) {
  State total;
  if (site.plan.dealing.rounds) total = site.op.variables("carried", site.op.identity());
  for_each_round(site, [&](Round round) {
    const State value = reduce_round(site, row, round);
    site.b.step("carry");
    if (round) return site.op.combine(total, total, value);
    total = value;
  });
  if (site.plan.across != nullptr) return site.plan.across->deliver(site, row, total);
  store_results(site, row, total);
}

// Given the total of all that comes before them, a thread goes over its elements again.
void store_prefixes(Worksite& site, const Row& row, Round round, const State& running) {
  const auto store = [&](Value position, Value count) {
    for (int part = 0; part < std::ssize(site.plan.parts); ++part) {
      store_at_position(site, row, part, position, site.op.result(part, running, count));
    }
  };
  site.b.step("result");
  for_each_item(site, round, [&](Value item, bool /*first*/) {
    visit_item(site, row, item, [&](Value position, Value element) {
      if (site.plan.scan == Scan::Exclusive) store(position, position);
      site.op.combine(running, running, site.op.lift(element, position));
      if (site.plan.scan == Scan::Inclusive) store(position, position + 1);
    });
  });
}

void scan_row(Worksite& site, const Row& row) {
  const Stage& stage = site.plan.stages[0];
  State carried;
  if (site.plan.dealing.rounds) carried = site.op.variables("carried", site.op.identity());
  for_each_round(site, [&](Round round) {
    const State value = gather(site, row, round);
    const State total = stage.strategy->scan(site, stage, site.team, value);
    if (round) {
      site.b.step("carry");
      site.op.combine(value, carried, value);
      site.op.combine(carried, carried, total);
    }
    store_prefixes(site, row, round, value);
  });
}

void build_in_context(Worksite& site) {
  Builder& b = site.b;
  const Plan& plan = site.plan;
  const Value block = b.special(Special::BlockX, plan.dynamic ? INT32_MAX : b.kernel().blocks - 1);
  const Value row_block = b.let("row_block", block / plan.dealing.split);
  const Value part = b.let("part", block % plan.dealing.split);
  const Value busy_groups = site.team.groups - (plan.binding.groups - plan.busy_groups);
  const auto take_turn = [&](Value turn) {
    const Row row = locate_row(site, row_block * plan.turns + turn, part, busy_groups);
    if (plan.scan == Scan::None) return reduce_row(site, row);
    scan_row(site, row);
  };

  switch (plan.context) {
    case Context::BackToBack:
      take_turn(0);
      site.release_scratch();
      return take_turn(1);
    case Context::Loop:
      return b.loop("turn", 0, plan.turns, 1, [&](Value turn) {
        take_turn(turn);
        site.release_scratch();
      });
    case Context::Conditional:
      return b.when(row_block < site.size("row_blocks", plan.row_blocks), [&] { take_turn(0); });
    default:
      b.when(plan.idle_group_skips ? site.team.group < busy_groups : b.boolean(true),
             [&] { take_turn(0); });
      // As any code after it would, the whole block meets again.
      b.step("rejoin");
      if (plan.barrier_threads != 0) b.barrier();
  }
}

Kernel& add_kernel(Lowered& lowered, const Plan& plan, const char* name, int blocks) {
  Kernel& kernel = lowered.kernels.emplace_back(Kernel{name, plan.target, blocks, plan.block});
  kernel.arrays.reserve(8);
  kernel.locals.reserve(128);
  kernel.nodes.reserve(256);
  kernel.body.reserve(128);
  return kernel;
}

}  // namespace

Lowered build_kernels(const Plan& plan, Contract contract) {
  Lowered lowered{std::move(contract)};
  {
    const int blocks = plan.row_blocks + (plan.context == Context::Conditional ? 1 : 0);
    Worksite site(add_kernel(lowered, plan, "reduce", blocks * plan.dealing.split), plan,
                  lowered.contract);
    build_in_context(site);
  }
  if (plan.across != nullptr && plan.across->finish != nullptr) {
    const int blocks = (std::max(plan.layout.rows, 1) - 1) / plan.binding.groups + 1;
    Worksite site(add_kernel(lowered, plan, "finish", blocks), plan, lowered.contract);
    const Value block = site.b.special(Special::BlockX, plan.dynamic ? INT32_MAX : blocks - 1);
    plan.across->finish(site, locate_row(site, block, 0, site.team.groups));
  }
  return lowered;
}

void seal(Lowered& lowered) {
  for (Kernel& kernel : lowered.kernels) {
    prune(kernel);
    verify(kernel);
  }
}

Workload flatten_all(Lowered lowered) {
  Workload workload{lowered.kernels[0].target, std::move(lowered.contract)};
  for (const Kernel& kernel : lowered.kernels) {
    workload.launches.push_back(launch_of(kernel));
    workload.programs.push_back(flatten(kernel));
  }
  return workload;
}

Workload lower(const Reduction& reduction) {
  Lowered lowered = build_kernels(make_plan(reduction), contract_of(reduction));
  seal(lowered);
  Workload workload = flatten_all(std::move(lowered));
  workload.trusted = true;
  return workload;
}

}  // namespace redfuzz
