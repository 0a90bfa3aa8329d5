#include "sim/term_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "model/error.hpp"

namespace redfuzz::sim {
namespace {

using TermKind = Term::Kind;

std::size_t hash_of(const Term& term) {
  const Bits head = static_cast<Bits>(term.kind) << 8 | static_cast<Bits>(term.operation.opcode);
  const Bits first = term.args[0] | Bits{term.args[1]} << 32;
  const Bits second = term.args[2] | Bits{term.args[3]} << 32;
  const Bits mixed = (first + (head << 48)) * 0x9e3779b97f4a7c15 + second * 0xc2b2ae3d27d4eb4f;
  return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93 >> 32;
}

bool same_term(const Term& a, const Term& b) {
  return std::memcmp(&a.args, &b.args, sizeof a.args) == 0 && a.kind == b.kind &&
         a.operation == b.operation;
}

bool is_select(const Term& term) {
  return term.kind == TermKind::Apply && term.operation.opcode == Opcode::Select;
}

Operation select_of_size(int bytes) {
  return {Opcode::Select, unsigned_of_size(std::bit_ceil(static_cast<unsigned>(bytes)))};
}

}  // namespace

TermPool::TermPool(std::size_t expected, std::size_t limit)
    : table_(std::bit_ceil(2 * expected + 64)), limit_(limit) {
  terms_.reserve(2 * expected + 64);
  terms_.emplace_back();
  zero_ = intern({});
}

TermId TermPool::append(const Term& term) {
  if (terms_.size() >= limit_) {
    throw CannotCheck(
        fmt::format("the kernel computes more than {} distinct values, the limit for "
                    "buffers of this size; is there an endless loop?",
                    limit_));
  }
  terms_.push_back(term);
  terms_.back().site = site_;
  return terms_.size() - 1;
}

TermId TermPool::intern(const Term& term) {
  const std::size_t wrap = table_.size() - 1;
  std::size_t slot = hash_of(term) & wrap;
  for (; table_[slot] != kNoTerm; slot = (slot + 1) & wrap) {
    if (same_term(terms_[table_[slot]], term)) return table_[slot];
  }
  const TermId id = table_[slot] = append(term);
  if (++interned_ * 2 > table_.size()) grow_table();
  return id;
}

void TermPool::grow_table() {
  table_.assign(table_.size() * 4, kNoTerm);
  const std::size_t wrap = table_.size() - 1;
  for (TermId id = 1; id < terms_.size(); ++id) {
    const TermKind kind = terms_[id].kind;
    if (kind == TermKind::Input || kind == TermKind::Poison || kind == TermKind::Scheduled)
      continue;
    std::size_t slot = hash_of(terms_[id]) & wrap;
    while (table_[slot] != kNoTerm) slot = (slot + 1) & wrap;
    table_[slot] = id;
  }
}

TermId TermPool::inputs(int buffer, std::int64_t count, int size) {
  const TermId first = terms_.size();
  terms_.resize(first + count, {.kind = TermKind::Input,
                                .bytes = byte_range(0, size),
                                .traits = Term::OnInput,
                                .args = {static_cast<TermId>(buffer)}});
  for (std::int64_t i = 0; i < count; ++i) terms_[first + i].args[1] = i;
  return first;
}

TermId TermPool::constant(Bits value) {
  if (value == 0) return zero_;
  Term term{.args = {static_cast<TermId>(value), static_cast<TermId>(value >> 32)}};
  for (int byte = 0; byte < 8; ++byte) term.bytes |= ((value >> 8 * byte & 0xff) != 0) << byte;
  return intern(term);
}

TermId TermPool::poison(const PoisonOrigin& origin, int size) {
  return append(
      {.kind = TermKind::Poison,
       .bytes = byte_range(0, size),
       .poison = byte_range(0, size),
       .args = {static_cast<TermId>(origin.cause), origin.thread, origin.source, origin.offset}});
}

PoisonOrigin TermPool::origin_of(TermId poison) const {
  const auto& args = terms_[poison].args;
  return {static_cast<PoisonOrigin::Cause>(args[0]), args[1], args[2], args[3]};
}

TermId TermPool::poison_source(TermId id) const {
  while (terms_[id].kind != TermKind::Poison) {
    id = *std::find_if(terms_[id].args.begin(), terms_[id].args.begin() + terms_[id].arity(),
                       [&](TermId arg) { return terms_[arg].poison != 0; });
  }
  return id;
}

TermId TermPool::spread_poison(TermId id, int size) {
  const TermId source = poison_source(id);
  if (terms_[source].size() == size) return source;
  const TermId resized = poison(origin_of(source), size);
  terms_[resized].site = terms_[source].site;
  return resized;
}

TermId TermPool::scheduled(TermId seen, int size) {
  if (terms_[seen].poison != 0) return spread_poison(seen, size);
  const auto traits = static_cast<std::uint8_t>(terms_[seen].traits | Term::OnSchedule);
  return append({.kind = TermKind::Scheduled,
                 .bytes = byte_range(0, size),
                 .traits = traits,
                 .args = {seen}});
}

TermId TermPool::apply(Operation operation, const std::array<TermId, 4>& args,
                       std::uint8_t poison) {
  Term term{.kind = TermKind::Apply,
            .operation = operation,
            .bytes = byte_range(0, size_of(operation.result_type())),
            .poison = poison,
            .args = args};
  for (const TermId arg : args) term.traits |= terms_[arg].traits;
  if (operation.opcode == Opcode::Select) {
    term.bytes = terms_[args[0]].bytes | terms_[args[1]].bytes;
    if (terms_[args[0]].poison | terms_[args[1]].poison) term.traits |= Term::MayBePoison;
  }
  return intern(term);
}

TermId TermPool::cut(TermId id, int first, int count) {
  const Term whole = terms_[id];
  const std::uint8_t bytes = whole.bytes >> first & byte_range(0, std::min(count, 8));
  if (bytes == 0) return zero_;
  count = std::bit_width(bytes);
  const std::uint8_t poison = whole.poison >> first & bytes;
  switch (whole.kind) {
    case TermKind::Constant: return constant(whole.constant() >> 8 * first & low_bits(8 * count));
    case TermKind::Poison: return spread_poison(id, count);
    case TermKind::Slice: return slice(whole.args[0], whole.args[1] + first, count);
    case TermKind::Join: {
      const int in_low = static_cast<int>(whole.args[2]) - first;
      if (in_low <= 0) return slice(whole.args[1], -in_low, count);
      if (in_low >= count) return slice(whole.args[0], first, count);
      const TermId low = slice(whole.args[0], first, in_low);
      return join(low, in_low, slice(whole.args[1], 0, count - in_low));
    }
    default: break;
  }
  // A choice between packed values is a choice between each of their parts.
  if (is_select(whole) && (terms_[whole.args[0]].kind == TermKind::Join ||
                           terms_[whole.args[1]].kind == TermKind::Join)) {
    const TermId a = slice(whole.args[0], first, count);
    const TermId b = slice(whole.args[1], first, count);
    return a == b ? a : apply(select_of_size(count), {a, b, whole.args[2]}, poison);
  }
  return intern({.kind = TermKind::Slice,
                 .bytes = bytes,
                 .poison = poison,
                 .traits = whole.traits,
                 .args = {id, static_cast<TermId>(first), static_cast<TermId>(count)}});
}

// The one term that the two parts make, or kNoTerm if they stay two.
TermId TermPool::rejoined(TermId low, int low_size, TermId high) {
  if (high == zero_) return low;
  const Term& a = terms_[low];
  const Term& b = terms_[high];
  if (a.kind == TermKind::Slice && b.kind == TermKind::Slice && a.args[0] == b.args[0] &&
      a.args[2] == static_cast<TermId>(low_size) && a.args[1] + low_size == b.args[1]) {
    return slice(a.args[0], a.args[1], low_size + b.args[2]);
  }
  if (a.kind == TermKind::Constant && b.kind == TermKind::Constant) {
    return constant(a.constant() | b.constant() << 8 * low_size);
  }
  if (a.kind == TermKind::Poison && b.kind == TermKind::Poison && a.size() == low_size) {
    return spread_poison(low, low_size + b.size());
  }
  return kNoTerm;
}

TermId TermPool::join(TermId low, int low_size, TermId high) {
  if (const TermId whole = rejoined(low, low_size, high)) return whole;
  const Term a = terms_[low];
  const Term b = terms_[high];
  const auto poison = static_cast<std::uint8_t>(a.poison | b.poison << low_size);
  // A 64-bit choice is often made half by half.
  if (is_select(a) && is_select(b) && a.args[2] == b.args[2]) {
    const TermId taken = rejoined(a.args[0], low_size, b.args[0]);
    const TermId other = rejoined(a.args[1], low_size, b.args[1]);
    if (taken != kNoTerm && other != kNoTerm) {
      return apply(select_of_size(low_size + b.size()), {taken, other, a.args[2]}, poison);
    }
  }
  return intern({.kind = TermKind::Join,
                 .bytes = static_cast<std::uint8_t>(a.bytes | b.bytes << low_size),
                 .poison = poison,
                 .traits = static_cast<std::uint8_t>(a.traits | b.traits),
                 .args = {low, high, static_cast<TermId>(low_size)}});
}

}  // namespace redfuzz::sim
