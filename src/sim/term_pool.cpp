#include "sim/term_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/error.hpp"

namespace redfuzz::sim {
namespace {

using TermKind = Term::Kind;

bool is_select(const Term& term) {
  return term.kind == TermKind::Apply && term.operation.opcode == Opcode::Select;
}

// It leaves the low bytes as they were.
bool is_extension(const Term& term) {
  const Operation how = term.operation;
  return term.kind == TermKind::Apply && how.opcode == Opcode::Convert && is_integer(how.type) &&
         is_integer(how.from) && !how.has(Saturate);
}

// Whether `part` is the low `count` bytes of `whole`, or more of them.
bool is_low_part(const Terms& terms, TermId part, TermId whole, int count) {
  const Term& slice = terms[part];
  if (slice.kind == TermKind::Slice && slice.args[0] == whole)
    return slice.args[1] == 0 && static_cast<int>(slice.args[2]) >= count;
  return part == whole || (is_extension(terms[whole]) && terms[whole].args[0] == part &&
                           size_of(terms[whole].operation.from) >= count);
}

Operation select_of_size(int bytes) {
  return {Opcode::Select, unsigned_of_size(std::bit_ceil(static_cast<unsigned>(bytes)))};
}

}  // namespace

TermPool::TermPool(std::size_t expected, std::size_t limit) : limit_(limit) {
  terms_.reserve(std::min(expected, limit));
  terms_.resize(kZero + 1);
  constants_[0] = kZero;
  recent_constants_.fill({0, kZero});
}

void TermPool::grow() {
  if (terms_.size() >= limit_) {
    throw CannotCheck(
        fmt::format("the kernel computes more than {} values from its input, the limit for "
                    "buffers of this size; is there an endless loop?",
                    limit_));
  }
  terms_.reserve(std::min(2 * terms_.size(), limit_));
}

TermId TermPool::append(const Term& term) {
  append() = term;
  terms_.back().site = site_;
  return terms_.size() - 1;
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

TermId TermPool::find_constant(Bits value) {
  TermId& id = constants_[value];
  if (id == kNoTerm) {
    Term term{.args = {static_cast<TermId>(value), static_cast<TermId>(value >> 32)}};
    for (int byte = 0; byte < 8; ++byte) term.bytes |= ((value >> 8 * byte & 0xff) != 0) << byte;
    id = append(term);
  }
  recent_constants_[value * kGoldenRatio >> 58] = {value, id};
  return id;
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

TermId TermPool::cut(TermId id, int first, int count) {
  const Term whole = terms_[id];
  const std::uint8_t bytes = whole.bytes >> first & byte_range(0, std::min(count, 8));
  if (bytes == 0) return kZero;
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
  if (is_extension(whole) && first + count <= size_of(whole.operation.from)) {
    return slice(whole.args[0], first, count);
  }
  // A choice between packed values is a choice between each of their parts.
  if (is_select(whole) && (terms_[whole.args[0]].kind == TermKind::Join ||
                           terms_[whole.args[1]].kind == TermKind::Join)) {
    const TermId a = slice(whole.args[0], first, count);
    const TermId b = slice(whole.args[1], first, count);
    return a == b ? a : apply(select_of_size(count), {a, b, whole.args[2]}, poison);
  }
  return share(TermKind::Slice, {}, {id, static_cast<TermId>(first), static_cast<TermId>(count)},
               bytes, poison, whole.traits);
}

// Compilers take the low half of a sum from an earlier sum that has only the low half of an
// operand.
bool TermPool::same_low_bytes(TermId part, TermId whole, int count) const {
  const auto same = [&](TermId a, TermId b) { return is_low_part(terms_, a, b, count); };
  const Term& a = terms_[part];
  const Term& b = terms_[whole];
  return part == whole ||
         (is_plain_sum(a) && is_plain_sum(b) && size_of(a.operation.type) >= count &&
          ((same(a.args[0], b.args[0]) && same(a.args[1], b.args[1])) ||
           (same(a.args[0], b.args[1]) && same(a.args[1], b.args[0]))));
}

// The one term that the two parts make, or kNoTerm if they stay two.
TermId TermPool::rejoined(TermId low, int low_size, TermId high) {
  if (high == kZero) return low;
  const Term& a = terms_[low];
  const Term& b = terms_[high];
  if (a.kind == TermKind::Slice && b.kind == TermKind::Slice &&
      a.args[2] == static_cast<TermId>(low_size) && a.args[1] + low_size == b.args[1] &&
      same_low_bytes(a.args[0], b.args[0], b.args[1])) {
    return slice(b.args[0], a.args[1], low_size + b.args[2]);
  }
  if (b.kind == TermKind::Slice && b.args[1] == static_cast<TermId>(low_size) &&
      is_low_part(terms_, low, b.args[0], low_size)) {
    return slice(b.args[0], 0, low_size + b.args[2]);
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
  return share(TermKind::Join, {}, {low, high, static_cast<TermId>(low_size)},
               a.bytes | b.bytes << low_size, poison, a.traits | b.traits);
}

}  // namespace redfuzz::sim
