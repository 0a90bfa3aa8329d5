#include "subjects/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kLongestQuote = 160;
constexpr int kMostBatch = 1024;
constexpr double kDefaultTimeoutSeconds = 120;

// Gives every error in reading `line` one type, and shows the line's start.
template <class Read>
auto reading(std::string_view line, Read read) {
  const auto garbled = [&](const char* why) {
    return CannotCheck(fmt::format("{}, in the line '{}{}'", why, line.substr(0, kLongestQuote),
                                   line.size() > kLongestQuote ? "..." : ""));
  };
  try {
    return read(parse_json(line));
  } catch (const UserError& error) {
    throw garbled(error.what());
  } catch (const Json::exception& error) {
    throw garbled(error.what());
  }
}

void require_known_keys(const Json& object, std::span<const std::string_view> known) {
  if (!object.is_object()) throw UserError("expected a JSON object");
  for (const auto& [key, value] : object.items()) {
    const std::string_view meant = known[index_of_name(key, known, "key")];
    if (key != meant) throw UserError(fmt::format("the key '{}' is spelt '{}'", key, meant));
  }
}

std::string text_of_value(const Json& value) {
  if (value.is_null()) return "none";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array()) return fmt::to_string(fmt::join(value.get<std::vector<int>>(), ","));
  return value.dump();
}

// Adds each list of `lists` to the domain, and frees the fields that say "any".
void declare(Domain& domain, const Json& lists, std::string_view prefix) {
  if (!lists.is_object()) throw UserError("expected an object of lists");
  for (const auto& [name, values] : lists.items()) {
    const bool is_field = prefix.empty() && name != "rank" && !name.starts_with(kKnobPrefix);
    const std::string key = fmt::format("{}{}", prefix, is_field ? field_named(name).name : name);
    domain.erase(key);
    if (values == "any" && prefix.empty()) continue;
    if (!values.is_array() || values.empty()) {
      throw UserError(fmt::format("'{}' must be a list of values, or \"any\" for a field", name));
    }
    for (const Json& value : values) domain[key].push_back(text_of_value(value));
  }
}

// A plain sum of contiguous rows. So a field that a later release adds troubles no adapter.
Domain default_domain() {
  Domain domain;
  for (const Field& field : reduction_fields()) {
    domain[std::string(field.name)] = {field.format(Reduction{})};
  }
  domain["accumulator"] = {"same"};
  domain["rank"] = {"2"};
  domain["axes"] = {"1"};
  domain.erase("shape");
  return domain;
}

std::string value_in(const Reduction& reduction, const std::string& key) {
  if (key == "rank") return std::to_string(reduction.shape.size());
  if (!key.starts_with(kKnobPrefix)) return field_named(key).format(reduction);
  const auto knob = reduction.knobs.find(key.substr(kKnobPrefix.size()));
  return knob == reduction.knobs.end() ? "" : knob->second;
}

bool has_one_of(const Reduction& reduction, const std::string& key,
                const std::vector<std::string>& values) {
  if (std::ranges::count(values, value_in(reduction, key)) > 0) return true;
  if (key == "rank" || key.starts_with(kKnobPrefix)) return false;
  return std::ranges::any_of(values, [&](const std::string& other_spelling) {
    Reduction changed = reduction;
    try {
      field_named(key).parse(changed, other_spelling);
    } catch (const UserError&) {
      return false;  // such as an axis that this tensor lacks
    }
    return changed == reduction;
  });
}

Bits identity_for(Op op, NanRule nan, Type type) {
  if (is_extreme(op) && is_float(type) && nan == NanRule::Ignore) return canonical_nan(type);
  switch (op) {
    case Op::Prod: return from_integer(type, 1);
    case Op::And: return mask_of(type);
    case Op::Min:
    case Op::ArgMin: return highest(type);
    case Op::Max:
    case Op::ArgMax:
    case Op::LogSumExp:
    case Op::Softmax: return lowest(type);
    case Op::Affine: return Bits{1} << (4 * size_of(type));
    default: return 0;
  }
}

