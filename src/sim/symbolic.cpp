#include "sim/symbolic.hpp"

#include <algorithm>
#include <utility>

#include "sim/alu.hpp"

namespace redfuzz::sim {
namespace {

bool is_constant(const TermPool& pool, TermId id) { return pool[id].kind == Term::Kind::Constant; }

bool is_one(const TermPool& pool, TermId id) {
  return is_constant(pool, id) && pool[id].constant() == 1;
}

TermId applied(TermPool& pool, Operation operation, Args args);

// A value of `size` bytes, each taken from the same place in `b` if `from_b` says so, else in `a`.
TermId mix_bytes(TermPool& pool, TermId a, TermId b, unsigned from_b, int size) {
  TermId mixed = kNoTerm;
  for (int first = 0; first < size;) {
    const bool in_b = (from_b >> first & 1) != 0;
    const int run = std::min(size - first, std::countr_zero((in_b ? ~from_b : from_b) >> first));
    const TermId part = pool.slice(in_b ? b : a, first, run);
    mixed = first == 0 ? part : pool.join(mixed, first, part);
    first += run;
  }
  return mixed;
}

TermId sign_extended(TermPool& pool, TermId narrow, int from_size, Type to) {
  if (from_size >= size_of(to)) return narrow;
  if (pool[narrow].size() < from_size) return narrow;
  if (!std::has_single_bit(static_cast<unsigned>(from_size))) return kNoTerm;
  const Operation convert{Opcode::Convert, signed_of_size(size_of(to)), signed_of_size(from_size)};
  if (is_constant(pool, narrow)) return pool.constant(evaluate(convert, pool[narrow].constant()));
  return pool[narrow].poison ? pool.spread_poison(narrow, size_of(to))
                             : pool.apply(convert, {narrow});
}

TermId field_of(TermPool& pool, TermId whole, int first, int count, Type type) {
  const TermId field = pool.slice(whole, first, count);
  return is_signed(type) ? sign_extended(pool, field, count, type) : field;
}

TermId permuted(TermPool& pool, TermId a, TermId b, Bits selector) {
  const auto bytes_at = [&](int index, int count) {
    return pool.slice(index < 4 ? a : b, index % 4, count);
  };
  const int lowest = static_cast<int>(selector & 7);
  if ((selector & 0xffff) == 0x8880U + 0x1111U * lowest) {
    return sign_extended(pool, bytes_at(lowest, 1), 1, Type::I32);
  }
  if (lowest % 2 == 0 && (selector & 0xffff) == 0x9910U + 0x1111U * lowest) {
    return sign_extended(pool, bytes_at(lowest, 2), 2, Type::I32);
  }
  TermId result = kNoTerm;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    TermId byte = bytes_at(static_cast<int>(selector & 7), 1);
    if (selector & 8) byte = pool.slice(sign_extended(pool, byte, 1, Type::I16), 1, 1);
    result = i == 0 ? byte : pool.join(result, i, byte);
  }
  return result;
}

// And and Or with a constant whose every byte either keeps or overrides.
TermId masked(TermPool& pool, Operation operation, TermId value, TermId mask) {
  const Bits bits = pool[mask].constant();
  const Bits keeping = (operation.opcode == Opcode::And ? bits : ~bits) & mask_of(operation.type);
  if (keeping == mask_of(operation.type)) return value;
  unsigned kept = 0;
  for (int byte = 0; byte < size_of(operation.type); ++byte) {
    const Bits part = keeping >> 8 * byte & 0xff;
    if (part != 0 && part != 0xff) return kNoTerm;
    kept |= (part & 1) << byte;
  }
  return mix_bytes(pool, mask, value, kept, size_of(operation.type));
}

// A predicate that was turned into one of two numbers, and is now tested for which, or kNoTerm.
TermId as_stored_predicate(TermPool& pool, Operation compare, const Args& args) {
  const Term select = pool[args[0]];
  if ((compare.relation != Relation::Eq && compare.relation != Relation::Ne) ||
      select.kind != Term::Kind::Apply || select.operation.opcode != Opcode::Select ||
      !is_constant(pool, args[1]) || !is_constant(pool, select.args[0]) ||
      !is_constant(pool, select.args[1])) {
    return kNoTerm;
  }
  const Bits if_true = evaluate(compare, pool[select.args[0]].constant(), pool[args[1]].constant());
  const Bits if_false =
      evaluate(compare, pool[select.args[1]].constant(), pool[args[1]].constant());
  if (if_true == if_false) return pool.constant(if_true);
  return if_true ? select.args[2] : pool.apply({Opcode::Not, Type::Pred}, {select.args[2]});
}

// LLVM adds a value that came in halves as (x + low) + (high << 32). Gives x + value, or kNoTerm.
TermId with_halves_rejoined(TermPool& pool, Operation add, TermId sum, TermId half) {
  const auto is_half = [&](TermId id) {
    return !is_constant(pool, id) && (pool[id].bytes == 0x0f || pool[id].bytes == 0xf0);
  };
  const Term inner = pool[sum];
  if (!is_half(half) || !is_plain_sum(inner) || size_of(inner.operation.type) != 8) return kNoTerm;
  for (const int i : {0, 1}) {
    if (!is_half(inner.args[i]) || pool[inner.args[i]].bytes == pool[half].bytes) continue;
    return applied(pool, add,
                   {inner.args[1 - i], mix_bytes(pool, inner.args[i], half, pool[half].bytes, 8)});
  }
  return kNoTerm;
}

// The result of an integer operation that amounts to moving whole bytes, or kNoTerm.
TermId as_byte_move(TermPool& pool, Operation operation, const Args& args) {
  const auto [a, b, c, d] = args;
  const int size = size_of(operation.type);
  // A constant count of bits in whole bytes, or -1.
  const auto bytes_in = [&](TermId count, int most) {
    const Bits bits = pool[count].constant();
    const bool whole = is_constant(pool, count) && bits % 8 == 0 && bits <= Bits{8} * most;
    return whole ? static_cast<int>(bits / 8) : -1;
  };
  switch (operation.opcode) {
    case Opcode::Convert:
      if (!is_integer(operation.from) || operation.has(Saturate)) return kNoTerm;
      if (size <= size_of(operation.from) || !is_signed(operation.from)) {
        return pool.slice(a, 0, size);
      }
      return sign_extended(pool, a, size_of(operation.from), operation.type);
    case Opcode::Compare: return as_stored_predicate(pool, operation, args);
    case Opcode::Mul:
      if (pool[a].bytes == 0 || pool[b].bytes == 0) return pool.constant(0);
      return is_one(pool, a) ? b : is_one(pool, b) ? a : kNoTerm;
    case Opcode::MulAdd: {
      const Operation multiply{Opcode::Mul, operation.type};
      if (pool[c].bytes == 0) return applied(pool, multiply, {a, b});
      const TermId product = as_byte_move(pool, multiply, {a, b});
      return product == kNoTerm ? kNoTerm
                                : applied(pool, {Opcode::Add, operation.type}, {product, c});
    }
    case Opcode::And:
    case Opcode::Or:
      if (is_constant(pool, a) || is_constant(pool, b)) {
        const bool a_is_mask = is_constant(pool, a);
        const TermId result = masked(pool, operation, a_is_mask ? b : a, a_is_mask ? a : b);
        if (result != kNoTerm) return result;
      }
      if (operation.opcode == Opcode::And) return kNoTerm;
      [[fallthrough]];
    case Opcode::Xor:
    case Opcode::Add:
      if (operation.has(Saturate)) return kNoTerm;
      if (operation.opcode == Opcode::Add && size == 8 && pool[a].bytes != pool[b].bytes) {
        const TermId sum = pool[a].bytes > pool[b].bytes ? a : b;
        if (const TermId whole = with_halves_rejoined(pool, operation, sum, sum ^ a ^ b))
          return whole;
      }
      if (pool[a].bytes & pool[b].bytes) return kNoTerm;
      if (pool[a].bytes == 0 || pool[b].bytes == 0) return pool[a].bytes == 0 ? b : a;
      // A constant stays an operand, so that the proof can name it.
      if (is_constant(pool, a) || is_constant(pool, b)) return kNoTerm;
      return mix_bytes(pool, a, b, pool[b].bytes, size);
    case Opcode::ShiftLeft:
      if (const int by = bytes_in(b, size - 1); by > 0) {
        return pool.join(pool.constant(0), by, pool.slice(a, 0, size - by));
      }
      return pool[b].bytes == 0 ? a : kNoTerm;
    case Opcode::ShiftRight: {
      const int by = bytes_in(b, size - 1);
      return by < 0 ? kNoTerm : field_of(pool, a, by, size - by, operation.type);
    }
    case Opcode::BitExtract: {
      const int first = bytes_in(b, size - 1);
      const int count = first < 0 ? -1 : bytes_in(c, size - first);
      return count <= 0 ? kNoTerm : field_of(pool, a, first, count, operation.type);
    }
    case Opcode::BitInsert: {
      const int first = bytes_in(c, size - 1);
      const int count = first < 0 ? -1 : bytes_in(d, size - first);
      if (count <= 0) return kNoTerm;
      TermId field = pool.slice(a, 0, count);
      if (first > 0) field = pool.join(pool.constant(0), first, field);
      return mix_bytes(pool, b, field, byte_range(first, count), size);
    }
    case Opcode::FunnelLeft:
    case Opcode::FunnelRight: {
      const int by = bytes_in(c, 3);
      if (by < 0) return kNoTerm;
      return pool.slice(pool.join(a, 4, b), operation.opcode == Opcode::FunnelLeft ? 4 - by : by,
                        4);
    }
    case Opcode::Permute:
      return is_constant(pool, c) ? permuted(pool, a, b, pool[c].constant()) : kNoTerm;
    default: return kNoTerm;
  }
}

// The result's bytes that undefined bytes of the sources can change.
std::uint8_t poison_reach(Operation operation, std::uint8_t poison) {
  const std::uint8_t all = byte_range(0, size_of(operation.result_type()));
  if (!is_integer(operation.type) || operation.has(Saturate)) return all;
  switch (operation.opcode) {
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
    case Opcode::Not: return poison;
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Mul:
    case Opcode::MulAdd:
    case Opcode::Neg: return all & -(poison & -poison);  // carries run upward only
    default: return all;
  }
}

TermId applied_to_poison(TermPool& pool, Operation operation, Args args, std::uint8_t poison) {
  const int size = size_of(operation.result_type());
  const std::uint8_t reach = poison_reach(operation, poison);
  const TermId undefined = pool.spread_poison(
      *std::ranges::find_if(args, [&](TermId arg) { return pool[arg].poison != 0; }), size);
  if (reach == byte_range(0, size)) return undefined;
  for (TermId& arg : args) {
    if (pool[arg].poison) arg = mix_bytes(pool, arg, pool.constant(0), pool[arg].poison, size);
  }
  return mix_bytes(pool, applied(pool, operation, args), undefined, reach, size);
}

[[gnu::always_inline]] inline TermId ordered_apply(TermPool& pool, Operation operation, Args args) {
  if (commutes(operation.opcode) && args[0] > args[1]) std::swap(args[0], args[1]);
  return pool.apply(operation, args);
}

TermId applied(TermPool& pool, Operation operation, Args args) {
  if (!is_float(operation.type)) {
    if (const TermId moved = as_byte_move(pool, operation, args)) return moved;
  }
  std::uint8_t poison = 0;
  std::uint8_t traits = 0;
  for (const TermId arg : args) {
    poison |= pool[arg].poison;
    traits |= pool[arg].traits;
  }
  if (poison != 0) return applied_to_poison(pool, operation, args, poison);
  if (traits != 0) return ordered_apply(pool, operation, args);
  return pool.constant(evaluate(operation, pool[args[0]].constant(), pool[args[1]].constant(),
                                pool[args[2]].constant(), pool[args[3]].constant()));
}

TermId selected(TermPool& pool, int size, const std::array<Value, 4>& sources) {
  const auto arm = [&](int i) {
    return pool.slice(pool.or_constant(sources[i].term, sources[i].bits), 0, size);
  };
  const Value condition = sources[2];
  const int chosen = condition.bits & 1 ? 0 : 1;
  if (condition.term == kNoTerm) return sources[chosen].term == kNoTerm ? kNoTerm : arm(chosen);
  const std::array<TermId, 2> arms{arm(0), arm(1)};
  if (arms[0] == arms[1]) return arms[0];
  if (pool[condition.term].poison) return pool.spread_poison(condition.term, size);
  // No input can change a choice that the order of threads has made.
  if (!(pool[condition.term].traits & Term::OnInput)) return pool.scheduled(arms[chosen], size);
  return pool.apply({Opcode::Select, unsigned_of_size(size)}, {arms[0], arms[1], condition.term},
                    pool[arms[chosen]].poison);
}

// When as_byte_move() can have nothing to say about defined operands that fit their sizes.
enum class Computes : std::uint8_t {
  Always,
  WithoutConstants,
  OnSharedBytes,
  OnWholeOperands,
  Unknown
};

Computes when_it_computes(Operation operation) {
  switch (operation.opcode) {
    case Opcode::Move:
    case Opcode::Pack:
    case Opcode::Unpack:
    case Opcode::Select:
    case Opcode::BitInsert: return Computes::Unknown;
    case Opcode::Min:
    case Opcode::Max:
    case Opcode::Sub:
    case Opcode::Not: return Computes::Always;
    default: break;
  }
  if (is_float(operation.type)) return Computes::Always;
  switch (operation.opcode) {
    case Opcode::Compare:
    case Opcode::Mul:
    case Opcode::MulAdd:
    case Opcode::And: return Computes::WithoutConstants;
    case Opcode::Add:
      return size_of(operation.type) == 8 ? Computes::OnWholeOperands : Computes::OnSharedBytes;
    case Opcode::Or:
    case Opcode::Xor: return Computes::OnSharedBytes;
    default: return Computes::Unknown;
  }
}

// The usual case of term_of(), or kNoTerm.
template <int Arity>
[[gnu::always_inline]] inline TermId plainly_computed(TermPool& pool, Operation operation,
                                                      Computes computes, int size,
                                                      const std::array<Lanes, 4>& sources,
                                                      int lane) {
  Args args{};
  unsigned spoilt = 0;
  unsigned shared_bytes = 0xff;
  for (int i = 0; i < Arity; ++i) {
    if (has_lane(sources[i].shadow->tracked, lane)) {
      args[i] = sources[i].terms[lane];
    } else if (computes == Computes::Always) {
      args[i] = pool.constant(sources[i].bits[lane] & low_bits(8 * size));
    } else {
      return kNoTerm;
    }
    spoilt |= pool[args[i]].poison | pool[args[i]].bytes >> size;
    shared_bytes &= pool[args[i]].bytes;
  }
  if (spoilt != 0 || (computes == Computes::OnSharedBytes && shared_bytes == 0) ||
      (computes == Computes::OnWholeOperands && shared_bytes != 0xff))
    return kNoTerm;
  return ordered_apply(pool, operation, args);
}

template <class Shortcut>
[[gnu::always_inline]] inline LaneMask each_term(TermPool& pool, Operation operation,
                                                 SourceSizes sizes,
                                                 const std::array<Lanes, 4>& sources,
                                                 LaneMask lanes, TermId* results,
                                                 Shortcut shortcut) {
  for (const int lane : EachLane(lanes)) {
    TermId term = shortcut(lane);
    if (term == kNoTerm) {
      term = term_of(pool, operation, sizes,
                     {sources[0][lane], sources[1][lane], sources[2][lane], sources[3][lane]});
      if (term == kNoTerm) lanes &= ~lane_bit(lane);
    }
    results[lane] = term;
  }
  return lanes;
}

}  // namespace

