// From a failed case to the record and the files of a finding.
#pragma once

#include <string>

#include "campaign/files.hpp"
#include "campaign/judges.hpp"
#include "report/summary.hpp"
#include "shrink/shrink.hpp"

namespace redfuzz {

struct Evidence {
  Case original;
  Finding original_finding;
  Shrunk shrunk;
};

// With the case as its own smallest.
Evidence evidence_of(const Case& failed, const Finding& finding);

// Goes on from the smallest case so far, and stops early at an interrupt. An adapter's cases come
// back with their kernels embedded.
void shrink_evidence(Evidence& evidence, const CaseSpace& space, Judges& judges);

// All but its place and its counts.
Reported reported_of(const Evidence& evidence, const std::string& signature,
                     const std::string& executors);

// The files of the finding's folder, its record aside.
FileSet finding_files(const Evidence& evidence, const Reported& reported, const Settings& settings);

}  // namespace redfuzz
