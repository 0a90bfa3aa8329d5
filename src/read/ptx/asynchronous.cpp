// Asynchronous copies, and the mbarrier objects that wait for them. cp.async is as late as PTX
// allows: issuing a copy makes its destination undefined and queues the data in local memory, and
// only a wait delivers it. So a missing wait or barrier shows.
#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

// When the queue is full, the oldest copy is delivered.
constexpr int kQueueLength = 64;
// An entry: 16 bytes of data, then the destination, the size and the group.
constexpr int kEntryBytes = 32;
constexpr int kEntryHeader = 16;

class CopyQueue {
 public:
  explicit CopyQueue(Translator& t)
      : t_(t),
        issued_(t.hidden_register(Hidden::CopiesIssued, Type::U32)),
        done_(t.hidden_register(Hidden::CopiesDone, Type::U32)),
        groups_(t.hidden_register(Hidden::CopyGroups, Type::U32)),
        entries_(
            t.hidden_variable(Hidden::CopyQueue, {.name = "copies in flight",
                                                  .space = Space::Local,
                                                  .size = std::int64_t{kQueueLength} * kEntryBytes,
                                                  .alignment = 16})) {}

  // `present` bytes come from the source, and zeros fill the rest.
  void issue(Operand destination, Operand source, int size, Operand present) {
    const Operand waiting = t_.compute({Opcode::Sub}, Operand::of(issued_), Operand::of(done_));
    const std::size_t has_room =
        t_.jump(t_.compare(Relation::Lt, Type::U32, waiting, number(kQueueLength)));
    deliver(oldest());
    t_.land(has_room);

    const Operand entry = entry_of(issued_);
    const int words = size / 4;
    if (present == number(size)) {
      store(Space::Local, entry, 0, words, load(Space::Global, source, 0, words));
    } else {
      const std::size_t partial =
          t_.jump(t_.compare(Relation::Lt, Type::U32, present, number(size)));
      store(Space::Local, entry, 0, words, load(Space::Global, source, 0, words));
      const std::size_t whole = t_.jump();
      t_.land(partial);
      store(Space::Local, entry, 0, words, {number(0), number(0), number(0), number(0)});
      copy_bytes(entry, source, present);
      t_.land(whole);
    }
    store(Space::Local, entry, kEntryHeader, 4,
          {destination, number(size), Operand::of(groups_), number(0)});
    const Operand undefined = t_.compute({Opcode::Undefined}, {});
    store(Space::Shared, destination, 0, words, {undefined, undefined, undefined, undefined});
    increment(issued_);
  }

  void commit() { increment(groups_); }

  // Delivers all but the latest `pending` groups, and what is not committed.
  void wait(Operand pending) {
    const std::size_t top = t_.here();
    const std::size_t empty =
        t_.jump(t_.compare(Relation::Eq, Type::U32, Operand::of(done_), Operand::of(issued_)));
    const Entry entry = oldest();
    const Operand age = t_.compute({Opcode::Sub}, Operand::of(groups_), entry.group);
    const std::size_t recent = t_.jump(t_.compare(Relation::Le, Type::I32, age, pending));
    deliver(entry);
    t_.jump({}, top);
    t_.land(empty);
    t_.land(recent);
  }

  void deliver_all() { wait(number(0xffffffff)); }

 private:
  using Words = std::array<Operand, 4>;
  struct Entry {
    Operand address, destination, size, group;
  };

  void increment(Register counter) {
    t_.assign(counter, {Opcode::Add}, Operand::of(counter), number(1));
  }

  Operand entry_of(Register counter) {
    const Operand slot = t_.compute({Opcode::And}, Operand::of(counter), number(kQueueLength - 1));
    return t_.compute({Opcode::MulAdd}, slot, number(kEntryBytes), entries_);
  }

