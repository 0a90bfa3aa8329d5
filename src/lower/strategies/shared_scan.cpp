// The Hillis-Steele scan, in place in shared memory.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

State scan_in_shared_memory(Worksite& site, const Stage& stage, const Team& team,
                            const State& value) {
  Builder& b = site.b;
  const Combiner& op = site.op;
  const Arrays slots = site.scratch();
  b.step("scan");
  site.store(slots, team.slot, value);
  site.sync(stage, team.size);
  for_each_distance(site, stage, team.size, [&](Value distance, bool /*last*/) {
    b.when(team.member >= distance,
           [&] { op.combine(value, site.load("earlier", slots, team.slot - distance), value); });
    b.step("scan overwrite");
    site.sync(stage, team.size);
    b.step("scan");
    site.store(slots, team.slot, value);
    site.sync(stage, team.size);
  });
  op.assign(value, op.identity());
  b.when(team.member != 0, [&] { op.assign(value, site.load("earlier", slots, team.slot - 1)); });
  if (!site.plan.dealing.rounds) return {};
  return site.load("total", slots, team.group * team.size + (team.size - 1));
}

}  // namespace

extern const Strategy kSharedScan{.name = "shared-scan", .scan = scan_in_shared_memory};

}  // namespace redfuzz
