// Names for a workload's instructions, in the terms of the user's source.
#pragma once

#include <string>

#include "ir/term.hpp"
#include "ir/workload.hpp"
#include "model/verdict.hpp"

namespace redfuzz {

inline const Instruction& instruction_at(const Workload& workload, SiteId id) {
  return workload.programs[id.launch].code[id.pc];
}

Site site_of(const Workload& workload, SiteId id, std::string what);

// "rows.cu:12", or for the built-in lowering "instruction 40 (second stage)".
std::string place_of(const Workload& workload, SiteId id);

}  // namespace redfuzz
