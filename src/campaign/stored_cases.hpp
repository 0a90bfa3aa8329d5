// Case files: reading them, and holding today's verdict against the one they record.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "campaign/run_loop.hpp"
#include "report/summary.hpp"

namespace redfuzz {

struct StoredCase {
  std::string path;
  Case content;
};

// These two throw UserError. Of a finding's folder, or of a run's with one finding, load_case()
// reads the shrunk case.
StoredCase load_case(const std::string& path);
// Folders are searched to any depth for .json files, leaving out a run's own records.
std::vector<StoredCase> load_cases(std::span<const std::string> paths);

// The cases must outlive it.
Series series_of(const std::vector<StoredCase>& cases);

// The same reduction, for a subject to build as it is today.
Case rebuilt_by(Case stored, const std::string& subject, const std::string& fault);

// "proved", "tested (the path depends on the input)", "race"
std::string verdict_text(const Verdict& verdict);

// Passed if the verdict is the recorded one. A case that records none is expected to pass.
Item replay_item(const StoredCase& stored, const Verdict& verdict, Executors executors);

}  // namespace redfuzz
