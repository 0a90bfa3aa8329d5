// cp.async, as late as PTX allows: issuing a copy makes its destination undefined and queues the
// data in local memory, and only a wait delivers it. So a missing wait or barrier shows.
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
    const std::size_t recent = t_.jump(t_.compare(Relation::Le, Type::U32, age, pending));
    deliver(entry);
    t_.jump({}, top);
    t_.land(empty);
    t_.land(recent);
  }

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

void issue_copy(Translator& t) {
  t.require(t.take("shared") || t.take("shared::cta"));
  t.require(t.take("global"));
  const int policies = take_cache_hints(t) ? 1 : 0;
  const int count = t.expect_operands(3 + policies, 4 + policies) - policies;
  const Bits size = t.operand(2).value;
  if (t.operand(2).kind != Item::Kind::Integer || (size != 4 && size != 8 && size != 16)) {
    t.malformed(t.operand(2), "expected 4, 8 or 16");
  }
  t.unguarded([&] {
    Operand present = Operand::immediate(size);
    if (count == 4) {
      present = t.held_type(t.operand(3)) == Type::Pred
                    ? t.compute({Opcode::Select}, number(0), present, t.source(3, Type::Pred))
                    : t.source(3, Type::U32);
    }
    std::array spaces{Space::Shared, Space::Global};
    const Operand destination = t.address_value(0, spaces[0]);
    CopyQueue(t).issue(destination, t.address_value(1, spaces[1]), static_cast<int>(size), present);
  });
}

void copy(Translator& t) {
  t.require(t.take("async") && !t.take("bulk"));
  if (t.take("commit_group")) {
    t.expect_operands(0);
    CopyQueue(t).commit();
  } else if (t.take("wait_group")) {
    t.expect_operands(1);
    t.unguarded([&] { CopyQueue(t).wait(t.source(0, Type::U32)); });
  } else if (t.take("wait_all")) {
    t.expect_operands(0);
    CopyQueue(t).commit();
    t.unguarded([&] { CopyQueue(t).wait(number(0)); });
  } else {
    issue_copy(t);
  }
}

}  // namespace

std::span<const Rule> asynchronous_rules() {
  static constexpr auto kRules = std::to_array<Rule>({{"cp", copy}});
  return kRules;
}

}  // namespace redfuzz::ptx
