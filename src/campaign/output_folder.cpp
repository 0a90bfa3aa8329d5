#include "campaign/output_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "campaign/describe.hpp"
#include "model/text.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFindingsFolder = "findings";
constexpr std::string_view kCoverageFile = "coverage.tsv";

template <class Value>
Value parse_file(const fs::path& path, Value (*parse)(std::string_view)) {
  const std::string text = read_file(path);
  return at_place(path.native(), [&] { return parse(text); });
}

void require_unused(const std::string& path) {
  std::error_code unknown;
  if (!fs::exists(path, unknown)) return;
  if (!fs::is_directory(path)) throw UserError(fmt::format("--out: {} is not a folder", path));
  if (folder_entries(path).empty()) return;
  throw UserError(
      fmt::format("--out: {} is not empty, and is never overwritten. Name a new folder{}", path,
                  holds_run(path) ? ", or --resume a fuzz or sweep in it" : ""));
}

// Empty if it cannot be made. Two runs that start together get different ones.
std::string make_new_folder(const std::string& stem, mode_t mode) {
  for (int attempt = 1;; ++attempt) {
    std::string path = attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt);
    if (mkdir(path.c_str(), mode) == 0) return path;
    if (errno != EEXIST) return "";
  }
}

std::string make_default_folder(const std::string& command) {
  const std::string name =
      fmt::format("{}-{:%Y%m%d-%H%M%S}", command, fmt::gmtime(std::time(nullptr)));
  std::error_code ignored;
  if (fs::create_directory("redfuzz-out", ignored)) write_file("redfuzz-out/.gitignore", "*\n");
  std::string path = make_new_folder("redfuzz-out/" + name, 0777);
  if (path.empty())
    path = make_new_folder(fs::temp_directory_path(ignored) / ("redfuzz-" + name), 0700);
  if (path.empty()) {
    throw CannotCheck(fmt::format("cannot make an output folder: {}", std::strerror(errno)));
  }
  return path;
}

}  // namespace

bool holds_run(const std::string& folder) {
  std::error_code unknown;
  return fs::exists(fs::path(folder) / kSummaryFile, unknown);
}

std::string run_folder(const std::string& path) {
  const fs::path given(path);
  if (given.filename() != kSummaryFile) return path;
  return given.has_parent_path() ? given.parent_path() : ".";
}

Summary load_run(const std::string& path) {
  const fs::path folder = run_folder(path);
  if (!holds_run(folder)) {
    throw UserError(
        fmt::format("{} is not a run's output folder: it has no {}", path, kSummaryFile));
  }
  Summary summary = parse_file(folder / kSummaryFile, parse_summary);
  if (fs::exists(folder / kCoverageFile)) {
    summary.coverage = parse_file(folder / kCoverageFile, parse_coverage_table);
  }
  if (!fs::exists(folder / kFindingsFolder)) return summary;
  for (const fs::path entry : folder_entries(folder / kFindingsFolder)) {
    if (!fs::is_directory(entry)) continue;
    Reported stored = parse_file(entry / kFindingFile, parse_finding);
    Reported* reported = summary.find(stored.signature);
    if (reported == nullptr) {
      stored.count = 0;  // the summary has not counted its case yet
      reported = &summary.findings.emplace_back(std::move(stored));
    }
    reported->folder = entry;
    reported->case_file = entry / kCaseFile;
  }
  std::ranges::stable_sort(summary.findings, {}, &Reported::number);
  return summary;
}

OutputFolder::OutputFolder(std::string path, std::string command)
    : path_(std::move(path)), command_(std::move(command)) {
  if (is_wanted()) require_unused(path_);
}

OutputFolder OutputFolder::reopened(const std::string& path) {
  OutputFolder folder;
  folder.path_ = path;
  folder.lock();
  remove_unfinished(path);
  remove_unfinished(fs::path(path) / kFindingsFolder);
  return folder;
}

// The lock goes with the process, however that ends. A file system without locks does without.
void OutputFolder::lock() {
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    lock_.close();
    throw UserError(fmt::format("another redfuzz is writing to {}", path_));
  }
}

const std::string& OutputFolder::path() {
  if (lock_.is_open()) return path_;
  if (!is_wanted()) path_ = make_default_folder(command_);
  make_folders(path_);
  require_unused(path_);
  lock();
  return path_;
}

void OutputFolder::place(Reported& reported) {
  const fs::path folder = fs::path(path()) / kFindingsFolder / file_name_for(reported.signature);
  reported.folder = folder;
  reported.case_file = folder / kCaseFile;
}

void OutputFolder::store(const Reported& reported, FileSet files) {
  files[std::string(kFindingFile)] = finding_json(reported);
  write_folder(reported.folder, files);
}

void OutputFolder::save_progress(const Summary& summary) {
  const fs::path folder = path();
  // Coverage goes first, so that a kill between the two loses none of it.
  if (!summary.coverage.empty())
    write_file(folder / kCoverageFile, coverage_table(summary.coverage));
  write_file(folder / kSummaryFile, summary_json(summary, Detail::Full));
}

void OutputFolder::save_reports(const Summary& summary) {
  save_progress(summary);
  write_file(path_ + "/junit.xml", summary_junit(summary));
  write_file(path_ + "/results.sarif", summary_sarif(summary));
  write_file(path_ + "/summary.md", summary_markdown(summary));
}

}  // namespace redfuzz