  Words load(Space space, Operand address, int offset, int count, Type type = Type::U32) {
    Instruction access{.operation = {Opcode::Load, type},
                       .sources = {address},
                       .space = space,
                       .elements = static_cast<std::uint8_t>(count),
                       .offset = offset};
    Words words{};
    for (int i = 0; i < count; ++i) words[i] = Operand::of(access.results[i] = t_.fresh(Type::U32));
    t_.emit(access);
    return words;
  }

  void store(Space space, Operand address, int offset, int count, const Words& words,
             Type type = Type::U32) {
    Instruction access{.operation = {Opcode::Store, type},
                       .sources = {address},
                       .space = space,
                       .elements = static_cast<std::uint8_t>(count),
                       .offset = offset};
    for (int i = 0; i < count; ++i) access.sources[1 + i] = words[i];
    t_.emit(access);
  }

  void copy_bytes(Operand entry, Operand source, Operand count) {
    const Register index = holder_of(t_.compute({Opcode::Move}, number(0)));
    const std::size_t top = t_.here();
    const std::size_t done =
        t_.jump(t_.compare(Relation::Ge, Type::U32, Operand::of(index), count));
    const Words byte =
        load(Space::Global, t_.compute({Opcode::Add, Type::U64}, source, Operand::of(index)), 0, 1,
             Type::U8);
    store(Space::Local, t_.compute({Opcode::Add}, entry, Operand::of(index)), 0, 1, byte, Type::U8);
    increment(index);
    t_.jump({}, top);
    t_.land(done);
  }

  Entry oldest() {
    const Operand address = entry_of(done_);
    const Words header = load(Space::Local, address, kEntryHeader, 4);
    return {address, header[0], header[1], header[2]};
  }

  void deliver(const Entry& entry) {
    for (const int size : {4, 8, 16}) {
      const std::size_t other =
          t_.jump(t_.compare(Relation::Ne, Type::U32, entry.size, number(size)));
      store(Space::Shared, entry.destination, 0, size / 4,
            load(Space::Local, entry.address, 0, size / 4));
      t_.land(other);
    }
    increment(done_);
  }

  Translator& t_;
  Register issued_, done_, groups_;
  Operand entries_;
};

// An mbarrier is one word, changed by atomic additions. From the low end it holds the pending
// arrivals, those that each phase expects, the phase's parity and the pending bytes.
class MemoryBarrier {
 public:
  static constexpr int kCountBits = 20, kExpectedShift = 20, kParityShift = 40, kBytesShift = 42;

  // `where` has the address, order and scope.
  MemoryBarrier(Translator& t, const Instruction& where) : t_(t), where_(where) {}

  static Operand field(Translator& t, Operand word, int shift, int bits) {
    return t.compute({Opcode::BitExtract, Type::U64}, word, number(shift), number(bits));
  }
  // `count` times `unit`, as a change to the word.
  Operand times(Operand count, std::int64_t unit) const {
    return t_.compute({Opcode::Mul, Type::U64}, t_.convert(Type::U64, Type::U32, count),
                      number(unit));
  }
  Operand bytes(Operand count, int sign) const {
    return times(count, sign * (std::int64_t{1} << kBytesShift));
  }

  void reset(Operand word) const { access(Opcode::Store, Order::Weak, word); }
  Operand read() const { return access(Opcode::Load, where_.order, {}); }

  // Returns the word as it was. Whoever leaves nothing pending starts the next phase.
  Operand change(Operand by) const {
    using enum Opcode;
    const Operand old = access(Atomic, where_.order, by);
    const Operand word = t_.compute({Add, Type::U64}, old, by);
    const Operand pending = t_.compute(
        {And, Type::U64}, word, Operand::immediate(low_bits(kCountBits) | ~low_bits(kBytesShift)));
    const std::size_t incomplete = t_.jump(t_.compare(Relation::Ne, Type::U64, pending, number(0)));
    const Operand flipped =
        t_.compute({Xor, Type::U64}, word, Operand::immediate(Bits{1} << kParityShift));
    const Operand next =
        t_.compute({Add, Type::U64}, flipped, field(t_, word, kExpectedShift, kCountBits));
    access(Atomic, Order::Relaxed, t_.compute({Sub, Type::U64}, next, word));
    t_.land(incomplete);
    return old;
  }

