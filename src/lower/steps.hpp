// The steps that strategies are made of.
#pragma once

#include "lower/elements.hpp"
#include "lower/strategy.hpp"
#include "lower/worksite.hpp"

namespace redfuzz {

// The powers of two below `width`, in the stage's order. `last` is set where that is known.
void for_each_distance(Worksite& site, const Stage& stage, Value width,
                       Callback<void(Value distance, bool last)> step);

// A tree over the first `width` members, in the scratch.
void fold_tree(Worksite& site, const Stage& stage, const Team& team, Value width,
               const State& value);

// The members of a group that share this thread's warp.
struct Lanes {
  Value place;  // this thread's, among them
  Value count;
  Value most;    // the greatest count in any warp
  Value stride;  // in lanes
  Value mask;    // a member mask that holds them all
};

// Whether members are evenly spaced, and near enough for several to share a warp.
Objection why_no_lanes(const Reduction& reduction, const Binding& binding);
Lanes lanes_of(Worksite& site, const Stage& stage, const Team& team);
// Leaves the total of the lanes in the first of them.
void fold_down(Worksite& site, const Stage& stage, const Lanes& lanes, const State& value);

// `other` is from a member whose number differs in the bit `distance`. Both end with their total.
void combine_with_partner(Worksite& site, const Stage& stage, const Team& team, Value distance,
                          const State& value, const State& other);

// For a group that leaves its warp: a slot of the scratch for each warp that it touches.
struct WarpSlots {
  Arrays arrays;
  Value own;    // this warp's number within the group
  Value count;  // of warps
  Value first;  // slot
};

// Each thread for which `writes` holds stores its warp's `value`; a barrier follows.
WarpSlots publish_by_warp(Worksite& site, const Stage& stage, const Team& team, Value writes,
                          const State& value);
// Finishes a reduction in which the first of each warp's lanes holds their total.
void join_warps(Worksite& site, const Stage& stage, const Team& team, const Lanes& lanes,
                const State& value);

// Stores the row's results from the states of the blocks that share it, which `read` gives in turn.
void join_parts(Worksite& site, const Row& row, Callback<State(Value part)> read);
// Two launches or the last block join them through global memory.
void store_part(Worksite& site, const Row& row, const State& value);
void join_stored_parts(Worksite& site, const Row& row);

}  // namespace redfuzz
