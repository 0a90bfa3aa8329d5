// Each block stores its part of a row and takes a ticket. The one with the last ticket joins the
// parts. Barriers extend the ticket taker's two fences to the rest of its block.
#include "lower/steps.hpp"

namespace redfuzz {
namespace {

void deliver_by_last_block(Worksite& site, const Row& row, const State& value) {
  Builder& b = site.b;
  const Plan& plan = site.plan;
  const ArrayId tickets =
      site.extra_buffer("tickets", Type::U32, plan.row_blocks * plan.turns, {0});
  const ArrayId drawn = b.add_array({"drawn", Type::U32, Space::Shared, 1});
  store_part(site, row, value);
  // This also keeps the next turn's ticket from overwriting one that is still being read.
  site.barrier();
  b.step("release");
  b.when(site.thread == 0, [&] {
    b.fence();
    b.step("ticket");
    b.store(drawn, 0, b.fetch_add("ticket", tickets, row.batch, 1));
    b.step("acquire");
    b.fence();
  });
  b.step("ticket");
  site.barrier();
  b.when(b.load("ticket", drawn, 0) == plan.dealing.split - 1,
         [&] { join_stored_parts(site, row); });
}

}  // namespace

extern const Strategy kLastBlock{.name = "last-block", .deliver = deliver_by_last_block};

}  // namespace redfuzz
