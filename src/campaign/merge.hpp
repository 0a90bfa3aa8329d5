#pragma once

#include <span>
#include <string>

#include "campaign/output_folder.hpp"

namespace redfuzz {

// Joins runs into the summary that one run of all their cases gives. The findings still point into
// their own runs' folders. Throws UserError if two runs hold the same cases.
Summary merged_summary(std::span<const Summary> runs, std::span<const std::string> names);

// Also copies the findings into `folder`, and writes its reports.
Summary merge_runs(std::span<const std::string> paths, OutputFolder& folder);

}  // namespace redfuzz
