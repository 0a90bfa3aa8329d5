// Puts threads, memory and poison into the user's words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/sites.hpp"
#include "sim/ordering.hpp"
#include "sim/term_pool.hpp"

namespace redfuzz::sim {

class Narrator {
 public:
  // One of the two is set.
  struct Name {
    const Buffer* buffer = nullptr;
    const Variable* variable = nullptr;
  };

  explicit Narrator(const Workload& workload) : workload_(workload) {}

  std::uint32_t add_name(Name name);

  // "thread (3,1)", with "of block 2" if there are several.
  std::string thread(SiteId site, ThreadId id) const;
  std::string block(SiteId site, std::int64_t number) const;
  std::string place(SiteId site) const { return place_of(workload_, site); }
  // "in", "shared s"
  std::string allocation(std::uint32_t name) const;
  // "in[3,2]", or "shared s[26]" counted in units of the access's size.
  std::string memory(std::uint32_t name, std::int64_t offset, int size) const;

  // A finding about what one thread does at one instruction: "thread 3 <what> at <place>. <more>"
  Finding finding(FindingKind kind, const char* cause, SiteId site, ThreadId id,
                  const std::string& what, const std::string& more = "") const;
  // Completes a finding about an undefined value with where that was born.
  void add_poison_origin(Finding& finding, const TermPool& pool, TermId term) const;

 private:
  const Workload& workload_;
  std::vector<Name> names_;
};

// Marks the given lanes of the warp whose lane 0 is `first`.
void mark_lanes(Finding& finding, Mark::Kind kind, ThreadId first, LaneMask lanes);

}  // namespace redfuzz::sim
