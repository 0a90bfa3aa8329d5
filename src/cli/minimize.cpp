#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "campaign/describe.hpp"
#include "campaign/log.hpp"
#include "campaign/output_folder.hpp"
#include "campaign/stored_cases.hpp"
#include "cli/commands.hpp"
#include "model/text.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

// Two cases with one lesson are redundant: the same signature, or without one the same verdict on
// the same plan, geometry, operator and type.
class Lessons {
 public:
  std::string of(Case stored) {
    const RecordedVerdict recorded = stored.recorded.value_or(RecordedVerdict());
    const std::string common =
        fmt::format("{}\n{}\n{}\n", owner_of(stored), stored.fault, is_amd(target_of(stored)));
    if (recorded.failure && !recorded.signature.empty()) return common + recorded.signature;
    if (!stored.reduction) {
      stored.comment.clear();
      return format_case(stored);
    }
    if (!spaces_.contains(stored.subject))
      spaces_.emplace(stored.subject, CaseSpace::of_subject(stored.subject, {}));
    const Reduction& reduction = *stored.reduction;
    return fmt::format("{}{} {} {} {}", common, recorded.failure ? name_of(*recorded.failure) : "",
                       name_of(reduction.op), name_of(reduction.type),
                       coverage_cell(spaces_.at(stored.subject), reduction));
  }

 private:
  std::map<std::string, CaseSpace> spaces_;
};

std::pair<std::int64_t, std::int64_t> bulk_of(const Case& stored) {
  return {block_of(stored).count(),
          stored.reduction ? row_count(*stored.reduction) * row_length(*stored.reduction) : 0};
}

}  // namespace

ExitCode run_minimize(const Options& options) {
  OutputFolder folder(options.out, options.command);
  const std::vector<StoredCase> cases = load_cases(options.paths);
  if (cases.empty()) throw UserError("there is no case file to keep");
  Lessons lessons;
  std::map<std::string, const StoredCase*> kept;
  for (const StoredCase& stored : cases) {
    const StoredCase*& best =
        kept[at_place(stored.path, [&] { return lessons.of(stored.content); })];
    if (best == nullptr || bulk_of(stored.content) < bulk_of(best->content)) best = &stored;
  }
  FileSet files;
  for (const auto& [lesson, stored] : kept) {
    std::string name = std::filesystem::path(stored->path).filename();
    if (name == kCaseFile || files.contains(name)) name = file_name_for(stored->path) + ".json";
    files[name] = read_file(stored->path);
  }
  for (const auto& [name, text] : files) write_file(folder.path() + "/" + name, text);
  print_result(fmt::format("kept {} of {} in {}\n", files.size(),
                           counted(std::ssize(cases), "case"), folder.path()));
  return Clean;
}

}  // namespace redfuzz
