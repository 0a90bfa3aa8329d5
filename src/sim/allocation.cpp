#include "sim/allocation.hpp"

#include <algorithm>

namespace redfuzz::sim {

void Allocation::refine(int access_size) {
  const int shift = std::countr_zero(static_cast<unsigned>(access_size));
  std::vector<Cell> finer((size >> shift) + 1, {.defined = starts_defined});
  for (std::size_t i = 0; i < finer.size() && !cells.empty(); ++i) {
    finer[i] = *cells_at(static_cast<std::int64_t>(i) << shift);
    finer[i].term_byte += (i << shift) % (std::size_t{1} << granule_shift);
  }
  if (cells.empty()) {
    accesses.reserve(std::min<std::size_t>(4 * finer.size(), 1 << 12));
    accesses.resize(1);
  }
  bytes.resize(size, kJunkByte);
  cells = std::move(finer);
  granule_shift = shift;
}

TermId Allocation::gather_term(TermPool& pool, std::int64_t offset, int count,
                               const PoisonOrigin& origin) {
  const int granule = 1 << granule_shift;
  TermId whole = kNoTerm;
  for (int done = 0; done < count;) {
    const std::int64_t at = offset + done;
    int length = std::min(granule, count);
    TermId part = kNoTerm;
    if (first_input != kNoTerm) {
      part = pool.slice(first_input + (at >> granule_shift), at % granule, length);
    } else if (const Cell* cell = cells_at(at); !cell->defined) {
      while (done + length < count && !cells_at(at + length)->defined) length += granule;
      part =
          pool.poison({origin.cause, origin.thread, name, static_cast<std::uint32_t>(at)}, length);
    } else if (cell->term == kNoTerm) {
      part = pool.constant(bits_at(at, length));
    } else {
      while (done + length < count && cells_at(at + length)->term == cell->term &&
             cells_at(at + length)->term_byte == cell->term_byte + length) {
        length += granule;
      }
      part = pool.slice(cell->term, cell->term_byte, length);
    }
    whole = done == 0 ? part : pool.join(whole, done, part);
    done += length;
  }
  return pool.unless_constant(whole);
}

}  // namespace redfuzz::sim
