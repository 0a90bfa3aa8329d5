// Every choice that the lowering makes for a reduction, as plain data. The kernels are built from
// this alone.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "lower/binding.hpp"
#include "model/reduction.hpp"

namespace redfuzz {

struct Strategy;

// One operator of a tuple.
struct Arithmetic {
  Op op = Op::Sum;
  Type accumulator = Type::F32;
  Type working = Type::F32;  // what registers hold: the accumulator, widened to 32 bits
  NanRule nan = NanRule::Untried;
  TieRule tie = TieRule::First;

  bool operator==(const Arithmetic&) const = default;
};

// One reduction among the threads of a block.
struct Stage {
  Binding binding;
  const Strategy* strategy = nullptr;
  bool everyone = false;  // each member needs the result, not just the leader
  // Distances run 1, 2, 4, which joins only neighbours. Otherwise they halve, which reorders.
  bool ascending = false;
  int partials = 1;  // that the second stage of an aligned group reads

  bool operator==(const Stage&) const = default;
};

struct Axis {
  int extent = 1;
  int input_stride = 0;
  int output_stride = 0;  // for an output of the input's shape

  bool operator==(const Axis&) const = default;
};

struct Layout {
  std::vector<Axis> kept;  // outermost first, and merged where strides allow
  std::vector<Axis> reduced;
  int offset = 0;
  std::vector<Bits> segment_starts;  // and the end of the last; empty if there are no segments
  int rows = 0;
  int longest = 0;  // row

  bool operator==(const Layout&) const = default;
};

// How a row is dealt to the threads of its groups.
struct Dealing {
  int split = 1;
  int part_length = 0;  // elements for each of the `split` blocks
  Items items = Items::Striped;
  int vector = 1;
  bool ragged = false;  // some vectors reach past an end of the row
  int loads = 1;        // a thread
  // The group combines after each load, since a thread's striped elements are not neighbours.
  bool rounds = false;

  bool operator==(const Dealing&) const = default;
};

struct Plan {
  Target target = Target::Sm90;
  int warp = 32;
  Dim3 block;
  bool dynamic = false;

  Type input = Type::F32;
  std::vector<Arithmetic> parts;
  Scan scan = Scan::None;
  std::optional<Bits> initial;
  Receiver result = Receiver::Leader;
  bool elementwise = false;  // some output has the input's shape

  Layout layout;
  Dealing dealing;
  Binding binding;
  std::vector<Stage> stages;         // several if they are chained
  const Strategy* across = nullptr;  // joins the blocks that share a row

  Context context = Context::Alone;
  int turns = 1;        // rows that a group takes, one after another
  int busy_groups = 1;  // that take rows
  int row_blocks = 1;   // the grid, before the split
  // The idle group branches around the reduction. Otherwise it goes through with an empty row.
  bool idle_group_skips = false;
  int barrier_threads = 0;  // 0 is the whole block

  bool combiner_asserts() const;
  bool operator==(const Plan&) const = default;
};

// Of a reduction that is well formed. Throws UserError where why_not_lowerable() objects.
Plan make_plan(const Reduction& reduction);

}  // namespace redfuzz