 private:
  Operand access(Opcode opcode, Order order, Operand value) const {
    Instruction made = where_;
    made.operation = {opcode, Type::U64};
    made.order = order;
    made.sources[1] = value;
    if (opcode != Opcode::Store) made.results[0] = t_.fresh(Type::U64);
    t_.emit(made);
    return Operand::of(made.results[0]);
  }

  Translator& t_;
  Instruction where_;
};

// Takes the remaining modifiers. The address is operand `index`, of at most `most`.
MemoryBarrier take_barrier(Translator& t, Order order, int index, int least, int most) {
  Instruction where{.space = t.take_space(), .order = t.take("relaxed") ? Order::Relaxed : order};
  t.take(spelling(kOrderNames, where.order));
  where.scope = take_scope(t).value_or(Scope::Block);
  t.require(t.take("b64") && (where.space == Space::Shared || where.space == Space::Generic));
  t.expect_operands(least, most);
  t.address(index, where);
  return {t, where};
}

void arrive_at_memory_barrier(Translator& t, bool drops) {
  const bool expects_bytes = t.take("expect_tx");
  t.take("noComplete");
  const MemoryBarrier barrier = take_barrier(t, Order::Release, 1, expects_bytes ? 3 : 2, 3);
  const Operand last = t.expect_operands(2, 3) == 3 ? t.source(2, Type::U32) : number(1);
  Operand by = barrier.times(expects_bytes ? number(1) : last,
                             drops ? -1 - (1 << MemoryBarrier::kExpectedShift) : -1);
  if (expects_bytes) by = t.compute({Opcode::Add, Type::U64}, by, barrier.bytes(last, 1));
  t.set(Type::U64, barrier.change(by));
}

// The phase that was asked about is over once the parity differs from its own.
void test_memory_barrier(Translator& t, bool has_time_limit) {
  const bool by_parity = t.take("parity");
  const MemoryBarrier barrier = take_barrier(t, Order::Acquire, 1, 3, has_time_limit ? 4 : 3);
  const Operand asked = MemoryBarrier::field(t, t.source(2, by_parity ? Type::U32 : Type::U64),
                                             by_parity ? 0 : MemoryBarrier::kParityShift, 1);
  t.set(Type::Pred,
        t.compare(Relation::Ne, Type::U64, asked,
                  MemoryBarrier::field(t, barrier.read(), MemoryBarrier::kParityShift, 1)));
}

void memory_barrier(Translator& t) {
  if (t.take("arrive")) return arrive_at_memory_barrier(t, false);
  if (t.take("arrive_drop")) return arrive_at_memory_barrier(t, true);
  if (t.take("test_wait")) return test_memory_barrier(t, false);
  if (t.take("try_wait")) return test_memory_barrier(t, true);
  if (t.take("init")) {
    const MemoryBarrier barrier = take_barrier(t, Order::Weak, 0, 2, 2);
    return barrier.reset(
        barrier.times(t.source(1, Type::U32), 1 + (1 << MemoryBarrier::kExpectedShift)));
  }
  if (t.take("inval")) {
    return take_barrier(t, Order::Weak, 0, 1, 1)
        .reset(t.compute({Opcode::Undefined, Type::U64}, {}));
  }
  const bool expects = t.take("expect_tx");
  t.require(expects || t.take("complete_tx"));
  const MemoryBarrier barrier = take_barrier(t, Order::Relaxed, 0, 2, 2);
  barrier.change(barrier.bytes(t.source(1, Type::U32), expects ? 1 : -1));
}

