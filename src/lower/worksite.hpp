// One kernel under construction: who each thread is, and the memory and barriers that strategies
// share. A size is a Value, so the same code serves sizes known now and sizes read at run time.
#pragma once

#include "ir/builder.hpp"
#include "lower/combiner.hpp"
#include "lower/plan.hpp"

namespace redfuzz {

// A thread's place in its group.
struct Team {
  Value size;
  Value stride;  // in threads, between evenly spaced members
  Value groups;
  Value group;
  Value member;  // 0 is the leader
  Value slot;    // unique in the block, with each group's members in a run
};

// One array for each value of a State.
using Arrays = std::array<ArrayId, kMostStateValues>;

struct Sizes {
  struct Axis {
    Value extent, input_stride, output_stride;
  };
  std::array<Axis, 4> kept, reduced;
  Value offset, rows, longest, part_length, loads;
};

class Worksite {
 public:
  Worksite(Kernel& kernel, const Plan& plan, Contract& contract);

  Builder b;
  const Plan& plan;
  Contract& contract;
  const Combiner op;

  Value threads, thread, warp, lane;
  Value warp_mask;  // the lanes of this warp that exist
  Team team;        // over all the reduced thread axes
  Sizes sizes;

  // A constant, or a parameter if the kernel reads its sizes at run time.
  Value size(const char* name, int number);
  Team team_of(const Binding& binding);

  void barrier();
  // Orders the first `members` of each group, with a warp barrier if that is enough.
  void sync(const Stage& stage, Value members);

  // The kernel's one shared scratch, with at least this many slots.
  Arrays scratch(int slots);
  // With a slot for each thread.
  Arrays scratch();
  // A barrier before the next use, if the scratch has been used.
  void release_scratch();

  // Contract::buffers[index] as a parameter. The input is 0, and part n's output n + 1.
  ArrayId buffer(int index);
  // Adds a buffer to the contract, unless it has one of that name. With no `fill` it is undefined.
  ArrayId extra_buffer(Name name, Type type, int elements, std::vector<Bits> fill = {});

  State load(const char* role, const Arrays& arrays, Value index);
  void store(const Arrays& arrays, Value index, const State& state);
  State shuffle(const char* role, ShuffleMode mode, const State& state, Value lane, Value mask);

 private:
  ArrayId parameter(Name name, int index);
  void read_sizes();

  std::array<Value, 3> coordinates_, extents_;
  std::optional<Arrays> scratch_;
  bool scratch_in_use_ = false;
};

}  // namespace redfuzz
