// The blocks that share a row form a cluster, whose first block reads the others' shared memory.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

constexpr int kLargestPortableCluster = 8;

Objection why_not_cluster(const Reduction& reduction, const Binding& /*binding*/) {
  if (reduction.target != Target::Sm90) return "clusters need sm_90";
  if (reduction.split > kLargestPortableCluster) return "a cluster has 8 blocks at most";
  return {};
}

void deliver_by_cluster(Worksite& site, const Row& row, const State& value) {
  Builder& b = site.b;
  const Team& team = site.team;
  b.kernel().cluster = site.plan.dealing.split;
  site.release_scratch();
  const Arrays slots = site.scratch(site.plan.binding.groups);
  b.step("cluster publish");
  b.when(team.member == 0, [&] { site.store(slots, team.group, value); });
  b.cluster_barrier();
  b.when(row.part == 0, [&] {
    join_parts(site, row, [&](Value rank) {
      State remote;
      for (int i = 0; i < value.size(); ++i) {
        remote.push_back(b.load_remote(site.op.name("remote", i), slots[i], team.group, rank));
      }
      return remote;
    });
  });
  // No block may leave while its shared memory is being read.
  b.step("cluster exit");
  b.cluster_barrier();
}

}  // namespace

extern const Strategy kCluster{
    .name = "cluster", .why_not = why_not_cluster, .deliver = deliver_by_cluster};

}  // namespace redfuzz