// The thread's copies are delivered at once, and the barrier publishes them.
void arrive_after_copies(Translator& t) {
  t.require(t.take("arrive"));
  const bool counts = t.take("noinc");
  const MemoryBarrier barrier = take_barrier(t, Order::Release, 0, 1, 1);
  CopyQueue(t).deliver_all();
  barrier.change(number(counts ? -1 : 0));
}

// From global to shared memory. The issuing thread makes the copy at once, and the barrier
// publishes it.
void copy_in_bulk(Translator& t) {
  t.require(t.mnemonic().find("shared") < t.mnemonic().find("global"));
  t.require((t.take("shared::cta") || t.take("shared::cluster")) && t.take("global") &&
            t.take("mbarrier::complete_tx::bytes"));
  t.expect_operands(take_cache_hints(t) ? 5 : 4);
  Instruction store{.operation = {Opcode::Store}, .space = Space::Shared, .elements = 4};
  Instruction load{.operation = {Opcode::Load}, .space = Space::Global, .elements = 4};
  Instruction where{.space = Space::Shared, .order = Order::Release, .scope = Scope::Cluster};
  t.address(0, store);
  t.address(1, load);
  t.address(3, where);
  const Operand size = t.source(2, Type::U32);
  const Operand done = t.compute({Opcode::Move}, number(0));
  const std::size_t top = t.here();
  const std::size_t finished = t.jump(t.compare(Relation::Ge, Type::U32, done, size));
  for (int i = 0; i < 4; ++i)
    store.sources[1 + i] = Operand::of(load.results[i] = t.fresh(Type::U32));
  for (Instruction access : {load, store}) {
    access.sources[0] = t.compute({Opcode::Add, Type::U64}, access.sources[0], done);
    t.emit(access);
  }
  t.assign(holder_of(done), {Opcode::Add}, done, number(16));
  t.jump({}, top);
  t.land(finished);
  const MemoryBarrier barrier(t, where);
  barrier.change(barrier.bytes(size, -1));
}

void issue_copy(Translator& t) {
  t.require(t.take("shared") || t.take("shared::cta"));
  t.require(t.take("global"));
  const int policies = take_cache_hints(t) ? 1 : 0;
  const int count = t.expect_operands(3 + policies, 4 + policies) - policies;
  const Bits size = t.operand(2).value;
  if (t.operand(2).kind != Item::Kind::Integer || (size != 4 && size != 8 && size != 16)) {
    t.malformed(t.operand(2), "expected 4, 8 or 16");
  }
  Operand present = Operand::immediate(size);
  if (count == 4) {
    present = t.held_type(t.operand(3)) == Type::Pred
                  ? t.compute({Opcode::Select}, number(0), present, t.source(3, Type::Pred))
                  : t.source(3, Type::U32);
  }
  std::array spaces{Space::Shared, Space::Global};
  const Operand destination = t.address_value(0, spaces[0]);
  CopyQueue(t).issue(destination, t.address_value(1, spaces[1]), static_cast<int>(size), present);
}

void copy(Translator& t) {
  t.require(t.take("async"));
  if (t.take("bulk")) return copy_in_bulk(t);
  if (t.take("mbarrier")) return arrive_after_copies(t);
  if (t.take("commit_group")) {
    t.expect_operands(0);
    CopyQueue(t).commit();
  } else if (t.take("wait_group")) {
    t.expect_operands(1);
    CopyQueue(t).wait(t.source(0, Type::U32));
  } else if (t.take("wait_all")) {
    t.expect_operands(0);
    CopyQueue(t).deliver_all();
    CopyQueue(t).commit();
  } else {
    issue_copy(t);
  }
}

template <void (*Expand)(Translator&)>
void with_jumps(Translator& t) {
  t.unguarded([&] { Expand(t); });
}

}  // namespace

std::span<const Rule> asynchronous_rules() {
  static constexpr auto kRules =
      std::to_array<Rule>({{"cp", with_jumps<copy>}, {"mbarrier", with_jumps<memory_barrier>}});
  return kRules;
}

}  // namespace redfuzz::ptx
