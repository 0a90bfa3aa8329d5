#include "model/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "generators/cases.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "report/formats.hpp"

namespace redfuzz {
namespace {

constexpr int kReportFormatVersion = 1;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <class Value>
void read_key(const Json& json, const char* key, Value& value) {
  json.at(key).get_to(value);
}

template <class Value>
void read_key(const Json& json, const char* key, std::optional<Value>& value) {
  if (!json.at(key).is_null()) value = json.at(key).get<Value>();
}

template <class Enum>
Enum enum_at(const Json& json, const char* key) {
  return parse_name<Enum>(json.at(key).get<std::string>(), key);
}

Json settings_object(const Settings& settings) {
  return {{"subject", settings.subject},
          {"fault", settings.fault},
          {"pins", settings.pins},
          {"on", settings.on},
          {"shard", settings.shard.index},
          {"shards", settings.shard.count},
          {"keep-going", settings.keep_going},
          {"cases", or_null(settings.cases)},
          {"seconds", or_null(settings.seconds)},
          {"baseline", settings.baseline},
          {"corpus", settings.corpus}};
}

void read_settings(const Json& json, Settings& settings) {
  read_key(json, "subject", settings.subject);
  read_key(json, "fault", settings.fault);
  read_key(json, "pins", settings.pins);
  read_key(json, "on", settings.on);
  read_key(json, "shard", settings.shard.index);
  read_key(json, "shards", settings.shard.count);
  read_key(json, "keep-going", settings.keep_going);
  read_key(json, "cases", settings.cases);
  read_key(json, "seconds", settings.seconds);
  read_key(json, "baseline", settings.baseline);
  read_key(json, "corpus", settings.corpus);
  if (settings.shard.index < 0 || settings.shard.index >= settings.shard.count) {
    throw UserError("the shard is not one of the shards");
  }
}

Json reported_object(const Reported& reported) {
  return {{"kind", name_of(reported.finding.kind)},
          {"signature", reported.signature},
          {"threads", reported.block.count()},
          {"case", reported.case_file},
          {"known", reported.known},
          {"count", reported.count},
          {"number", or_null(reported.number)},
          {"explanation", reported.finding.explanation},
          {"repro", reported.repro_command()},
          {"folder", reported.folder},
          {"description", reported.description},
          {"input", reported.input},
          {"block", format_dim3(reported.block)},
          {"target", name_of(reported.target)},
          {"original-threads", reported.original_threads},
          {"evaluations", reported.evaluations},
          {"nearest-passing", reported.nearest_passing},
          {"versions", reported.versions},
          {"source", reported.source_file},
          {"details", reported.finding}};
}

Reported reported_from(const Json& json) {
  Reported reported;
  read_key(json, "signature", reported.signature);
  read_key(json, "case", reported.case_file);
  read_key(json, "known", reported.known);
  read_key(json, "count", reported.count);
  read_key(json, "number", reported.number);
  read_key(json, "folder", reported.folder);
  read_key(json, "description", reported.description);
  read_key(json, "input", reported.input);
  reported.block = parse_dim3(json.at("block").get<std::string>());
  reported.target = enum_at<Target>(json, "target");
  read_key(json, "original-threads", reported.original_threads);
  read_key(json, "evaluations", reported.evaluations);
  read_key(json, "nearest-passing", reported.nearest_passing);
  read_key(json, "versions", reported.versions);
  read_key(json, "source", reported.source_file);
  read_key(json, "details", reported.finding);
  return reported;
}

Summary summary_from(const Json& json) {
  Summary summary;
  read_key(json, "command", summary.settings.command);
  read_key(json, "seed", summary.settings.seed);
  read_settings(json.at("settings"), summary.settings);
  read_key(json, "executors", summary.executors);
  summary.ending = enum_at<Ending>(json, "ending");
  read_key(json, "next", summary.next);
  read_key(json, "seconds", summary.seconds);
  for (const Status status : all_of_enum<Status>()) {
    read_key(json, std::string(name_of(status)).c_str(), summary.tally[status]);
  }
  read_key(json, "launched", summary.tally.launched);
  read_key(json, "gpu_kernels", summary.tally.gpu_kernels);
  read_key(json, "replayed", summary.replayed);
  for (const Json& finding : json.at("findings"))
    summary.findings.push_back(reported_from(finding));
  read_key(json, "resolved", summary.resolved);
  read_key(json, "unchecked-reasons", summary.reasons);
  read_key(json, "notes", summary.notes);
  for (const Json& item : json.at("results")) {
    summary.items.push_back({item.at("name"), enum_at<Item::Result>(item, "result"),
                             item.at("message"), item.at("signature")});
  }
  if (json.contains("shapes")) read_key(json, "shapes", summary.shapes);
  if (summary.next.value_or(0) < 0 ||
      (!summary.shapes.empty() && summary.shapes.size() != kBlockShapes)) {
    throw UserError("the record of the cases that have run is damaged");
  }
  return summary;
}

Json versioned_object() {
  return {{"format", kReportFormatVersion}, {"redfuzz", program_version()}};
}

template <class Value>
Value parse_versioned(std::string_view text, Value (*convert)(const Json&)) try {
  const Json json = parse_json(text);
  if (const int format = json.at("format"); format > kReportFormatVersion) {
    throw UserError(fmt::format("format version {} is newer than this redfuzz, which reads {}",
                                format, kReportFormatVersion));
  }
  return convert(json);
} catch (const Json::exception& error) {
  throw UserError(error.what());
}

}  // namespace

std::string summary_json(const Summary& summary, Detail detail) {
  Json json = versioned_object();
  json["command"] = summary.settings.command;
  json["exit"] = static_cast<int>(summary.exit_code());
  json["ending"] = name_of(summary.ending);
  json["seed"] = summary.settings.seed;
  json["executors"] = summary.executors;
  json["cases"] = summary.tally.cases();
  for (const Status status : all_of_enum<Status>()) {
    json[std::string(name_of(status))] = summary.tally[status];
  }
  json["launched"] = summary.tally.launched;
  json["gpu_kernels"] = summary.tally.gpu_kernels;
  json["replayed"] = summary.replayed;
  json["seconds"] = summary.seconds;
  json["coverage"] = summary.coverage.size();
  if (!summary.shapes.empty()) {
    const std::optional<Dim3> block = summary.smallest_failing_block();
    json["fewest-failing-threads"] = block ? Json(block->count()) : Json();
  }
  json["findings"] = Json::array();
  for (const Reported& reported : summary.findings) {
    json["findings"].push_back(reported_object(reported));
  }
  json["resolved"] = summary.resolved;
  json["unchecked-reasons"] = summary.reasons;
  json["notes"] = summary.notes;
  json["results"] = Json::array();
  for (const Item& item : summary.items) {
    json["results"].push_back({{"name", item.name},
                               {"result", name_of(item.result)},
                               {"message", item.message},
                               {"signature", item.signature}});
  }
  json["settings"] = settings_object(summary.settings);
  json["next"] = or_null(summary.next);
  if (detail == Detail::Full) json["shapes"] = summary.shapes;
  return format_json(json);
}

std::string finding_json(const Reported& reported) {
  Json json = versioned_object();
  json.update(reported_object(reported));
  return format_json(json);
}

Summary parse_summary(std::string_view text) { return parse_versioned(text, summary_from); }

Reported parse_finding(std::string_view text) { return parse_versioned(text, reported_from); }

}  // namespace redfuzz
