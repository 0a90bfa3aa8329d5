#include "cli/reading.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <filesystem>

#include <algorithm>
#include <charconv>

#include "campaign/describe.hpp"
#include "faults/faults.hpp"
#include "lower/lower.hpp"
#include "model/text.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

std::uint64_t parse_seed(std::string_view text) {
  return at_place("--seed", [&] { return parse_value(Type::U64, text); });
}

Executors executors_of(const Settings& settings) {
  return parse_name<Executors>(settings.on, "value of --on");
}

// Naming a subject here is also what allows a case file to run a "cmd:" program.
std::string usual_subject(const std::string& text) {
  at_place("--subject", [&] { return &subject_named(text); });
  if (text.starts_with("cmd:")) return text;
  std::string name = lower_case(text);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string usual_fault(const std::string& text) {
  return lower_case(text) == "none" ? "" : std::string(fault_named(text).name);
}

void require_plantable(const std::string& subject, const std::string& fault) {
  if (!fault.empty() && !is_lowering(subject)) {
    throw UserError(
        fmt::format("--fault edits the built-in lowering, not the subject {}", subject));
  }
}

// What the flags leave open gets the subject's first value where its usual one is not supported.
Reduction reduction_for(const std::string& subject, FieldValues values) {
  require_known_to_lowering(subject, values);
  if (!is_lowering(subject)) {
    const Reduction usual = unchecked_reduction_from(values);
    for (const auto& [key, allowed] : pinned(subject_of({.subject = subject}).domain(), values)) {
      if (key == "rank" || key == "axes") continue;
      const bool is_knob = key.starts_with(kKnobPrefix);
      if (is_knob || std::ranges::count(allowed, field_named(key).format(usual)) == 0) {
        values.emplace(key, allowed.front());
      }
    }
  }
  return reduction_from(values);
}

}  // namespace

double parse_seconds(std::string_view text) {
  constexpr double kLongest = 1e9;
  const std::map<std::string, double> units{{"", 1},     {"ms", 0.001}, {"s", 1},    {"m", 60},
                                            {"min", 60}, {"h", 3600},   {"d", 86400}};
  const std::string lower = lower_case(trimmed(text));
  double seconds = 0;
  for (std::string_view rest = lower; !rest.empty() && seconds >= 0;) {
    double amount = -1;
    const char* end = std::from_chars(rest.begin(), rest.end(), amount).ptr;
    rest = {end, rest.end()};
    const std::size_t letters = std::min(rest.find_first_of("0123456789."), rest.size());
    const auto unit = units.find(std::string(trimmed(rest.substr(0, letters))));
    seconds = amount >= 0 && unit != units.end() ? seconds + amount * unit->second : -1;
    rest.remove_prefix(letters);
  }
  if (seconds > 0 && seconds <= kLongest) return seconds;
  throw UserError(fmt::format("'{}' is not a time such as 90s, 10m or 1h30m", text));
}

Shard parse_shard(std::string_view text) {
  return at_place("--shard", [&] {
    const std::vector<std::string_view> parts = split(text, "/");
    if (parts.size() != 2) throw UserError(fmt::format("'{}' is not I/N, such as 0/4", text));
    const auto count = static_cast<int>(parse_integer(parts[1], 1, 1'000'000));
    return Shard{static_cast<int>(parse_integer(parts[0], 0, count)) % count, count};
  });
}

int jobs_of(const Options& options) {
  if (options.jobs.empty()) {
    cpu_set_t usable;  // a scheduler or a container may give us only some of the cores
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : get_nprocs();
  }
  return static_cast<int>(at_place("--jobs", [&] { return parse_integer(options.jobs, 1, 1024); }));
}

JudgeOptions judging_of(const Options& options, const Settings& settings, Effort effort) {
  JudgeOptions judging{.on = executors_of(settings), .effort = effort};
  if (!options.gpu_timeout.empty()) {
    const std::chrono::duration<double> limit(
        at_place("--gpu-timeout", [&] { return parse_seconds(options.gpu_timeout); }));
    judging.gpu_timeout = std::chrono::ceil<std::chrono::milliseconds>(limit);
  }
  return judging;
}