Json digest_of(const Reduction& reduction) {
  const Contract contract = contract_of(reduction);
  const std::int64_t rows = row_count(reduction);
  std::vector<std::int64_t> steps = reduction.strides;
  if (steps.empty()) {
    steps.assign(reduction.shape.size(), 1);
    for (std::size_t axis = steps.size(); axis-- > 1;) {
      steps[axis - 1] = steps[axis] * reduction.shape[axis];
    }
  }

  Json digest = reduction;
  digest["strides"] = steps;
  digest["rows"] = rows;
  digest["extent"] = row_length(reduction);
  digest["group-size"] = reduction.group_size();
  digest["groups"] = reduction.groups();
  digest["blocks"] = (rows + reduction.groups() - 1) / reduction.groups();
  digest["architecture"] = architecture_of(reduction.target);
  digest["wave"] = wave_width(reduction.target);
  digest["knobs"] = Json::object();
  for (const auto& [name, text] : reduction.knobs) {
    digest["knobs"][name] = Json::accept(text) ? Json::parse(text) : Json(text);
  }
  for (const Expectation& expectation : contract.expectations) {
    const Buffer& output = contract.buffers[expectation.output];
    const Bits identity = identity_for(expectation.op, reduction.nan, reduction.accumulator);
    digest["outputs"].push_back({{"name", output.name},
                                 {"op", name_of(expectation.op)},
                                 {"type", name_of(output.type)},
                                 {"shape", output.shape},
                                 {"identity", format_value(reduction.accumulator, identity)},
                                 {"identity-bits", identity}});
  }
  return digest;
}

std::vector<Buffer>::iterator buffer_called(Contract& contract, const std::string& name) {
  return std::ranges::find(contract.buffers, name, &Buffer::name);
}

// Scratch is added. Of an output, the adapter may change only the shape and the first contents.
void apply_buffer(Contract& contract, const Json& given) {
  const auto known = buffer_called(contract, given.at("name").get<std::string>());
  Buffer buffer = known == contract.buffers.end() ? Buffer{.name = given.at("name")} : *known;
  if (buffer.role == Role::Input) throw UserError("an adapter cannot change the input buffer");
  if (known == contract.buffers.end()) {
    require_known_keys(given, name_list("name", "type", "shape", "fill"));
    buffer.type = parse_name<Type>(given.at("type").get<std::string>(), "type");
  } else {
    require_known_keys(given, name_list("name", "shape", "fill"));
  }
  buffer.shape = given.value("shape", buffer.shape);
  if (given.contains("fill")) {
    buffer.role = Role::Filled;
    buffer.fill = {parse_value(buffer.type, text_of_value(given.at("fill")))};
  }
  (known == contract.buffers.end() ? contract.buffers.emplace_back() : *known) = std::move(buffer);
}

Argument argument_from(const Json& given, Contract& contract) {
  if (given.is_null()) return {};
  if (given.is_string()) {
    const auto buffer = buffer_called(contract, given.get<std::string>());
    if (buffer == contract.buffers.end()) throw UserError("no buffer is called " + given.dump());
    return {Argument::Kind::Buffer, static_cast<int>(buffer - contract.buffers.begin())};
  }
  const auto type = parse_name<Type>(given.at("type").get<std::string>(), "type");
  return {Argument::Kind::Scalar, 0, type, parse_value(type, text_of_value(given.at("value")))};
}

Launch launch_from(const Json& given, Contract& contract) {
  require_known_keys(given,
                     name_list("entry", "grid", "block", "cluster", "shared-bytes", "arguments"));
  Launch launch{.entry = given.value("entry", ""),
                .grid = parse_dim3(text_of_value(given.at("grid"))),
                .block = parse_dim3(text_of_value(given.at("block"))),
                .cluster = given.value("cluster", 1),
                .shared_bytes = given.value("shared-bytes", 0)};
  for (const Json& argument : given.at("arguments")) {
    launch.arguments.push_back(argument_from(argument, contract));
  }
  return launch;
}

Reply reply_from(const Json& reply, const Reduction& reduction, const std::string& version) {
  require_known_keys(reply, name_list("declined", "crash", "error", "language", "source", "options",
                                      "launches", "buffers", "program", "program-file"));
  if (reply.contains("declined")) {
    return Verdict{.status = Status::Declined, .reason = reply.at("declined")};
  }
  if (reply.contains("error")) {
    return Verdict{.status = Status::Unchecked,
                   .reason = "the adapter failed: " + reply.at("error").get<std::string>()};
  }
  const std::string program = reply.value("program", "");
  if (reply.contains("crash")) {
    const std::string message = reply.at("crash");
    const std::size_t end = std::min(message.find('\n'), message.size());
    return compiler_failure(
        FindingKind::CompilerCrash, message.substr(0, end),
        message.substr(end) + (program.empty() ? "" : "\nIt was given:\n" + program));
  }

  const auto language = parse_name<Language>(reply.at("language").get<std::string>(), "language");
  const auto file_names = name_list("kernel.ptx", "kernel.cu", "kernel.ll", "kernel.hip");
  ForeignKernel kernel{
      .source = {language, std::string(file_names[static_cast<std::size_t>(language)]),
                 reply.at("source"), reply.value("options", std::vector<std::string>{})},
      .target = reduction.target,
      .contract = contract_of(reduction),
      .program = program,
      .program_file = reply.value("program-file", program.empty() ? "" : "repro.txt"),
      .compiler_version = version};
  if (kernel.program_file.find('/') != std::string::npos) {
    throw UserError("'program-file' must be a name with no folder");
  }
  for (const Json& buffer : reply.value("buffers", Json::array())) {
    apply_buffer(kernel.contract, buffer);
  }
  for (const Json& launch : reply.at("launches")) {
    kernel.launches.push_back(launch_from(launch, kernel.contract));
  }
  return kernel;
}

}  // namespace