SourceSizes source_sizes(Operation operation) {
  const auto size = static_cast<std::uint8_t>(size_of(operation.type));
  const auto half = static_cast<std::uint8_t>(size / 2);
  switch (operation.opcode) {
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Mul:
    case Opcode::MulHigh:
    case Opcode::Div:
    case Opcode::Rem:
    case Opcode::Min:
    case Opcode::Max:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
    case Opcode::Compare:
    case Opcode::CopySign: return {size, size};
    case Opcode::MulAdd: return {size, size, size};
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight: return {size, 4};
    case Opcode::Select: return {size, size, 1};
    case Opcode::Convert: return {static_cast<std::uint8_t>(size_of(operation.from))};
    case Opcode::Pack: return {half, half};
    case Opcode::Unpack: return {8, 4};
    case Opcode::BitExtract: return {size, 4, 4};
    case Opcode::BitInsert: return {size, size, 4, 4};
    case Opcode::Permute:
    case Opcode::FunnelLeft:
    case Opcode::FunnelRight: return {4, 4, 4};
    default: return {size};
  }
}

TermId term_of(TermPool& pool, Operation operation, SourceSizes sizes,
               const std::array<Value, 4>& sources) {
  if (operation.opcode == Opcode::Select) {
    return pool.unless_constant(selected(pool, sizes[0], sources));
  }
  Args args{};
  for (int i = 0; i < 4 && sizes[i] != 0; ++i) {
    args[i] = sources[i].term == kNoTerm ? pool.constant(sources[i].bits & low_bits(8 * sizes[i]))
                                         : pool.slice(sources[i].term, 0, sizes[i]);
  }
  const int size = size_of(operation.type);
  switch (operation.opcode) {
    case Opcode::Move: return pool.unless_constant(args[0]);
    case Opcode::Pack: return pool.unless_constant(pool.join(args[0], sizes[0], args[1]));
    case Opcode::Unpack:
      if (sources[1].term == kNoTerm && sources[1].bits < Bits{8} / size) {
        return pool.unless_constant(pool.slice(args[0], size * sources[1].bits, size));
      }
      [[fallthrough]];
    default: return pool.unless_constant(applied(pool, operation, args));
  }
}

