// Makes terms. Equal ones get one id, and cutting a value into bytes and putting it back together
// gives the term it started as, so packing leaves no trace.
#pragma once

#include <cstddef>
#include <cstdint>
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

  // The id of this very term.
  TermId intern(const Term& term);
  TermId constant(Bits value);
  TermId poison(const PoisonOrigin& origin, int size);
  TermId scheduled(TermId seen, int size);
  // `poison` is the result's undefined bytes.
  TermId apply(Operation operation, const std::array<TermId, 4>& args, std::uint8_t poison = 0);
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
  TermId cut(TermId id, int first, int count);
  TermId rejoined(TermId low, int low_size, TermId high);
  TermId append(const Term& term);
  void grow_table();

  Terms terms_;
  std::vector<TermId> table_;  // open addressing; a power of two long
  std::size_t interned_ = 0;
  std::size_t limit_;
  SiteId site_{};
  TermId zero_ = kNoTerm;
};

}  // namespace redfuzz::sim