std::optional<std::string> Declaration::why_unsupported(const Reduction& reduction) const {
  for (const auto& [key, values] : domain) {
    if (key == "block" && values == std::vector<std::string>{"1"}) continue;  // it picks its own
    if (!has_one_of(reduction, key, values)) {
      return fmt::format("{} is {}, not one of {}", key, value_in(reduction, key),
                         fmt::join(values, " "));
    }
  }
  for (const Domain& combination : excluded) {
    std::vector<std::string> matches;
    for (const auto& [key, values] : combination) {
      if (!has_one_of(reduction, key, values)) break;
      matches.push_back(fmt::format("{} {}", key, value_in(reduction, key)));
    }
    if (matches.size() == combination.size()) return fmt::to_string(fmt::join(matches, " with "));
  }
  if (std::ranges::count(reduction.shape, 0) > 0) return "the tensor is empty";
  return std::nullopt;
}

Declaration parse_declaration(std::string_view line) {
  return reading(line, [](const Json& json) {
    if (json.at("protocol") != kProtocolVersion) {
      throw UserError(fmt::format("it speaks protocol {}, and this redfuzz speaks {}",
                                  json.at("protocol").dump(), kProtocolVersion));
    }
    require_known_keys(json, name_list("protocol", "version", "supports", "contract", "knobs",
                                       "excludes", "batch", "timeout"));
    const double seconds = json.value("timeout", kDefaultTimeoutSeconds);
    if (seconds <= 0 || seconds > 1e6) throw UserError("'timeout' must be from 0 to 1e6 seconds");
    Declaration declaration{
        .version = json.at("version"),
        .domain = default_domain(),
        .batch = std::clamp(json.value("batch", 1), 1, kMostBatch),
        .timeout = std::chrono::milliseconds(static_cast<std::int64_t>(seconds * 1000))};
    declare(declaration.domain, json.value("supports", Json::object()), "");
    declare(declaration.domain, json.value("contract", Json::object()), "");
    declare(declaration.domain, json.value("knobs", Json::object()), kKnobPrefix);
    for (const Json& combination : json.value("excludes", Json::array())) {
      declare(declaration.excluded.emplace_back(), combination, "");
    }
    return declaration;
  });
}

std::string format_request(const Declaration& declaration, std::span<const Reduction> reductions) {
  Json digests = Json::array();
  for (const Reduction& reduction : reductions) digests.push_back(digest_of(reduction));
  return (declaration.batch > 1 ? digests : digests.front()).dump() + '\n';
}

std::vector<Reply> parse_replies(const Declaration& declaration,
                                 std::span<const Reduction> reductions, std::string_view line) {
  return reading(line, [&](Json json) {
    const Json list = declaration.batch > 1 ? std::move(json) : Json::array({std::move(json)});
    if (!list.is_array() || list.size() != reductions.size()) {
      throw UserError(fmt::format("expected a list of {} replies", reductions.size()));
    }
    std::vector<Reply> replies;
    replies.reserve(reductions.size());
    for (std::size_t i = 0; i < reductions.size(); ++i) {
      replies.push_back(reply_from(list[i], reductions[i], declaration.version));
    }
    return replies;
  });
}

std::string cause_from(std::string_view summary) {
  std::string cause(summary.substr(0, kLongestQuote));
  std::erase_if(cause, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return cause;
}

Verdict compiler_failure(FindingKind kind, std::string_view summary, std::string_view details) {
  const std::string explanation =
      fmt::format("The compiler {}: {}\n{}", kind == FindingKind::CompilerHang ? "hung" : "crashed",
                  summary, trimmed(details));
  return {.status = Status::Failed,
          .finding = Finding{kind, cause_from(summary), std::string(trimmed(explanation))}};
}

}  // namespace redfuzz
