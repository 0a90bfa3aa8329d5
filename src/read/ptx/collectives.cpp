// Barriers, and what the lanes of a warp do together.
#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

constexpr int kMask = 3;  // which source of a flat collective holds the member mask
constexpr Operand kWholeWarp = number(0xffffffff);

void cluster_barrier(Translator& t) {
  Instruction made{.operation = {Opcode::ClusterWait}, .order = Order::Acquire};
  if (t.take("arrive")) {
    made.operation.opcode = Opcode::ClusterArrive;
    made.order = t.take("release") || !t.take("relaxed") ? Order::Release : Order::Relaxed;
  } else {
    t.require(t.take("wait"));
    t.take("acquire");
  }
  made.operation.flags = t.take_flag("aligned", Aligned);
  t.expect_operands(0);
  t.emit(made);
}

void barrier(Translator& t) {
  if (t.take("cluster")) return cluster_barrier(t);
  if (t.take("warp")) {
    t.require(t.take("sync"));
    t.expect_operands(1);
    Instruction made{.operation = {Opcode::WarpBarrier}};
    made.sources[kMask] = t.source(0, Type::U32);
    return t.emit(made);
  }
  t.take("cta");
  Instruction made{.operation = {t.take("arrive") ? Opcode::BarrierArrive : Opcode::Barrier}};
  if (t.take("aligned") || t.name() == "bar") made.operation.flags = Aligned;
  const bool waits = made.operation.opcode == Opcode::Barrier;
  int first = 0;
  int end = 0;
  if (waits && t.take("red")) {
    made.vote = t.need_one<VoteMode>(kBarrierVoteNames);
    const Type type = made.vote == VoteMode::Count ? Type::U32 : Type::Pred;
    t.require(t.take_type() == type);
    first = 1;
    end = t.expect_operands(3, 4) - 1;
    made.results[0] = t.register_of(t.operand(0), type);
    made.sources[2] = t.source(end, Type::Pred);
  } else {
    t.require(!waits || t.take("sync"));
    end = t.expect_operands(waits ? 1 : 2, 2);
  }
  for (int i = first; i < end; ++i) made.sources[i - first] = t.source(i, Type::U32);
  t.emit(made);
}

// d, then sources of the given types, then the member mask.
Instruction collective(Translator& t, Operation operation, Type result,
                       std::initializer_list<Type> sources) {
  t.require(t.take("sync"));
  const int count = static_cast<int>(sources.size());
  t.expect_operands(count + 2);
  Instruction made{.operation = operation, .results = t.results_with_flag(result)};
  if (made.results[1] != kNoRegister && operation.opcode != Opcode::Shuffle &&
      operation.opcode != Opcode::MatchAll) {
    t.malformed(t.operand(0), "expected one result");
  }
  for (int i = 0; const Type type : sources) {
    made.sources[i] = t.source(i + 1, type);
    ++i;
  }
  made.sources[kMask] = t.source(count + 1, Type::U32);
  return made;
}

void shuffle(Translator& t) {
  const auto mode = t.need_one<ShuffleMode>(kShuffleNames);
  t.require(t.take("b32"));
  Instruction made = collective(t, {Opcode::Shuffle}, Type::U32, {Type::U32, Type::U32, Type::U32});
  made.shuffle = mode;
  t.emit(made);
}

void vote(Translator& t) {
  const auto mode = t.need_one<VoteMode>(kVoteNames);
  const Type type = mode == VoteMode::Ballot ? Type::U32 : Type::Pred;
  t.require(t.take_type() == type);
  Instruction made = collective(t, {Opcode::Vote, type}, type, {Type::Pred});
  made.vote = mode;
  t.emit(made);
}

void reduce_in_warp(Translator& t) {
  const auto combine = t.need_one<Combine>(kCombineNames);
  const Type type = t.take_type();
  const bool is_extreme = combine == Combine::Min || combine == Combine::Max;
  t.require(size_of(type) == 4 && (is_float(type) ? is_extreme : combine <= Combine::Xor));
  const bool magnitudes = is_float(type) && t.take("abs");
  Instruction made = collective(t, {Opcode::Redux, type}, type, {type});
  made.combine = combine;
  if (magnitudes) made.sources[0] = t.compute({Opcode::Abs, type}, made.sources[0]);
  t.emit(made);
}

void match(Translator& t) {
  const bool all = t.take("all");
  const Type type = t.take_type();
  t.require((all || t.take("any")) && (type == Type::U32 || type == Type::U64));
  t.emit(collective(t, {all ? Opcode::MatchAll : Opcode::MatchAny, type}, Type::U32, {type}));
}

void active_mask(Translator& t) {
  t.require(t.take("b32"));
  t.expect_operands(1);
  t.emit(
      {.operation = {Opcode::ActiveMask}, .results = only(t.register_of(t.operand(0), Type::U32))});
}

// The lowest lane is elected.
void elect(Translator& t) {
  t.require(t.take("sync"));
  t.expect_operands(2);
  const auto results = t.results_with_flag(Type::U32);
  t.unguarded([&] {
    const Register present = t.fresh(Type::U32);
    t.emit({.operation = {Opcode::Vote},
            .results = only(present),
            .sources = {number(1), {}, {}, t.source(1, Type::U32)},
            .vote = VoteMode::Ballot});
    const Operand leader =
        t.compute({Opcode::LeadingZeros}, t.compute({Opcode::BitReverse}, Operand::of(present)));
    t.assign(results[0], {Opcode::Move}, leader);
    t.assign(results[1], {Opcode::Compare}, leader, t.special(Special::Lane));
  });
}

