// Where one run's buffers lie in an arena: each aligned to 256 bytes, with guard bytes all round.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/contract.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

// For one contract, which must outlive it. An *instance* is one input's copy of all the buffers.
class InstanceLayout {
 public:
  explicit InstanceLayout(const Contract& contract);

  std::size_t size() const { return size_; }
  std::size_t offset_of(int buffer) const { return places_[buffer].offset; }

  // Guards, and the buffers that `input` leaves empty, get poison. It differs from one instance to
  // the next, because any one pattern is some operator's identity or some input's right answer.
  void fill(std::uint8_t* start, int instance, const Memory& input) const;

  // Copies out the buffers that expectations name as outputs.
  void read_outputs(const std::uint8_t* start, Memory& output) const;

  std::optional<Finding> find_broken_guard(const std::uint8_t* start, int instance) const;

 private:
  struct Place {
    std::size_t offset, size;
  };

  const Contract& contract_;
  std::vector<Place> places_;
  std::size_t size_ = 0;
};

}  // namespace redfuzz
