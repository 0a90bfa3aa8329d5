#include "subjects/subject.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "model/error.hpp"
#include "subjects/adapter.hpp"
#include "subjects/builtin.hpp"
#include "subjects/catalog.hpp"

namespace redfuzz {
namespace {

constexpr std::string_view kCommandPrefix = "cmd:";

struct StartedAdapters {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<Subject>> by_name;
};

StartedAdapters& started_adapters() {
  static StartedAdapters adapters;
  return adapters;
}

std::unique_ptr<Subject> start_named(const std::string& name) {
  if (name.starts_with(kCommandPrefix)) {
    const std::string line = name.substr(kCommandPrefix.size());
    if (line.empty()) throw UserError("the subject 'cmd:' names no program");
    return start_adapter(name, Command{{"/bin/sh", "-c", "exec " + line}});
  }
  try {
    return start_adapter(name, adapter_command(name));
  } catch (const CannotCheck& error) {
    throw CannotCheck(fmt::format("{}\n{}", error.what(), how_to_install(name)));
  }
}

std::string usual_spelling(const std::string& name) {
  if (name == "builtin" || name.starts_with(kCommandPrefix)) return name;
  const std::vector<std::string> adapters = adapter_names();
  std::vector<std::string_view> known{"builtin", "builtin-source"};
  known.insert(known.end(), adapters.begin(), adapters.end());
  return std::string(known[index_of_name(name, known, "subject")]);
}

Built build_embedded(const ForeignKernel& kernel) {
  try {
    return {workload_of(kernel)};
  } catch (const CannotCheck& error) {
    return {Verdict{.status = Status::Unchecked, .reason = error.what()}};
  }
}

}  // namespace

Subject& subject_named(const std::string& name) {
  const std::string usual = usual_spelling(name);
  if (usual == "builtin") return builtin_subject();
  if (usual == "builtin-source") return builtin_source_subject();
  StartedAdapters& adapters = started_adapters();
  const std::scoped_lock lock(adapters.mutex);
  if (!adapters.by_name.contains(usual)) adapters.by_name.emplace(usual, start_named(usual));
  return *adapters.by_name.at(usual);
}

Subject& subject_of(const Case& stored) {
  if (stored.subject.starts_with(kCommandPrefix)) {
    StartedAdapters& adapters = started_adapters();
    const std::scoped_lock lock(adapters.mutex);
    if (!adapters.by_name.contains(stored.subject)) {
      throw UserError(fmt::format(
          "the case asks to run a program, '{}'; to allow that, give the same text as --subject",
          stored.subject));
    }
  }
  return subject_named(stored.subject);
}

std::vector<Built> build_cases(std::span<const Case> cases) {
  std::vector<Built> results;
  results.reserve(cases.size());
  while (!cases.empty()) {
    const Case& first = cases.front();
    if (first.kernel) {
      results.push_back(build_embedded(*first.kernel));
      cases = cases.subspan(1);
      continue;
    }
    const auto other = std::ranges::find_if(
        cases, [&](const Case& next) { return next.kernel || next.subject != first.subject; });
    const std::span run(cases.begin(), other);
    try {
      std::ranges::move(subject_of(first).build(run), std::back_inserter(results));
    } catch (const CannotCheck& error) {
      results.insert(results.end(), run.size(),
                     {Verdict{.status = Status::Unchecked, .reason = error.what()}});
    }
    cases = cases.subspan(run.size());
  }
  return results;
}

}  // namespace redfuzz
