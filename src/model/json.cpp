// The JSON form of contracts, launches and kernels.
#include "model/json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/interface.hpp"
#include "model/json_reader.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

constexpr std::string_view kInstanceStride = "instance-stride";

Json json_of(Dim3 extents) { return {extents.x, extents.y, extents.z}; }

// One string a line keeps an embedded kernel readable, and its changes small in a diff.
Json lines_of(std::string_view text) {
  Json lines = Json::array();
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string text_of_lines(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  std::vector<std::string> lines;
  read_value(json, lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

Json json_of(const Expectation& expectation, const Contract& contract) {
  const Buffer& output = contract.buffers[expectation.output];
  Json json = {{"output", output.name},
               {"input", contract.buffers[expectation.input].name},
               {"op", name_of(expectation.op)},
               {"axes", expectation.axes},
               {"accumulator", name_of(expectation.accumulator)}};
  if (expectation.scan != Scan::None) json["scan"] = name_of(expectation.scan);
  if (expectation.nan != NanRule::Untried) json["nan"] = name_of(expectation.nan);
  if (expectation.tie != TieRule::First) json["tie"] = name_of(expectation.tie);
  if (expectation.initial) json["initial"] = format_value(output.type, *expectation.initial);
  if (!expectation.segments.empty()) json["segments"] = expectation.segments;
  return json;
}

int buffer_index_of(const Json& json, const Contract& contract) {
  if (json.is_string()) return buffer_named(contract, text_of(json));
  return parse_integer(text_of(json), 0, std::ssize(contract.buffers) - 1);
}

Expectation expectation_of(const Json& json, const Contract& contract) {
  const ObjectReader object(json, {"output", "input", "op", "axes", "accumulator", "scan", "nan",
                                   "tie", "initial", "segments"});
  object.require({"output", "input", "op", "axes"});
  Expectation result;
  object.with("output", [&](const Json& name) { result.output = buffer_index_of(name, contract); });
  object.with("input", [&](const Json& name) { result.input = buffer_index_of(name, contract); });
  const Buffer& input = contract.buffers[result.input];
  const Type output = contract.buffers[result.output].type;
  object.read("op", result.op);
  object.with("axes", [&](const Json& axes) {
    result.axes = parse_axes(text_of(axes), input.shape.size());
  });
  result.accumulator = usual_accumulator(result.op, input.type, output);
  object.read("accumulator", result.accumulator);
  object.read("scan", result.scan);
  object.read("nan", result.nan);
  object.read("tie", result.tie);
  object.with("initial",
              [&](const Json& value) { result.initial = parse_value(output, text_of(value)); });
  object.read("segments", result.segments);
  return result;
}

Json json_of(const Argument& argument) {
  switch (argument.kind) {
    case Argument::Kind::Buffer: return {{"buffer", argument.buffer}};
    case Argument::Kind::Scalar:
      return {{"type", name_of(argument.type)},
              {"value", format_value(argument.type, argument.value)}};
    case Argument::Kind::InstanceStride: return kInstanceStride;
    default: return nullptr;
  }
}

Argument argument_of(const Json& json) {
  if (json.is_null()) return {.kind = Argument::Kind::Null};
  if (json.is_string()) {
    index_of_name(text_of(json), std::span(&kInstanceStride, 1), "argument");
    return {.kind = Argument::Kind::InstanceStride};
  }
  const ObjectReader object(json, {"buffer", "type", "value"});
  Argument argument{.kind = Argument::Kind::Buffer};
  object.read("buffer", argument.buffer);
  if (object.find("buffer") != nullptr) return argument;
  object.require({"type", "value"});
  argument.kind = Argument::Kind::Scalar;
  object.read("type", argument.type);
  object.with("value", [&](const Json& value) {
    argument.value = parse_value(argument.type, text_of(value));
  });
  return argument;
}

}  // namespace

std::string text_of(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null()) return "none";
  if (json.is_primitive()) return json.dump();
  if (json.is_object() || !std::ranges::all_of(json, &Json::is_primitive)) {
    throw UserError("expected a plain value or a list of them");
  }
  std::string text;
  for (const Json& item : json) text.append(text.empty() ? "" : ",").append(text_of(item));
  return text;
}

ObjectReader::ObjectReader(const Json& json, std::vector<std::string_view> keys)
    : keys_(std::move(keys)), values_(keys_.size()) {
  if (!json.is_object()) throw UserError("expected an object");
  for (auto item = json.begin(); item != json.end(); ++item) {
    const Json*& value = values_[index_of_name(trimmed(item.key()), keys_, "key")];
    if (value != nullptr) throw UserError(fmt::format("key '{}' comes twice", item.key()));
    value = &*item;
  }
}

const Json* ObjectReader::find(std::string_view key) const {
  const Json* value = values_.at(std::ranges::find(keys_, key) - keys_.begin());
  return value == nullptr || value->is_null() ? nullptr : value;
}

void ObjectReader::require(std::initializer_list<std::string_view> keys) const {
  for (const auto key : keys) {
    if (find(key) == nullptr) throw UserError(fmt::format("key '{}' is missing", key));
  }
}

void to_json(Json& json, const Buffer& buffer) {
  json = {{"name", buffer.name},
          {"type", name_of(buffer.type)},
          {"shape", buffer.shape},
          {"role", name_of(buffer.role)}};
  for (const Bits value : buffer.fill) json["fill"].push_back(format_value(buffer.type, value));
  if (!buffer.strides.empty()) json["strides"] = buffer.strides;
  if (buffer.offset != 0) json["offset"] = buffer.offset;
}

void from_json(const Json& json, Buffer& buffer) {
  const ObjectReader object(json, {"name", "type", "shape", "role", "fill", "strides", "offset"});
  object.require({"name", "type", "shape"});
  buffer = {};
  object.read("name", buffer.name);
  object.read("type", buffer.type);
  object.read("shape", buffer.shape);
  object.with("fill", [&](const Json& values) {
    const std::string text = text_of(values);
    for (const auto value : split(text, ","))
      buffer.fill.push_back(parse_value(buffer.type, value));
  });
  if (!buffer.fill.empty()) buffer.role = Role::Filled;
  object.read("role", buffer.role);
  object.read("strides", buffer.strides);
  object.read("offset", buffer.offset);
  if (const auto why = why_invalid(buffer)) throw UserError(*why);
}

void to_json(Json& json, const Contract& contract) {
  json = {{"buffers", contract.buffers}, {"expectations", Json::array()}};
  for (const Expectation& expectation : contract.expectations) {
    json["expectations"].push_back(json_of(expectation, contract));
  }
}

void from_json(const Json& json, Contract& contract) {
  const ObjectReader object(json, {"buffers", "expectations"});
  object.require({"buffers"});
  contract = {};
  object.read("buffers", contract.buffers);
  if (const auto why = why_invalid(contract)) throw UserError(*why);
  object.with("expectations", [&](const Json& list) {
    read_items(list, [&](const Json& item) {
      contract.expectations.push_back(expectation_of(item, contract));
    });
  });
  if (const auto why = why_invalid(contract)) throw UserError(*why);
}

void to_json(Json& json, const Launch& launch) {
  json = {{"entry", launch.entry},
          {"grid", json_of(launch.grid)},
          {"block", json_of(launch.block)},
          {"cluster", launch.cluster},
          {"shared-bytes", launch.shared_bytes},
          {"arguments", Json::array()}};
  for (const Argument& argument : launch.arguments) json["arguments"].push_back(json_of(argument));
}

void from_json(const Json& json, Launch& launch) {
  const ObjectReader object(json,
                            {"entry", "grid", "block", "cluster", "shared-bytes", "arguments"});
  object.require({"block", "arguments"});
  launch = {};
  object.read("entry", launch.entry);
  object.read("grid", launch.grid);
  object.read("block", launch.block);
  object.read("cluster", launch.cluster);
  object.read("shared-bytes", launch.shared_bytes);
  object.with("arguments", [&](const Json& list) {
    read_items(list, [&](const Json& item) { launch.arguments.push_back(argument_of(item)); });
  });
}

void to_json(Json& json, const Source& source) {
  json = {{"language", name_of(source.language)},
          {"name", source.name},
          {"options", source.options},
          {"text", lines_of(source.text)}};
}

void from_json(const Json& json, Source& source) {
  const ObjectReader object(json, {"language", "name", "options", "text"});
  object.require({"language", "text"});
  source = {};
  object.read("language", source.language);
  object.read("name", source.name);
  object.read("options", source.options);
  object.with("text", [&](const Json& text) { source.text = text_of_lines(text); });
}

void to_json(Json& json, const ForeignKernel& kernel) {
  json = {{"target", name_of(kernel.target)},
          {"contract", kernel.contract},
          {"launches", kernel.launches}};
  if (!kernel.compiler_version.empty()) json["compiler-version"] = kernel.compiler_version;
  if (!kernel.program_file.empty()) json["program-file"] = kernel.program_file;
  if (!kernel.program.empty()) json["program"] = lines_of(kernel.program);
  json["source"] = kernel.source;
}

void from_json(const Json& json, ForeignKernel& kernel) {
  const ObjectReader object(json, {"target", "contract", "launches", "compiler-version",
                                   "program-file", "program", "source"});
  object.require({"contract", "launches", "source"});
  kernel = {};
  object.read("target", kernel.target);
  object.read("contract", kernel.contract);
  object.with("launches", [&](const Json& list) {
    read_items(list, [&](const Json& item) {
      from_json(item, kernel.launches.emplace_back());
      if (auto why = why_invalid(kernel.launches.back(), kernel.contract)) throw UserError(*why);
    });
    if (list.empty()) throw UserError("a kernel needs one or more");
  });
  object.read("compiler-version", kernel.compiler_version);
  object.read("program-file", kernel.program_file);
  object.with("program", [&](const Json& text) { kernel.program = text_of_lines(text); });
  object.read("source", kernel.source);
}

}  // namespace redfuzz
