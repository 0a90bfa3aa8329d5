// One self-contained page, with no script and nothing to fetch.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/summary.hpp"

namespace redfuzz {

struct Listing {
  std::string name;
  std::string text;
  std::set<int> guilty;  // lines, from 1
};

// What the page shows of a finding beyond its record.
struct Exhibit {
  std::vector<Listing> listings;
  std::string trace;
};

// `exhibits` has one entry a finding.
std::string summary_html(const Summary& summary, std::span<const Exhibit> exhibits);

}  // namespace redfuzz