LaneMask terms_of_lanes(TermPool& pool, Operation operation, SourceSizes sizes,
                        const std::array<Lanes, 4>& sources, LaneMask lanes, TermId* results) {
  const auto each = [&](auto shortcut) {
    return each_term(pool, operation, sizes, sources, lanes, results, shortcut);
  };
  const int size = sizes[0];
  const auto whole = [&](TermId id) { return pool[id].bytes >> size == 0 ? id : kNoTerm; };
  if (operation.opcode == Opcode::Move)
    return each([&](int lane) { return whole(sources[0].terms[lane]); });
  if (operation.opcode == Opcode::Select) {
    const Operation select{Opcode::Select, unsigned_of_size(size)};
    return each([&](int lane) {
      const TermId condition = sources[2].term(lane);
      if (condition == kNoTerm) return whole(sources[~sources[2].bits[lane] & 1].term(lane));
      const TermId a = whole(sources[0].term(lane));
      const TermId b = whole(sources[1].term(lane));
      const bool plain = a != kNoTerm && b != kNoTerm && a != b &&
                         pool[condition].traits & Term::OnInput &&
                         (pool[a].poison | pool[b].poison | pool[condition].poison) == 0;
      return plain ? pool.apply(select, {a, b, condition}) : kNoTerm;
    });
  }
  const Computes computes = when_it_computes(operation);
  if (computes == Computes::Unknown) return each([](int) { return kNoTerm; });
  const auto with_arity = [&]<int Arity>() {
    return each([&](int lane) {
      return plainly_computed<Arity>(pool, operation, computes, size, sources, lane);
    });
  };
  if (sizes[1] == 0) return with_arity.operator()<1>();
  return sizes[2] == 0 ? with_arity.operator()<2>() : with_arity.operator()<3>();
}

Value compute(TermPool& pool, Operation operation, Value a, Value b, Value c) {
  const Bits bits = evaluate(operation, a.bits, b.bits, c.bits);
  if ((a.term | b.term | c.term) == kNoTerm) return {bits};
  return {bits, term_of(pool, operation, source_sizes(operation), {a, b, c})};
}

}  // namespace redfuzz::sim
