// A buffer or variable: its bytes, the term behind each, and who touched them last.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/term.hpp"
#include "model/contract.hpp"
#include "sim/ordering.hpp"
#include "sim/symbolic.hpp"

namespace redfuzz::sim {

// One access, in a list that runs from the newest back.
struct Access {
  enum Trait : std::uint8_t {
    Writes = 1,
    Commutes = 2,  // an atomic whose order among its like does not matter
    Flag = 4,      // a store that can only be a signal: fenced or atomic, and free of input data
    OneBlock = 8,  // the rest describe the list from here on
    AllCommute = 16,
    AnyWrites = 32,
    AllDeviceWide = 64,
  };

  ThreadId thread = 0;
  Time time = 0;
  SiteId site{};
  std::uint32_t next = 0;
  std::uint8_t traits = 0;

  bool is(Trait trait) const { return (traits & trait) != 0; }
};

// Describes one granule: the smallest aligned piece that has been accessed on its own.
struct Cell {
  TermId term = kNoTerm;
  std::uint32_t writes = 0, reads = 0, atomics = 0;  // lists in Allocation::accesses
  std::uint8_t term_byte = 0;                        // where in the term the granule starts
  bool defined = false;
};

struct Allocation {
  std::uint32_t name = 0;  // index into the run's names
  std::uint32_t serial = 0;
  Space space = Space::Global;
  std::int64_t size = 0;
  bool starts_defined = false;
  Bytes bytes;

  // An input that nothing writes needs no cells: element i has term first_input + i.
  TermId first_input = kNoTerm;
  int granule_shift = 3;
  std::vector<Cell> cells;  // made on first use
  std::vector<Access> accesses;

  // Makes the cells fine enough for an access of this size, which is a power of two.
  void fit_granule(int access_size) {
    if (cells.empty() || access_size < 1 << granule_shift) refine(access_size);
  }
  Cell* cells_at(std::int64_t offset) { return &cells[offset >> granule_shift]; }
  int cells_in(int access_size) const { return access_size >> granule_shift; }

  Bits bits_at(std::int64_t offset, int count) const {
    return load_element({&bytes[offset], 1}, unsigned_of_size(count), 0);
  }

  // Bytes that were never written come back as poison from `origin`.
  [[gnu::always_inline]] Value read(TermPool& pool, std::int64_t offset, int count,
                                    const PoisonOrigin& origin) {
    const Bits bits = bits_at(offset, count);
    if (count == 1 << granule_shift) {
      if (first_input != kNoTerm)
        return {bits, static_cast<TermId>(first_input + (offset >> granule_shift))};
      const Cell& cell = *cells_at(offset);
      if (cell.defined && cell.term == kNoTerm) return {bits};
      if (cell.defined)
        return {bits, pool.unless_constant(pool.slice(cell.term, cell.term_byte, count))};
    }
    return {bits, gather_term(pool, offset, count, origin)};
  }

  void write(std::int64_t offset, int count, Value value) {
    store_element({&bytes[offset], 1}, unsigned_of_size(count), 0, value.bits);
    Cell* cell = cells_at(offset);
    for (int byte = 0; byte < count; byte += 1 << granule_shift, ++cell) {
      cell->term = value.term;
      cell->term_byte = byte;
      cell->defined = true;
    }
  }

 private:
  void refine(int access_size);
  TermId gather_term(TermPool& pool, std::int64_t offset, int count, const PoisonOrigin& origin);
};

// What never-written bytes hold: like no likely result, so a poison value stands out in a trace.
constexpr std::uint8_t kJunkByte = 0xa5;

}  // namespace redfuzz::sim
