// The JSON form of cases and verdicts.
#include "model/case.hpp"

#include <fmt/format.h>

#include "model/fields.hpp"
#include "model/json_reader.hpp"
#include "model/validity.hpp"

namespace redfuzz {

// Parts that have no use on their own.

static void to_json(Json& json, const Input::Element& set) {
  json = {
      {"buffer", set.buffer}, {"element", set.element}, {"bits", fmt::format("{:#x}", set.value)}};
}

static void from_json(const Json& json, Input::Element& set) {
  const ObjectReader object(json, {"buffer", "element", "bits"});
  object.require({"element", "bits"});
  object.read("buffer", set.buffer);
  object.read("element", set.element);
  object.read("bits", set.value);
}

static void to_json(Json& json, const RecordedVerdict& recorded) {
  json = {{"verdict", recorded.failure ? name_of(*recorded.failure) : "pass"},
          {"on-gpu", recorded.on_gpu}};
  if (!recorded.signature.empty()) json["signature"] = recorded.signature;
}

static void from_json(const Json& json, RecordedVerdict& recorded) {
  const ObjectReader object(json, {"verdict", "on-gpu", "signature"});
  object.require({"verdict"});
  object.with("verdict", [&](const Json& verdict) {
    constexpr auto kKinds = enum_names(FindingKind{});
    std::vector<std::string_view> names(kKinds.begin(), kKinds.end());
    names.emplace_back("pass");
    const std::size_t index = index_of_name(trimmed(text_of(verdict)), names, "value");
    if (index < kKinds.size()) recorded.failure = static_cast<FindingKind>(index);
  });
  object.read("on-gpu", recorded.on_gpu);
  object.read("signature", recorded.signature);
}

static void to_json(Json& json, const Site& site) {
  json = {{"file", site.file}, {"line", site.line}, {"what", site.what}};
}

static void from_json(const Json& json, Site& site) {
  const ObjectReader object(json, {"file", "line", "what"});
  object.read("file", site.file);
  object.read("line", site.line);
  object.read("what", site.what);
}

static void to_json(Json& json, const Mark& mark) {
  json = {{"kind", name_of(mark.kind)}, {"thread", mark.thread}};
}

static void from_json(const Json& json, Mark& mark) {
  const ObjectReader object(json, {"kind", "thread"});
  object.read("kind", mark.kind);
  object.read("thread", mark.thread);
}

static void to_json(Json& json, const Mismatch& mismatch) {
  json = {
      {"element", mismatch.element}, {"expected", mismatch.expected}, {"actual", mismatch.actual}};
}

static void from_json(const Json& json, Mismatch& mismatch) {
  const ObjectReader object(json, {"element", "expected", "actual"});
  object.read("element", mismatch.element);
  object.read("expected", mismatch.expected);
  object.read("actual", mismatch.actual);
}

namespace {

// Comes before any other check, since a newer format may have keys that are unknown here.
void check_format_version(const Json& json) {
  if (!json.is_object()) return;
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (lower_case(trimmed(item.key())) != "format") continue;
    const auto version = at_place("format", [&] {
      return parse_integer(text_of(*item), 1, std::numeric_limits<int>::max());
    });
    if (version > kCaseFormatVersion) {
      throw UserError(fmt::format(
          "case format {} is newer than this redfuzz, which reads up to format {}: upgrade redfuzz",
          version, kCaseFormatVersion));
    }
  }
}

}  // namespace

void to_json(Json& json, const Reduction& reduction) {
  json = Json::object();
  for (const Field& field : reduction_fields()) {
    json[std::string(field.name)] = field.format(reduction);
  }
  // Numbers, lists and absent values take their own JSON types, for the sake of adapters.
  if (!reduction.paired_op) json["paired-op"] = nullptr;
  if (!reduction.initial) json["initial"] = nullptr;
  json["block"] = {reduction.block.x, reduction.block.y, reduction.block.z};
  json["vector"] = reduction.vector;
  json["split"] = reduction.split;
  json["dynamic-block"] = reduction.dynamic_block;
  json["shape"] = reduction.shape;
  json["axes"] = reduction.axes;
  json["strides"] = reduction.strides;
  json["offset"] = reduction.offset;
  json["segments"] = reduction.segments;
  json["knobs"] = reduction.knobs;
}

void from_json(const Json& json, Reduction& reduction) {
  std::vector<std::string_view> keys;
  for (const Field& field : reduction_fields()) keys.push_back(field.name);
  keys.emplace_back("knobs");
  const ObjectReader object(json, std::move(keys));
  FieldValues values;
  for (const Field& field : reduction_fields()) {
    object.with(field.name, [&](const Json& value) { values.emplace(field.name, text_of(value)); });
  }
  object.with("knobs", [&](const Json& knobs) {
    if (!knobs.is_object()) throw UserError("expected an object");
    for (auto knob = knobs.begin(); knob != knobs.end(); ++knob) {
      values.emplace(std::string(kKnobPrefix) + knob.key(), text_of(*knob));
    }
  });
  reduction = reduction_from(values);
}

