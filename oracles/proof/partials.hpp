// What each term holds of a reduction. One pass gives every term a partial result from those of its
// operands, by the rules of the expected operator.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "ir/choice.hpp"
#include "oracles/proof.hpp"

namespace redfuzz::proof {

// An input element's place when the rows are laid end to end.
using Rank = std::uint32_t;
constexpr Rank kNoRank = std::numeric_limits<Rank>::max();

// By storage index.
std::vector<Rank> ranks_of(const Claim& claim);
// The rank of a row's first element.
inline Rank start_of(const Rows& rows, int row) {
  return rows.elements(row).data() - rows.elements(0).data();
}

enum class Flaw : std::uint8_t {
  Unknown,
  None,
  FalseIdentity,
  Narrowed,
  WrongOperator,
  NanRule,
  Order
};

struct Partial {
  // Which number of the operator's state the term is.
  enum class Part : std::uint8_t { Value, Index, Scale, Shift, ScaledShift };

  // The input or combining term that it is, in whatever width. Origins form a graph of their own.
  TermId origin = kNoTerm;
  TermId left = kNoTerm, right = kNoTerm;
  Rank first = 0, end = 0;  // bounds on its elements
  std::uint32_t count = 0;  // with repeats; stops at kNoRank
  TermId flawed = kNoTerm;  // where the flaw came in, or where an integer last lost bytes
  Flaw flaw = Flaw::Unknown;
  Part part = Part::Value;
  Type type{};                // for a float, its format
  std::uint8_t valid = 0;     // a bit for each byte of an integer that is the true result's
  std::uint8_t shift = 0;     // the true result's byte that is the term's lowest
  std::uint8_t initials = 0;  // how often it holds the initial value
  bool is_run = false;        // it holds all of first..end, as often as the operator wants
  bool rounded = false;       // to the output's type, so that it may join no other
  bool divided = false;       // by its count

  bool is_sound() const { return flaw == Flaw::None; }
  // The first flaw stays.
  void spoil(Flaw found, TermId at) {
    if (!is_sound() || found == Flaw::None) return;
    flaw = found;
    flawed = at;
  }
};

class Partials {
 public:
  // Which half is followed where a bitwise operator works on 64 bits half by half.
  enum class Half : std::uint8_t { Low, High };

  // Whether the expected operator has rules.
  static bool follows(const Claim& claim);

  Partials(const Claim& claim, const std::vector<Rank>& ranks, Half half);

  const Partial& operator[](TermId id) const { return partials_[id]; }
  // The term's partial, spoilt if it is not in the form that the output needs.
  Partial as_output(TermId id, std::int32_t length) const;

  bool counts_repeats() const { return !idempotent_; }
  bool needs_initial() const { return initial_.has_value(); }
  // Whether the term takes a pass for each half.
  bool covers_half_only(TermId id) const;

 private:
  // Each rule fills in the partial of term `id`, in place: copies cost more than the rules do. One
  // that does not apply leaves it unknown.

  // partials.cpp: what all operators share.
  void follow(TermId id);
  void follow_element(TermId id);
  void follow_slice(TermId id);
  void follow_join(TermId id);
  void follow_convert(TermId id);
  void follow_arithmetic(TermId id);
  void follow_subtraction(TermId id);
  void combine(TermId id, Operation operation, TermId a, TermId b);
  void combine_with_constant(TermId id, Operation operation, TermId operand, Bits constant);
  void unite(TermId id, const Partial& a, const Partial& b);
  // Takes over the operand's partial, and says whether it is sound.
  bool inherit(TermId id, TermId operand);
  void keep_bytes(TermId id, std::uint8_t valid);
  Flaw flaw_as_operand(Operation operation, const Partial& operand) const;
  bool is_identity(Operation operation, Bits constant) const;
  bool has_sign(const Partial& partial) const;
  int bytes_that_hold(const Partial& partial) const;
  bool is_constant(TermId id) const { return terms_[id].kind == Term::Kind::Constant; }

  // choices.cpp: compare-and-select, for extremes and their positions.
  struct Pair;
  struct Position {
    TermId first_value = kNoTerm, second_value = kNoTerm;  // origins of what it chose between
    std::int32_t least = 0, greatest = 0;                  // bounds on the index, padding included
    Rank row_start = 0;                                    // the rank that it counts from
  };
  void follow_select(TermId id);
  void follow_extreme(TermId id);
  void follow_nan_or_extreme(TermId id);
  void follow_position(TermId id);
  int role_in(Pair& pair, TermId operand, Type type) const;
  std::optional<Cases> cases_over(TermId condition, Pair& given, Pair& other) const;
  Cases possible_cases(const Pair& pair, int number) const;
  Operation extreme_of(Type type) const;
  Cases cases_first_wins(int pair) const;
  std::optional<Position> position_of(TermId index, TermId value, Type type) const;
  bool position_fits(const Partial& index, std::int32_t length) const;

  // affine.cpp
  void follow_affine(TermId id);
  void follow_affine_product(TermId id, TermId a, TermId b);
  void follow_affine_sum(TermId id, TermId a, TermId b);

  const Claim& claim_;
  const Terms& terms_;
  const std::vector<Rank>& ranks_;
  const Op op_;
  const NanRule nan_;
  const Opcode opcode_;  // of the instruction that combines two partial results
  const bool extreme_, idempotent_, high_half_;
  const Type input_, accumulator_;
  const Type result_;            // the type of the output, or for an index that of the input
  Type domain_;                  // one that holds every operand of a minimum or maximum
  std::optional<Bits> initial_;  // unless it is the identity
  std::vector<Partial> partials_;
  std::vector<Position> positions_;  // by term
};

// The value that changes nothing, for an operator's instruction on a type.
Bits identity_of(Opcode opcode, Type type);
Opcode opcode_of(Op op);

}  // namespace redfuzz::proof
