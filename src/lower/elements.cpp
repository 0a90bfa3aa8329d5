#include "lower/elements.hpp"

namespace redfuzz {
namespace {

// How far into storage the element with this row-major number along `axes` lies.
Value distance_along(const std::array<Sizes::Axis, 4>& axes, std::size_t rank, Value number,
                     Value Sizes::Axis::* stride) {
  Value distance = number.owner().typed(0);
  for (std::size_t i = rank; i-- > 0;) {
    distance = (i == 0 ? number : number % axes[i].extent) * (axes[i].*stride) + distance;
    if (i > 0) number = number / axes[i].extent;
  }
  return distance;
}

Value input_index(Worksite& site, const Row& row, Value position) {
  return row.input + distance_along(site.sizes.reduced, site.plan.layout.reduced.size(),
                                    row.start + position, &Sizes::Axis::input_stride);
}

// Vectors are aligned in memory, so a row may start and end inside one. Those are read an element
// at a time.
void visit_vector(Worksite& site, const Row& row, Value number,
                  Callback<void(Value, Value)> visit) {
  Builder& b = site.b;
  const Dealing& dealing = site.plan.dealing;
  const Value stored_at = b.let("stored_at", row.input + row.start + row.begin);
  const Value skew = b.let("skew", dealing.ragged ? stored_at % dealing.vector : 0);
  // This wraps for a vector that starts before the row, and so fails the tests against the count.
  const Value first = b.let("first", number * dealing.vector - skew);
  Value whole = first < row.count;
  if (dealing.ragged) whole = whole && first + dealing.vector <= row.count;
  whole = b.let("whole", whole);
  b.when(whole, [&] {
    const auto elements =
        b.load_vector("element", site.buffer(0), stored_at + first, dealing.vector);
    for (int i = 0; i < dealing.vector; ++i) visit(row.begin + first + i, elements[i]);
  });
  if (!dealing.ragged) return;
  b.when(b.let("at_edge", !whole && number * dealing.vector < row.count + skew), [&] {
    b.loop("edge", 0, dealing.vector, 1, [&](Value i) {
      const Value taken = b.let("taken", first + i);
      b.when(taken < row.count, [&] {
        visit(row.begin + taken, b.load("element", site.buffer(0), stored_at + taken));
      });
    });
  });
}

void store_converted(Worksite& site, int part, Value index, Value result) {
  site.b.store(site.buffer(part + 1), index, convert(site.contract.buffers[part + 1].type, result));
}

}  // namespace

Row locate_row(Worksite& site, Value batch, Value part, Value busy_groups) {
  Builder& b = site.b;
  const Layout& layout = site.plan.layout;
  const Sizes& sizes = site.sizes;
  b.step("indexing");
  Row row{.batch = b.let("batch", batch), .part = b.typed(part), .start = b.typed(0)};
  row.index = b.let("row", row.batch * busy_groups + site.team.group);
  const bool all_busy = busy_groups.id() == site.team.groups.id() || site.plan.idle_group_skips;
  const Value in_range = row.index < sizes.rows;
  row.exists = b.let("has_row", all_busy ? in_range : in_range && site.team.group < busy_groups);

  Value outer = row.index;
  Value length = sizes.longest;
  if (const int bounds = static_cast<int>(layout.segment_starts.size()); bounds > 0) {
    const ArrayId starts = site.extra_buffer("starts", Type::U32, bounds, layout.segment_starts);
    const Value segment = b.let("segment", row.index % (bounds - 1));
    outer = row.index / (bounds - 1);
    row.start = b.load("start", starts, segment);
    length = b.load("next_start", starts, segment + 1) - row.start;
  }
  row.length = b.let("length", select(row.exists, length, 0));
  const auto along_kept = [&](Value Sizes::Axis::* stride) {
    return distance_along(sizes.kept, layout.kept.size(), outer, stride);
  };
  row.input = b.let("row_input", along_kept(&Sizes::Axis::input_stride) + sizes.offset);
  if (site.plan.elementwise) {
    row.output = b.let("row_output", along_kept(&Sizes::Axis::output_stride));
  }

  row.begin = b.let("begin", minimum(row.part * sizes.part_length, row.length));
  row.count = site.plan.dealing.split == 1
                  ? row.length
                  : b.let("part_count", minimum(row.length - row.begin, sizes.part_length));
  return row;
}

void visit_item(Worksite& site, const Row& row, Value item, Callback<void(Value, Value)> visit) {
  Builder& b = site.b;
  const Team& team = site.team;
  const Value number = b.let("number", site.plan.dealing.items == Items::Striped
                                           ? item * team.size + team.member
                                           : team.member * site.sizes.loads + item);
  if (site.plan.dealing.vector > 1) return visit_vector(site, row, number, visit);
  b.when(number < row.count, [&] {
    const Value position = b.let("position", row.begin + number);
    visit(position, b.load("element", site.buffer(0), input_index(site, row, position)));
  });
}

void store_at_position(Worksite& site, const Row& row, int part, Value position, Value result) {
  const Value distance = distance_along(site.sizes.reduced, site.plan.layout.reduced.size(),
                                        row.start + position, &Sizes::Axis::output_stride);
  store_converted(site, part, row.output + distance, result);
}

Value is_receiver(Worksite& site) {
  const bool everyone = site.plan.result == Receiver::All || site.plan.elementwise;
  return everyone ? site.b.boolean(true) : site.team.member == 0;
}

void store_results(Worksite& site, const Row& row, const State& total) {
  Builder& b = site.b;
  const Team& team = site.team;
  const bool copies = site.plan.result == Receiver::All;
  b.step("result");
  for (int part = 0; part < std::ssize(site.plan.parts); ++part) {
    if (site.op.is_per_element(part)) {
      b.loop("position", team.member, row.length, team.size, [&](Value position) {
        const Value element = b.load("element", site.buffer(0), input_index(site, row, position));
        store_at_position(site, row, part, position, site.op.element_result(part, total, element));
      });
      continue;
    }
    b.when(copies ? row.exists : row.exists && team.member == 0, [&] {
      store_converted(site, part, copies ? row.index * team.size + team.member : row.index,
                      site.op.result(part, total, row.length));
    });
  }
}

}  // namespace redfuzz
