// Makes terms. Cutting a value into bytes and putting it back together gives the term it started
// as, so packing leaves no trace. Equal constants share an id; other equal terms do when they are
// made close together, which saves work and which nothing relies on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/term.hpp"

namespace redfuzz::sim {

struct PoisonOrigin {
  enum class Cause : std::uint8_t { Register, Memory, Lane, Explicit, Disputed };

  Cause cause = Cause::Register;
  std::uint32_t thread = 0;
  std::uint32_t source = 0;  // the lane, or the index of the memory's name
  std::uint32_t offset = 0;
};

constexpr std::uint8_t byte_range(int first, int count) {
  return static_cast<std::uint8_t>(((1U << count) - 1) << first);
}

using Args = std::array<TermId, 4>;

inline bool is_plain_sum(const Term& term) {
  return term.kind == Term::Kind::Apply && term.operation.opcode == Opcode::Add &&
         is_integer(term.operation.type) && !term.operation.has(Saturate);
}

class TermPool {
 public:
  // Past `limit` terms, throws CannotCheck.
  TermPool(std::size_t expected, std::size_t limit);

  const Term& operator[](TermId id) const { return terms_[id]; }
  const Terms& all() const { return terms_; }
  Terms release() { return std::move(terms_); }

  // New terms are credited to this instruction.
  void set_site(SiteId site) { site_ = site; }

  // Terms for `count` elements in a row; returns the first.
  TermId inputs(int buffer, std::int64_t count, int size);
  void note_reader(TermId input, int thread) { terms_[input].args[2] = thread + 1; }

  TermId constant(Bits value) {
    const auto& [known, id] = recent_constants_[value * kGoldenRatio >> 58];
    return known == value ? id : find_constant(value);
  }
  TermId poison(const PoisonOrigin& origin, int size);
  TermId scheduled(TermId seen, int size);
  // `poison` is the result's undefined bytes.
  [[gnu::always_inline]] TermId apply(Operation operation, Args args, std::uint8_t poison = 0) {
    const Term& a = terms_[args[0]];
    const Term& b = terms_[args[1]];
    std::uint8_t traits = a.traits | b.traits | terms_[args[2]].traits | terms_[args[3]].traits;
    std::uint8_t bytes = byte_range(0, size_of(operation.result_type()));
    if (operation.opcode == Opcode::Select) {
      bytes = a.bytes | b.bytes;
      if (a.poison | b.poison) traits |= Term::MayBePoison;
    }
    return share(Term::Kind::Apply, operation, args, bytes, poison, traits);
  }
  TermId slice(TermId id, int first, int count) {
    return first == 0 && terms_[id].bytes >> count == 0 ? id : cut(id, first, count);
  }
  // `low` must fit in `low_size` bytes.
  TermId join(TermId low, int low_size, TermId high);

  // Registers and memory keep no term for a constant.
  TermId or_constant(TermId id, Bits value) { return id == kNoTerm ? constant(value) : id; }
  TermId unless_constant(TermId id) const {
    return terms_[id].kind == Term::Kind::Constant ? kNoTerm : id;
  }

  // The Poison term behind a term that has undefined bytes.
  TermId poison_source(TermId id) const;
  PoisonOrigin origin_of(TermId poison) const;
  // A wholly undefined value from the same source.
  TermId spread_poison(TermId id, int size);

 private:
  static constexpr Bits kGoldenRatio = 0x9e3779b97f4a7c15;
  static constexpr int kRecentBits = 10;
  struct Recent {
    std::uint32_t hash;
    TermId id;
  };

  // Takes the fields one by one: a Term built on the stack and copied costs more than all the rest.
  [[gnu::always_inline]] TermId share(Term::Kind kind, Operation operation, Args args,
                                      std::uint8_t bytes, std::uint8_t poison,
                                      std::uint8_t traits) {
    const Bits head =
        static_cast<Bits>(operation.opcode) << 8 | static_cast<Bits>(operation.relation);
    const Bits hash =
        ((args[0] | Bits{args[1]} << 32) + (args[2] + (head << 20)) * 0xc2b2ae3d27d4eb4f) *
        kGoldenRatio;
    Recent& recent = recent_[hash >> (64 - kRecentBits)];
    if (recent.hash == static_cast<std::uint32_t>(hash >> 22)) {
      const Term& old = terms_[recent.id];
      if (old.args[0] == args[0] && old.args[1] == args[1] && old.args[2] == args[2] &&
          old.args[3] == args[3] && old.kind == kind && old.operation == operation) {
        return recent.id;
      }
    }
    recent = {static_cast<std::uint32_t>(hash >> 22), static_cast<TermId>(terms_.size())};
    Term& term = append();
    term.kind = kind;
    term.operation = operation;
    term.bytes = bytes;
    term.poison = poison;
    term.traits = traits;
    for (int i = 0; i < 4; ++i) term.args[i] = args[i];
    return recent.id;
  }
  [[gnu::always_inline]] Term& append() {
    if (terms_.size() == terms_.capacity()) grow();
    Term& term = terms_.emplace_back();
    term.site = site_;
    return term;
  }
  TermId append(const Term& term);
  void grow();
  TermId find_constant(Bits value);
  TermId cut(TermId id, int first, int count);
  bool same_low_bytes(TermId part, TermId whole, int count) const;
  TermId rejoined(TermId low, int low_size, TermId high);

  static constexpr TermId kZero = 1;

  Terms terms_;
  std::size_t limit_;
  SiteId site_{};
  std::unordered_map<Bits, TermId> constants_;
  std::array<std::pair<Bits, TermId>, 64> recent_constants_;
  std::array<Recent, 1 << kRecentBits> recent_{};
};

}  // namespace redfuzz::sim
