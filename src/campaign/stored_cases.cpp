#include "campaign/stored_cases.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "campaign/output_folder.hpp"
#include "model/text.hpp"

namespace redfuzz {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code unknown;
  return fs::is_directory(path, unknown);
}

// `seen` stops a link that leads back up.
void collect_cases(const std::string& folder, std::set<fs::path>& seen,
                   std::vector<StoredCase>& cases) {
  if (!seen.insert(fs::canonical(folder)).second) return;
  for (const fs::path entry : folder_entries(folder)) {
    if (is_folder(entry)) {
      collect_cases(entry, seen, cases);
    } else if (lower_case(entry.extension().native()) == ".json" &&
               entry.filename() != kSummaryFile && entry.filename() != kFindingFile) {
      cases.push_back(load_case(entry));
    }
  }
}

}  // namespace

StoredCase load_case(const std::string& path) {
  if (holds_run(path)) {
    const std::vector<Reported> findings = load_run(path).findings;
    if (findings.size() == 1) return load_case(findings.front().case_file);
    throw UserError(
        fmt::format("{} holds {} findings: name the folder of one", path, findings.size()));
  }
  const std::string file = is_folder(path) ? std::string(fs::path(path) / kCaseFile) : path;
  return {file, parse_case(read_file(file), file)};
}

std::vector<StoredCase> load_cases(std::span<const std::string> paths) {
  std::vector<StoredCase> cases;
  std::set<fs::path> seen;
  for (const std::string& given : paths) {
    const std::string path = run_folder(given);
    if (is_folder(path)) {
      collect_cases(path, seen, cases);
    } else {
      cases.push_back(load_case(path));
    }
  }
  return cases;
}

Series series_of(const std::vector<StoredCase>& cases) {
  return {std::ssize(cases), [&cases](std::int64_t number) { return cases[number].content; }};
}

Case rebuilt_by(Case stored, const std::string& subject, const std::string& fault) {
  stored.kernel.reset();
  stored.subject = subject;
  stored.fault = fault;
  return stored;
}

std::string verdict_text(const Verdict& verdict) {
  std::string text(verdict.finding ? name_of(verdict.finding->kind) : name_of(verdict.status));
  if (!verdict.reason.empty()) text += fmt::format(" ({})", verdict.reason);
  return text;
}

Item replay_item(const StoredCase& stored, const Verdict& verdict, Executors executors) {
  using Result = Item::Result;
  if (verdict.status == Status::Unchecked)
    return {stored.path, Result::Unchecked, verdict_text(verdict)};
  if (verdict.status == Status::Declined) {
    return {stored.path, stored.content.recorded ? Result::Unchecked : Result::Skipped,
            verdict_text(verdict)};
  }
  const RecordedVerdict recorded = stored.content.recorded.value_or(RecordedVerdict());
  Item unchanged{stored.path, Result::Passed, verdict_text(verdict)};
  if (!recorded.failure && !verdict.finding) return unchanged;
  // One fault has two names: what the simulator calls a race is a wrong value on a GPU.
  if (recorded.failure && verdict.finding &&
      (*recorded.failure == verdict.finding->kind || recorded.on_gpu != verdict.finding->on_gpu)) {
    return unchanged;
  }
  if (!verdict.finding && executors == (recorded.on_gpu ? Executors::Sim : Executors::Gpu)) {
    return {stored.path, Result::Unchecked,
            fmt::format("unchecked (only {} showed its failure)",
                        recorded.on_gpu ? "a GPU" : "the simulator")};
  }
  return {stored.path, Result::Failed,
          fmt::format("CHANGED from {} to {}",
                      recorded.failure ? name_of(*recorded.failure) : "passing",
                      verdict_text(verdict))};
}

}  // namespace redfuzz
