// Rows in memory: which one a group takes, which elements a thread loads, and where results go.
#pragma once

#include "lower/worksite.hpp"

namespace redfuzz {

struct Row {
  Value batch;  // numbers the rows that a block reduces side by side
  Value part;   // which of the blocks that share the row this is
  Value index;
  Value exists;
  Value length;  // 0 if it does not exist
  Value start;   // of its segment, along the reduced axes
  Value input;   // where position 0 along the reduced axes is stored
  Value output;  // the same in an output of the input's shape
  // This block's part: its first position, and how many follow.
  Value begin, count;
};

Row locate_row(Worksite& site, Value batch, Value part, Value busy_groups);

// Visits the elements of this thread's load number `item`, in order.
void visit_item(Worksite& site, const Row& row, Value item,
                Callback<void(Value position, Value element)> visit);

// The result for one position, in an output of the input's shape.
void store_at_position(Worksite& site, const Row& row, int part, Value position, Value result);

// Whether this thread takes part in store_results().
Value is_receiver(Worksite& site);
// `total` is the whole row's state, which each receiver must hold.
void store_results(Worksite& site, const Row& row, const State& total);

}  // namespace redfuzz
