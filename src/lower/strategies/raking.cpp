// At most a warp of members each fold a run of slots, and a tree in the same slots joins them.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

void reduce_by_raking(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  Builder& b = site.b;
  const Arrays slots = site.scratch();
  b.step("raking");
  const Value run = b.let("run", maximum(divide_up(team.size, site.plan.warp), 2));
  const Value rakers = b.let("rakers", divide_up(team.size, run));
  site.store(slots, team.slot, value);
  site.sync(stage, team.size);
  b.when(team.member < rakers, [&] {
    const Value first = b.let("first_raked", team.group * team.size + team.member * run);
    site.op.assign(value, site.load("raked", slots, first));
    b.repeat("tooth", 1, run, [&](Value tooth) {
      b.when(team.member * run + tooth < team.size,
             [&] { site.op.combine(value, value, site.load("raked", slots, first + tooth)); });
    });
  });
  b.step("raking overlay");
  site.sync(stage, team.size);
  fold_tree(site, stage, team, rakers, value);
}

}  // namespace

extern const Strategy kRaking{.name = "raking", .reduce = reduce_by_raking};

}  // namespace redfuzz
