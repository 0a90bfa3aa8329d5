// What a kernel must compute, with no word on how. This is all that the oracles know.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/type.hpp"

namespace redfuzz {

enum class Op : std::uint8_t {
  Sum,
  Prod,
  Min,
  Max,
  And,
  Or,
  Xor,
  ArgMin,
  ArgMax,  // the position along the reduced axes, in row-major order
  Mean,
  Var,  // the population variance
  LogSumExp,
  Softmax,  // one result an element
  // Not commutative. A u32 or u64 is the map x -> high half * x + low half, modulo the half's
  // width; combining applies the left operand first.
  Affine,
  // An integer sum whose combiner asserts that both operands are at least 0 as signed numbers.
  // A negative element in a row of two or more must trip it, and nothing else may.
  CheckedSum,
};
constexpr auto enum_names(Op /*tag*/) {
  return name_list("sum", "prod", "min", "max", "and", "or", "xor", "argmin", "argmax", "mean",
                   "var", "logsumexp", "softmax", "affine", "checked-sum");
}

enum class Scan : std::uint8_t { None, Inclusive, Exclusive };
constexpr auto enum_names(Scan /*tag*/) { return name_list("none", "inclusive", "exclusive"); }

// For min, max, argmin and argmax. Ignore: NaN only if the whole row is. Propagate: any NaN wins.
enum class NanRule : std::uint8_t { Untried, Ignore, Propagate };
constexpr auto enum_names(NanRule /*tag*/) { return name_list("untried", "ignore", "propagate"); }

enum class TieRule : std::uint8_t { First, Last };
constexpr auto enum_names(TieRule /*tag*/) { return name_list("first", "last"); }

enum class Role : std::uint8_t {
  Input,      // takes each generated input
  Undefined,  // starts as poison: outputs and scratch
  Filled,     // starts as `fill`
};
constexpr auto enum_names(Role /*tag*/) { return name_list("input", "undefined", "filled"); }

// A tensor in its own allocation, which is aligned to 256 bytes. Gaps in the storage are undefined.
struct Buffer {
  std::string name;
  Type type = Type::F32;
  std::vector<std::int64_t> shape;
  Role role = Role::Undefined;
  std::vector<Bits> fill;             // one value for all elements, or one each
  std::vector<std::int64_t> strides;  // in elements; empty means row-major
  std::int64_t offset = 0;            // elements between the pointer passed and the first element

  std::int64_t elements() const;
  std::int64_t storage_elements() const;
  std::int64_t storage_bytes() const { return storage_elements() * size_of(type); }
  // Where the element with this row-major number is stored.
  std::int64_t storage_index(std::int64_t element) const;
  bool operator==(const Buffer&) const = default;
};

// output = op(input over axes). A *row* is the elements that reduce together, in row-major order.
// The output of a scan or softmax has the input's shape. Any other output holds one result a row,
// or has the input's shape (each element holds its own row's result), or else holds each row's
// result several times in a run.
struct Expectation {
  int output = 0;  // indices into Contract::buffers
  int input = 0;
  Op op = Op::Sum;
  std::vector<int> axes;  // ascending, not empty
  Scan scan = Scan::None;
  Type accumulator = Type::F32;  // the narrowest type that partial results may take
  NanRule nan = NanRule::Untried;
  TieRule tie = TieRule::First;
  std::optional<Bits> initial;         // of the output's type; counts once, before the row
  std::vector<std::int64_t> segments;  // lengths that cut each row into shorter ones; 0 is allowed

  bool operator==(const Expectation&) const = default;
};

struct Contract {
  std::vector<Buffer> buffers;
  std::vector<Expectation> expectations;

  bool operator==(const Contract&) const = default;
};

bool has_asserting_combiner(const Contract& contract);

// The storage of each buffer, by index. One that does not matter to the receiver may be empty.
using Bytes = std::vector<std::uint8_t>;
using Memory = std::vector<Bytes>;

inline Bits load_element(std::span<const std::uint8_t> storage, Type type, std::int64_t index) {
  Bits value = 0;
  const std::uint8_t* at = storage.data() + index * size_of(type);
  switch (size_of(type)) {  // constant sizes compile to single moves
    case 1: return *at;
    case 2: std::memcpy(&value, at, 2); return value;
    case 4: std::memcpy(&value, at, 4); return value;
    default: std::memcpy(&value, at, 8); return value;
  }
}

inline void store_element(std::span<std::uint8_t> storage, Type type, std::int64_t index,
                          Bits value) {
  std::uint8_t* at = storage.data() + index * size_of(type);
  switch (size_of(type)) {
    case 1: std::memcpy(at, &value, 1); break;
    case 2: std::memcpy(at, &value, 2); break;
    case 4: std::memcpy(at, &value, 4); break;
    default: std::memcpy(at, &value, 8);
  }
}

// "in[3,18]" for the element with this row-major number.
std::string element_name(const Buffer& buffer, std::int64_t element);

}  // namespace redfuzz
