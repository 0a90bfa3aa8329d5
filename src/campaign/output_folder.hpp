// A run's folder: summary.json and the other reports, and under findings/ one folder a signature.
#pragma once

#include <string>

#include "campaign/files.hpp"
#include "process/descriptor.hpp"
#include "report/summary.hpp"

namespace redfuzz {

constexpr std::string_view kSummaryFile = "summary.json";
constexpr std::string_view kFindingFile = "finding.json";
constexpr std::string_view kCaseFile = "case.json";

bool holds_run(const std::string& folder);
// From a run's folder or its summary.json, wherever it has been moved to. A finding that was stored
// after the last summary is there too. Throws UserError.
Summary load_run(const std::string& path);
// The folder, for either of the paths that load_run() takes.
std::string run_folder(const std::string& path);

// Writing throws CannotCheck.
class OutputFolder {
 public:
  // The folder is made when first written to. Without a path, that is a new one under redfuzz-out,
  // or under the system's temporary folder if the current one cannot be written. Throws UserError
  // if the path holds anything.
  OutputFolder(std::string path, std::string command);
  // To go on with the run that it holds. Throws UserError if that is still running.
  static OutputFolder reopened(const std::string& path);

  // Whether it was named or has been made.
  bool is_wanted() const { return !path_.empty(); }
  const std::string& path();

  // Gives the finding its folder and case file, though they do not exist before store().
  void place(Reported& reported);
  void store(const Reported& reported, FileSet files);

  void save_progress(const Summary& summary);
  // Also as JUnit, SARIF and Markdown.
  void save_reports(const Summary& summary);

 private:
  OutputFolder() = default;
  void lock();

  std::string path_;
  std::string command_;
  Descriptor lock_;
};

}  // namespace redfuzz