Settings settings_of(const Options& options, Settings settings) {
  settings.command = options.command;
  if (!options.seed.empty()) settings.seed = parse_seed(options.seed);
  if (!options.on.empty()) settings.on = options.on;
  settings.on = name_of(executors_of(settings));
  if (!options.shard.empty()) settings.shard = parse_shard(options.shard);
  settings.keep_going |= options.keep_going;
  if (!options.cases.empty() || !options.time.empty()) {
    settings.cases.reset();
    settings.seconds.reset();
  }
  if (!options.cases.empty()) {
    settings.cases = at_place("--cases", [&] { return parse_integer(options.cases, 0, kEndless); });
  }
  if (!options.time.empty())
    settings.seconds = at_place("--time", [&] { return parse_seconds(options.time); });
  // In full, so that the run can be resumed from another folder.
  if (!options.baseline.empty()) settings.baseline.clear();
  for (const std::string& path : options.baseline)
    settings.baseline.push_back(std::filesystem::absolute(path));
  if (!options.corpus.empty()) settings.corpus = std::filesystem::absolute(options.corpus);
  for (const auto& [key, value] : options.fields) settings.pins[key] = value;
  if (!options.fault.empty()) settings.fault = usual_fault(options.fault);
  if (!options.subject.empty()) settings.subject = usual_subject(options.subject);
  require_plantable(settings.subject, settings.fault);
  return settings;
}

void default_to_target_of(const std::string& fault, FieldValues& values) {
  const auto target = fault.empty() ? std::nullopt : fault_named(fault).target;
  if (target) values.try_emplace("target", name_of(*target));
}

void require_known_to_lowering(const std::string& subject, const FieldValues& fields) {
  if (!is_lowering(subject)) return;
  for (const auto& [key, value] : fields) {
    if (key.starts_with(kKnobPrefix))
      throw UserError("--knob: the built-in lowering has none; name a --subject");
    if (key != "strategy") continue;
    std::vector<std::string_view> known = strategy_names();
    known.emplace_back("auto");
    index_of_name(value, known, "strategy");
  }
}

void apply_subject(const Options& options, Case& changed) {
  if (options.subject.empty() && options.fault.empty()) return;
  if (!changed.reduction)
    throw UserError("the case is a kernel alone, which no subject can build again");
  changed = rebuilt_by(changed,
                       options.subject.empty() ? changed.subject : usual_subject(options.subject),
                       options.fault.empty() ? changed.fault : usual_fault(options.fault));
  require_plantable(changed.subject, changed.fault);
}

void apply_input(const Options& options, Case& changed) {
  if (!options.seed.empty()) changed.seed = parse_seed(options.seed);
  if (options.input.empty()) return;
  changed.input = at_place("--input", [&] { return parse_input(options.input, changed); });
}

StoredCase one_case_of(const Options& options) {
  const StoredCase file = options.paths.empty() ? StoredCase{"", {.reduction = Reduction()}}
                                                : load_case(options.paths.back());
  Case content = file.content;
  apply_subject(options, content);
  if (!content.fault.empty()) content.fault = usual_fault(content.fault);
  if (file.path.empty() || !options.fields.empty()) {
    if (!content.reduction)
      throw UserError("the case is a kernel alone, which flags cannot change");
    FieldValues values = options.fields;
    if (file.path.empty()) {
      default_to_target_of(content.fault, values);
    } else {
      values.merge(values_of(*content.reduction));
    }
    content = {.reduction = reduction_for(content.subject, values),
               .subject = content.subject,
               .fault = content.fault,
               .seed = content.seed};
  }
  if (!content.kernel && is_lowering(content.subject)) {
    if (const auto why = why_not_lowerable(*content.reduction)) {
      throw UserError(
          fmt::format("strategy {} does not apply: {}", content.reduction->strategy, *why));
    }
  }
  apply_input(options, content);
  return {content == file.content ? file.path : "", content};
}

}  // namespace redfuzz