void to_json(Json& json, const Input& input) {
  json = {{"pattern", name_of(input.pattern)}, {"seed", input.seed}};
  if (!input.positions.empty()) json["positions"] = input.positions;
  if (input.background != 0) json["background"] = fmt::format("{:#x}", input.background);
  if (!input.overrides.empty()) json["overrides"] = input.overrides;
}

void from_json(const Json& json, Input& input) {
  const ObjectReader object(json, {"pattern", "seed", "positions", "background", "overrides"});
  input = {};
  object.read("pattern", input.pattern);
  object.read("seed", input.seed);
  object.read("positions", input.positions);
  object.read("background", input.background);
  object.read("overrides", input.overrides);
}

void to_json(Json& json, const Case& stored) {
  json = {{"format", kCaseFormatVersion}};
  if (!stored.comment.empty()) json["comment"] = stored.comment;
  json["subject"] = stored.subject;
  if (!stored.fault.empty()) json["fault"] = stored.fault;
  if (stored.recorded) json["recorded"] = *stored.recorded;
  json["seed"] = stored.seed;
  if (stored.reduction) json["reduction"] = *stored.reduction;
  if (stored.input) json["input"] = *stored.input;
  if (stored.kernel) json["kernel"] = *stored.kernel;
}

void from_json(const Json& json, Case& stored) {
  check_format_version(json);
  const ObjectReader object(json, {"format", "comment", "subject", "fault", "recorded", "seed",
                                   "reduction", "input", "kernel"});
  stored = {};
  object.read("comment", stored.comment);
  object.read("subject", stored.subject);
  object.read("fault", stored.fault);
  object.read("recorded", stored.recorded);
  object.read("seed", stored.seed);
  object.read("reduction", stored.reduction);
  object.read("input", stored.input);
  object.read("kernel", stored.kernel);
  stored.fault = lower_case(trimmed(stored.fault));
  if (!stored.subject.starts_with("cmd:")) stored.subject = lower_case(trimmed(stored.subject));
  if (!stored.reduction && !stored.kernel) {
    throw UserError("a case needs the key 'reduction' or 'kernel'");
  }
  if (!stored.input) return;
  const Contract contract =
      stored.kernel ? stored.kernel->contract : contract_of(*stored.reduction);
  if (const auto why = why_invalid(*stored.input, contract)) throw UserError("input: " + *why);
}

void to_json(Json& json, const Finding& finding) {
  json = {{"kind", name_of(finding.kind)},
          {"cause", finding.cause},
          {"explanation", finding.explanation},
          {"sites", finding.sites},
          {"marks", finding.marks},
          {"mismatches", finding.mismatches},
          {"on-gpu", finding.on_gpu},
          {"failed-runs", finding.failed_runs},
          {"runs", finding.runs}};
  if (finding.input) json["input"] = *finding.input;
}

void from_json(const Json& json, Finding& finding) {
  const ObjectReader object(json, {"kind", "cause", "explanation", "sites", "marks", "mismatches",
                                   "on-gpu", "failed-runs", "runs", "input"});
  object.require({"kind"});
  finding = {};
  object.read("kind", finding.kind);
  object.read("cause", finding.cause);
  object.read("explanation", finding.explanation);
  object.read("sites", finding.sites);
  object.read("marks", finding.marks);
  object.read("mismatches", finding.mismatches);
  object.read("on-gpu", finding.on_gpu);
  object.read("failed-runs", finding.failed_runs);
  object.read("runs", finding.runs);
  object.read("input", finding.input);
}

void to_json(Json& json, const Verdict& verdict) {
  json = {{"status", name_of(verdict.status)},
          {"reason", verdict.reason},
          {"notes", verdict.notes},
          {"launched", verdict.launched}};
  if (verdict.finding) json["finding"] = *verdict.finding;
}

void from_json(const Json& json, Verdict& verdict) {
  const ObjectReader object(json, {"status", "reason", "notes", "launched", "finding"});
  object.require({"status"});
  verdict = {};
  object.read("status", verdict.status);
  object.read("reason", verdict.reason);
  object.read("notes", verdict.notes);
  object.read("launched", verdict.launched);
  object.read("finding", verdict.finding);
  if (verdict.status == Status::Failed) object.require({"finding"});
}

Case parse_case(std::string_view text, std::string_view file_name) {
  Case stored;
  at_place(file_name, [&] { from_json(parse_json(text), stored); });
  return stored;
}

std::string format_case(const Case& stored) { return format_json(stored); }

}  // namespace redfuzz
