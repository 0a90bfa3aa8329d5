#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"
#include "sim/addresses.hpp"
#include "sim/machine.hpp"

namespace redfuzz::sim {
namespace {

int access_size(const Instruction& instruction) {
  return size_of(instruction.operation.type) * instruction.elements;
}

int alignment_of(const Instruction& instruction) {
  return instruction.alignment ? instruction.alignment : access_size(instruction);
}

// The simulator's cells also need each element to be aligned.
int alignment_needed(const Instruction& instruction) {
  return std::max(alignment_of(instruction), size_of(instruction.operation.type));
}

bool is_local(const Instruction& instruction, Bits address) {
  return instruction.space == Space::Local ||
         (instruction.space == Space::Generic && space_of_generic(address) == Space::Local);
}

// What an atomic leaves in memory.
Value updated(TermPool& pool, const Instruction& instruction, Space space, Value old, Value b,
              Value c) {
  const Type type = instruction.operation.type;
  const auto apply = [&](Opcode opcode, Value x, Value y) {
    return compute(pool, {opcode, type}, x, y);
  };
  const auto test = [&](Relation relation, Value x, Value y) {
    return compute(
        pool,
        {.opcode = Opcode::Compare, .type = unsigned_of_size(size_of(type)), .relation = relation},
        x, y);
  };
  const auto choose = [&](Value condition, Value x, Value y) {
    return compute(pool, {Opcode::Select, unsigned_of_size(size_of(type))}, x, y, condition);
  };
  switch (instruction.combine) {
    case Combine::Add: {
      const bool flushes = type == Type::F32 && space == Space::Global;
      return compute(pool,
                     {.opcode = Opcode::Add,
                      .type = type,
                      .flags = static_cast<std::uint8_t>(flushes ? FlushSubnormals : 0)},
                     old, b);
    }
    case Combine::Min: return apply(Opcode::Min, old, b);
    case Combine::Max: return apply(Opcode::Max, old, b);
    case Combine::And: return apply(Opcode::And, old, b);
    case Combine::Or: return apply(Opcode::Or, old, b);
    case Combine::Xor: return apply(Opcode::Xor, old, b);
    case Combine::Inc: return choose(test(Relation::Ge, old, b), {}, apply(Opcode::Add, old, {1}));
    case Combine::Dec: {
      const Value less = apply(Opcode::Sub, old, {1});
      return choose(test(Relation::Ge, less, b), b, less);
    }
    case Combine::Exchange: return b;
    case Combine::Cas: return choose(test(Relation::Eq, old, b), c, old);
  }
  return old;
}

}  // namespace

Allocation* Machine::remote_shared(Bits address, int lane) {
  const Bits rank = (address >> kRankShift) - 1;
  const Bits index = kNarrowWindow.index_of(address & low_bits(kRankShift));
  if (rank >= block_->cluster->blocks.size() || index >= shared_layout_.size()) return nullptr;
  Block& owner = block_->cluster->blocks[rank];
  if (&owner == block_) return &owner.shared[index];
  const auto [arrived, waited] =
      warp_->cluster_phases.empty() ? std::array{0, 0} : warp_->cluster_phases[lane];
  if (waited == 0) {
    halt(narrator_.finding(
        FindingKind::Barrier, "remote-not-started", site_, thread_of(lane),
        fmt::format("uses the shared memory of {}", narrator_.block(site_, owner.number)),
        "No cluster barrier comes first, so that block may not have started."));
  }
  if (arrived >= owner.phases_needed) {
    owner.phases_needed = arrived + 1;
    owner.remote_site = site_;
    owner.remote_thread = thread_of(lane);
  }
  if (owner.live_warps == 0) check_outlives_remote_accesses(owner);
  return &owner.shared[index];
}

inline Machine::Place Machine::locate(const Instruction& instruction, Bits address, int lane) {
  address += instruction.offset;
  const Space space =
      instruction.space == Space::Generic ? space_of_generic(address) : instruction.space;
  Place place{nullptr, 0};
  std::int64_t size = 0;
  if (space == Space::Shared || space == Space::Local) {
    address &= low_bits(32);
    const Bits index = kNarrowWindow.index_of(address);
    const auto& layout = space == Space::Shared ? shared_layout_ : local_layout_;
    place.offset = kNarrowWindow.offset_of(address);
    if (index < layout.size()) {
      place.allocation = &(space == Space::Shared ? block_->shared : block_->local)[index];
      size = layout[index].size;
    } else if (space == Space::Shared) {
      place.allocation = remote_shared(address, lane);
      if (place.allocation) size = place.allocation->size;
    }
  } else if (const Bits index = kGlobalWindow.index_of(address); index < globals_.size()) {
    place = {&globals_[index], kGlobalWindow.offset_of(address)};
    size = place.allocation->size;
  }
  const int needed = alignment_needed(instruction);
  if (place.offset < 0 || place.offset + access_size(instruction) > size ||
      (place.offset & (needed - 1)) != 0) {
    report_bad_address(instruction, address, place, lane);
  }
  if (space == Space::Local) place.offset += local_stride(size) * thread_in_block(thread_of(lane));
  return place;
}

// The usual access, which needs no look at each lane's address: every lane's is in bounds and
// aligned, in one buffer or one of the block's shared variables. Otherwise its allocation is null.
Machine::Region Machine::common_region(const Instruction& instruction, const Bits* addresses,
                                       LaneMask lanes) {
  run_.work += std::popcount(lanes);
  const Bits first = addresses[first_lane(lanes)];
  const Place place = locate(instruction, first, first_lane(lanes));
  Allocation& allocation = *place.allocation;
  if (allocation.space == Space::Local ||
      (allocation.space == Space::Shared && (first >> kRankShift & 15) != 0))
    return {};
  const Bits base = first - place.offset;
  Bits furthest = 0;
  Bits low = 0;
  for (const int lane : EachLane(lanes)) {
    furthest = std::max(furthest, addresses[lane] - base);
    low |= addresses[lane] - base;
  }
  const int needed = alignment_needed(instruction);
  const bool fits = furthest <= static_cast<Bits>(allocation.size - access_size(instruction));
  return fits && (low & (needed - 1)) == 0 ? Region{&allocation, base} : Region{};
}

void Machine::report_bad_address(const Instruction& instruction, Bits address, Place place,
                                 int lane) {
  const char* verb = instruction.operation.opcode == Opcode::Load ? "reads" : "writes";
  if (!place.allocation) {
    halt(narrator_.finding(
        FindingKind::Bounds, "wild", site_, thread_of(lane),
        fmt::format("{} address {:#x}, which is in no buffer or variable", verb, address)));
  }
  const Allocation& allocation = *place.allocation;
  const int element = size_of(instruction.operation.type);
  const std::int64_t size = allocation.space == Space::Local
                                ? local_layout_[place.allocation - block_->local.data()].size
                                : allocation.size;
  const std::string what = fmt::format("{} {} bytes at {}", verb, access_size(instruction),
                                       narrator_.memory(allocation.name, place.offset, element));
  if (place.offset < 0 || place.offset + access_size(instruction) > size) {
    halt(narrator_.finding(
        FindingKind::Bounds,
        allocation.space == Space::Shared  ? "shared"
        : allocation.space == Space::Local ? "local"
                                           : "global",
        site_, thread_of(lane), what,
        fmt::format("That is out of bounds: {} has {} bytes, and the access starts at byte {}.",
                    narrator_.allocation(allocation.name), size, place.offset)));
  }
  const int needed = alignment_needed(instruction);
  if (place.offset % alignment_of(instruction) == 0) {
    throw CannotCheck(fmt::format("{}: an access below its natural alignment is not supported",
                                  narrator_.place(site_)));
  }
  halt(narrator_.finding(FindingKind::Alignment, "misaligned", site_, thread_of(lane), what,
                         fmt::format("Byte {} is not aligned to {}.", place.offset, needed)));
}

[[gnu::always_inline]] inline Value Machine::load(const Instruction& instruction, Place place,
                                                  int size, int lane) {
  Allocation& allocation = *place.allocation;
  if (allocation.first_input == kNoTerm) allocation.fit_granule(size);
  const Value value = load_at(place, size, lane);
  if (allocation.space == Space::Global && pool_[value.term].kind == Term::Kind::Input) {
    pool_.note_reader(value.term, thread_in_block(thread_of(lane)));
  }
  if (allocation.first_input != kNoTerm || allocation.space == Space::Local) return value;
  if (instruction.order <= Order::Volatile) {
    check_read(place, size, lane);
  } else {
    check_atomic(place, size, lane, 0);
  }
  if (instruction.order != Order::Weak) {
    ordering_.observe(block_->clocks, thread_of(lane), place.key(), instruction.order,
                      instruction.scope);
    note_poll(place, value.bits);
  }
  return value;
}

void Machine::execute_load(const Step& step, LaneMask lanes) {
  const Instruction& instruction = *step.instruction;
  const int size = size_of(step.operation.type);
  // Unoptimised code chooses between two locals by choosing a reference to one.
  const Lanes pointers = read(step.sources[0], lanes);
  LaneMask undecided = 0;
  for (const int lane : EachLane(pointers.shadow->tracked & lanes)) {
    if (pool_[pointers.terms[lane]].poison && is_local(instruction, pointers.bits[lane]))
      undecided |= lane_bit(lane);
  }
  lanes &= ~undecided;
  const Bits* addresses = read_steering(step.sources[0], lanes, "an address");

  std::array<Gathered, 4> results;
  const Region region = lanes != 0 ? common_region(instruction, addresses, lanes) : Region{};
  if (const Allocation* input = region.allocation;
      input && input->first_input != kNoTerm && size == 1 << input->granule_shift) {
    for (int i = 0; i < instruction.elements; ++i) {
      for (const int lane : EachLane(lanes)) {
        const Bits element = ((addresses[lane] - region.base) >> input->granule_shift) + i;
        results[i].bits[lane] = load_element(input->bytes, step.operation.type, element);
        results[i].terms[lane] = input->first_input + element;
        pool_.note_reader(results[i].terms[lane], thread_in_block(thread_of(lane)));
      }
      results[i].tracked = lanes;
    }
  } else if (step.kept_by != 0 && input && input->first_input == kNoTerm &&
             (lanes_equal_to(addresses, addresses[first_lane(lanes)], width_) & lanes) == lanes) {
    Place place = region.place_of(addresses[first_lane(lanes)]);
    place.allocation->fit_granule(size);
    const Place start = place;
    LaneMask symbolic = lanes;
    for (int i = 0; i < instruction.elements; ++i, place.offset += size) {
      for (const int lane : EachLane(lanes)) results[i].set(lane, load_at(place, size, lane));
      symbolic &= results[i].tracked;
    }
    // A value with no term leaves no trace in the condition that it may have decided.
    speculated_.push_back({&step, start, ~symbolic});
  } else {
    for (const int lane : EachLane(lanes)) {
      Place place = region.allocation ? region.place_of(addresses[lane])
                                      : locate(instruction, addresses[lane], lane);
      for (int i = 0; i < instruction.elements; ++i, place.offset += size)
        results[i].set(lane, load(instruction, place, size, lane));
    }
  }
  if (undecided != 0) poison_results(step, undecided, pointers);
  for (int i = 0; i < instruction.elements; ++i) write(step.results[i], lanes, results[i]);
}

// Compilers turn `if (t == 0) v += s[1]` into a load by every lane and a select. Such a load, from
// one fixed place, counts as a read only in the lanes that may keep its value.
void Machine::check_speculated_loads(const Step& select, LaneMask lanes) {
  const int pc = site_.pc;
  const Lanes condition = read(select.sources[2], lanes);
  const LaneMask is_false = lanes_equal_to(condition.bits, 0, width_);
  std::erase_if(speculated_, [&](const Speculated& speculated) {
    auto [load, place, read_anyway] = speculated;
    if (load->kept_by != pc) return false;
    set_pc(static_cast<int>(load - decoded_.steps.data()));
    const LaneMask keeping = read_anyway | condition.shadow->tracked |
                             (load->kept_if[false] ? is_false : 0) |
                             (load->kept_if[true] ? ~is_false : 0);
    const int size = size_of(load->operation.type);
    for (int i = 0; i < load->instruction->elements; ++i, place.offset += size) {
      for (const int lane : EachLane(keeping & lanes)) check_read(place, size, lane);
    }
    return true;
  });
  set_pc(pc);
}

inline void Machine::prepare_write(Place place, int size) {
  if (place.allocation->first_input != kNoTerm) throw InputWritten{};
  place.allocation->fit_granule(size);
}

[[gnu::always_inline]] inline void Machine::store(const Instruction& instruction, Place place,
                                                  int size, int lane, Value value) {
  if (place.allocation->space != Space::Local) {
    if (instruction.order <= Order::Volatile) {
      check_write(place, size, lane, value);
    } else {
      check_atomic(place, size, lane,
                   Access::Writes | (pool_[value.term].traits & Term::OnInput ? 0 : Access::Flag));
    }
    ordering_.forget(place.key());
    if (instruction.order != Order::Weak) {
      ordering_.publish(block_->clocks, thread_of(lane), place.key(), instruction.order,
                        instruction.scope);
    }
    // Only a thread that has been seen to poll cares.
    if (spun_) memory_changes_ += value.bits != place.allocation->bits_at(place.offset, size);
  }
  place.allocation->write(place.offset, size, value);
}

void Machine::execute_store(const Step& step, LaneMask lanes) {
  const Instruction& instruction = *step.instruction;
  const int size = size_of(step.operation.type);
  const Bits* addresses = read_steering(step.sources[0], lanes, "an address");
  std::array<Lanes, 4> values;
  // Tells one round of a loop from the next.
  if (lockstep_ && instruction.order == Order::Volatile) ordering_.tick();
  for (int i = 0; i < instruction.elements; ++i) values[i] = read(step.sources[1 + i], lanes);
  const Region region = common_region(instruction, addresses, lanes);
  const bool backward = options_.schedule == Schedule::Backward;
  for (LaneMask left = lanes; left != 0;) {
    const int lane = backward ? last_lane(left) : first_lane(left);
    left ^= lane_bit(lane);
    Place place = region.allocation ? region.place_of(addresses[lane])
                                    : locate(instruction, addresses[lane], lane);
    prepare_write(place, size);
    for (int i = 0; i < instruction.elements; ++i, place.offset += size) {
      store(instruction, place, size, lane, low_bytes_of(values[i][lane], size));
    }
  }
  for (int i = 0; options_.observer && i < instruction.elements; ++i)
    observe(step.sources[1 + i], lanes);
}

void Machine::execute_atomic(const Step& step, LaneMask lanes) {
  const Instruction& instruction = *step.instruction;
  const int size = size_of(step.operation.type);
  const Bits* addresses = read_steering(step.sources[0], lanes, "an address");
  const Lanes operands = read(step.sources[1], lanes);
  const Lanes replacements = read(step.sources[2], lanes);
  const bool commutes = instruction.combine <= Combine::Xor;
  run_.float_order_varies |= is_float(step.operation.type) && instruction.combine == Combine::Add;
  Gathered result;
  for (int turn = 0; turn < width_; ++turn) {
    const int lane = in_turn(turn, width_);
    if (!has_lane(lanes, lane)) continue;
    const Place place = locate(instruction, addresses[lane], lane);
    prepare_write(place, size);
    const Value old = load_at(place, size, lane);
    Value value = updated(pool_, instruction, place.allocation->space, old, operands[lane],
                          replacements[lane]);
    const bool signal = (pool_[value.term].traits & Term::OnInput) == 0;
    ordering_.observe(block_->clocks, thread_of(lane), place.key(), instruction.order,
                      instruction.scope);
    if (place.allocation->space != Space::Local) {
      check_atomic(
          place, size, lane,
          Access::Writes | (commutes ? Access::Commutes : 0) | (signal ? Access::Flag : 0));
    }
    ordering_.publish(block_->clocks, thread_of(lane), place.key(), instruction.order,
                      instruction.scope);
    value.bits &= low_bits(8 * size);
    memory_changes_ += value.bits != old.bits;
    place.allocation->write(place.offset, size, value);
    note_poll(place, old.bits);
    if (step.results[0].present())
      result.set(lane, {old.bits, pool_.scheduled(pool_.or_constant(old.term, old.bits), size)});
  }
  write(step.results[0], lanes, result);
}

std::vector<Machine::Place> Machine::local_targets(const Step& step, int lane, TermId cause) {
  const Instruction& instruction = *step.instruction;
  if (step.operation.opcode != Opcode::Store && step.operation.opcode != Opcode::Atomic) return {};
  const Bits address = read_steering(step.sources[0], lane_bit(lane), "an address")[lane];
  if (!is_local(instruction, address)) halt_on_poison(cause, lane, "whether it stores");
  const int size = size_of(step.operation.type);
  std::vector<Place> places{locate(instruction, address, lane)};
  prepare_write(places[0], size);
  for (int i = 1; i < instruction.elements; ++i)
    places.push_back({places[0].allocation, places[0].offset + i * size});
  return places;
}

}  // namespace redfuzz::sim