Operand from_lane(Translator& t, Operand value, Operand lane) {
  const Register result = t.fresh(Type::U32);
  t.emit({.operation = {Opcode::Shuffle},
          .results = only(result),
          .sources = {value, lane, number(31), kWholeWarp},
          .shuffle = ShuffleMode::Index});
  return Operand::of(result);
}

// In an 8x8 matrix of 16-bit elements, a lane holds two neighbours of one row.
struct Fragment {
  Operand row;
  Operand pair;  // which of the row's four

  explicit Fragment(Translator& t) {
    const Operand lane = t.special(Special::Lane);
    row = t.compute({Opcode::ShiftRight}, lane, number(2));
    pair = t.compute({Opcode::And}, lane, number(3));
  }
};

// The access to the lane's part of a matrix: both elements, or if transposed the one in `half`.
// Lane 8m + r has the address of row r of matrix m.
Instruction matrix_access(Translator& t, const Fragment& own, Operand rows, int matrix,
                          std::optional<int> half) {
  const Operand owner =
      half ? t.compute({Opcode::MulAdd}, own.pair, number(2), number(8 * matrix + *half))
           : t.compute({Opcode::Add}, own.row, number(std::int64_t{8} * matrix));
  const Operand row = from_lane(t, rows, owner);
  const Operand misaligned =
      t.compare(Relation::Ne, Type::U32, t.compute({Opcode::And}, row, number(15)), number(0));
  t.emit({.operation = {Opcode::Trap}, .guard = holder_of(misaligned)});
  return {.operation = {t.name() == "ldmatrix" ? Opcode::Load : Opcode::Store,
                        half ? Type::U16 : Type::U32},
          .sources = {t.compute({Opcode::MulAdd}, half ? own.row : own.pair, number(half ? 2 : 4),
                                row)},
          .space = Space::Shared};
}

// ldmatrix and stmatrix.
void transfer_matrices(Translator& t) {
  t.require(t.take("sync") && t.take("aligned") && t.take("m8n8") && t.take("b16"));
  const int count = 1 << t.need_one<int>(name_list("x1", "x2", "x4"));
  const bool transposed = t.take("trans");
  const Format format = transposed ? Format{Type::U16, 2} : Format{};
  Space space = t.take_space();
  t.require(space == Space::Shared || space == Space::Generic);
  t.expect_operands(2);
  const bool loads = t.name() == "ldmatrix";
  const auto registers = t.elements(loads ? 0 : 1, count);
  t.unguarded([&] {
    Operand address = t.address_value(loads ? 1 : 0, space);
    const Register rows = t.fresh(Type::U64);
    t.emit({.operation = {space == Space::Generic ? Opcode::FromGeneric : Opcode::Move, Type::U64},
            .results = only(rows),
            .sources = {address},
            .space = Space::Shared});
    const Fragment own(t);
    for (int matrix = 0; matrix < count; ++matrix) {
      const auto transfer = [&](int half) {
        Instruction access = matrix_access(t, own, Operand::of(rows), matrix,
                                           transposed ? std::optional(half) : std::nullopt);
        if (loads) {
          access.results[0] = t.fresh(format.type);
        } else {
          access.sources[1] = lane_of(t, format, t.value_of(registers[matrix], Type::U32), half);
        }
        t.emit(access);
        return Operand::of(access.results[0]);
      };
      if (loads) t.set(registers[matrix], Type::U32, over_lanes(t, format, transfer));
      for (int half = 0; !loads && half < format.lanes; ++half) transfer(half);
    }
  });
}

void transpose_matrix(Translator& t) {
  t.require(t.take("sync") && t.take("aligned") && t.take("m8n8") && t.take("trans") &&
            t.take("b16"));
  t.expect_operands(2);
  const Fragment own(t);
  const Operand value = t.source(1, Type::U32);
  const Operand first = t.compute({Opcode::MulAdd}, own.pair, number(8),
                                  t.compute({Opcode::ShiftRight}, own.row, number(1)));
  const Operand side = t.compute({Opcode::And}, own.row, number(1));
  t.set(Type::U32, over_lanes(t, {Type::U16, 2}, [&](int half) {
          const Operand lane = t.compute({Opcode::Add}, first, number(std::int64_t{4} * half));
          return t.compute({Opcode::Unpack, Type::U16}, from_lane(t, value, lane), side);
        }));
}

}  // namespace

std::span<const Rule> collective_rules() {
  static constexpr auto kRules = std::to_array<Rule>({
      {"bar", barrier},
      {"barrier", barrier},
      {"shfl", shuffle},
      {"vote", vote},
      {"redux", reduce_in_warp},
      {"match", match},
      {"activemask", active_mask},
      {"elect", elect},
      {"ldmatrix", transfer_matrices},
      {"stmatrix", transfer_matrices},
      {"movmatrix", transpose_matrix},
  });
  return kRules;
}

}  // namespace redfuzz::ptx
