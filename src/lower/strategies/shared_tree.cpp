// A tree in shared memory. Once the members still at work share a warp in every group, warp
// barriers take over from block barriers.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

void reduce_by_tree(Worksite& site, const Stage& stage, const Team& team, const State& value) {
  if (team.size.constant() != 1) fold_tree(site, stage, team, team.size, value);
}

}  // namespace

extern const Strategy kSharedTree{.name = "shared-tree", .reduce = reduce_by_tree};

}  // namespace redfuzz
