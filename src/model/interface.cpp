#include "model/interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "model/error.hpp"
#include "model/text.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

constexpr auto kNowhere = std::string_view::npos;

// The trimmed text before and after the first `separator`; with none, all of it is before.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  return {trimmed(text.substr(0, at)), at == kNowhere ? "" : trimmed(text.substr(at + 1))};
}

Buffer parse_buffer(std::string_view declaration) {
  const auto [name, tensor] = cut(declaration, ':');
  const auto in_name = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (name.empty() || !std::ranges::all_of(name, in_name) || !tensor.ends_with(']')) {
    throw UserError("a buffer is written NAME:TYPE[DIMS], such as in:f32[16,26]");
  }
  const std::size_t bracket = std::min(tensor.find('['), tensor.size());
  Buffer buffer{.name = std::string(name),
                .type = parse_name<Type>(trimmed(tensor.substr(0, bracket)), "type"),
                .shape = parse_extents(tensor.substr(bracket), 0)};
  if (buffer.shape.empty()) buffer.shape = {1};
  return buffer;
}

Argument parse_argument(std::string_view text, Contract& contract) {
  if (lower_case(trimmed(text)) == "null") return {.kind = Argument::Kind::Null};
  const bool has_value = text.find('=') != kNowhere;
  const auto [declaration, value] = cut(text, '=');
  if (declaration.find_first_of("[]") == kNowhere) {
    if (!has_value) {
      throw UserError("expected NAME:TYPE[DIMS], NAME:TYPE[DIMS]=VALUE, TYPE=VALUE or null");
    }
    // A scalar may have a name, for the reader's sake.
    const auto type =
        parse_name<Type>(trimmed(declaration.substr(declaration.find(':') + 1)), "type");
    return {.kind = Argument::Kind::Scalar, .type = type, .value = parse_value(type, value)};
  }
  Buffer buffer = parse_buffer(declaration);
  if (has_value) buffer.role = Role::Filled;
  for (const auto piece : split(without_brackets(value), ",")) {
    buffer.fill.push_back(parse_value(buffer.type, piece));
  }
  if (const auto why = why_invalid(buffer)) throw UserError(*why);
  contract.buffers.push_back(std::move(buffer));
  return {.kind = Argument::Kind::Buffer, .buffer = static_cast<int>(contract.buffers.size()) - 1};
}

// "sum", "cumsum", "logcumsumexp", "inclusive_sum", "exclusive_cumsum".
void parse_operator(std::string_view text, Expectation& expectation) {
  std::string name = lower_case(text);
  std::ranges::replace(name, '_', '-');
  for (const Scan scan : {Scan::Inclusive, Scan::Exclusive}) {
    const std::string prefix = std::string(name_of(scan)) + '-';
    if (!name.starts_with(prefix)) continue;
    name.erase(0, prefix.size());
    expectation.scan = scan;
  }
  if (name == "logcumsumexp") name = "cumlogsumexp";
  if (name.starts_with("cum")) {
    name.erase(0, name.starts_with("cum-") ? 4 : 3);
    if (expectation.scan == Scan::None) expectation.scan = Scan::Inclusive;
  }
  expectation.op = parse_name<Op>(name, "operator");
}

// Cuts at the commas that come before a word, so that "axis=0,1" and "axis=(0,1)" stay whole.
std::vector<std::string_view> split_options(std::string_view text) {
  std::vector<std::string_view> options;
  for (const auto piece : split(text, ",")) {
    const bool starts_option = !piece.empty() && std::isalpha(static_cast<unsigned char>(piece[0]));
    if (starts_option || options.empty()) {
      options.push_back(piece);
    } else {
      options.back() = {options.back().begin(), piece.end()};
    }
  }
  return options;
}

void parse_option(std::string_view text, const Contract& contract, Expectation& expectation) {
  static constexpr auto kOptions = name_list("axis", "axes", "dim", "scan", "exclusive", "tie",
                                             "nan", "initial", "accumulator", "segments");
  const auto [word, value] = cut(text, '=');
  const std::string_view option = kOptions[index_of_name(word, kOptions, "option")];
  if (option == "scan") {
    expectation.scan = parse_name<Scan>(value, "scan");
  } else if (option == "exclusive") {
    expectation.scan = value.empty() || parse_bool(value) ? Scan::Exclusive : Scan::Inclusive;
  } else if (option == "tie") {
    expectation.tie = parse_name<TieRule>(value, "tie rule");
  } else if (option == "nan") {
    expectation.nan = parse_name<NanRule>(value, "NaN rule");
  } else if (option == "initial") {
    expectation.initial = parse_value(contract.buffers[expectation.output].type, value);
  } else if (option == "accumulator") {
    expectation.accumulator = parse_name<Type>(value, "type");
  } else if (option == "segments") {
    expectation.segments = parse_integers(value, 0, kMaxElements);
  } else {
    expectation.axes = parse_axes(value, contract.buffers[expectation.input].shape.size());
  }
}

Expectation parse_expectation(std::string_view text, const Contract& contract, NanRule nan) {
  const auto [output_name, call] = cut(text, '=');
  auto [operator_name, inside] = cut(call, '(');
  if (!inside.ends_with(')')) {
    throw UserError("expected OUTPUT=OPERATOR(INPUT), such as out=sum(in,axis=1)");
  }
  inside.remove_suffix(1);
  const auto [input_name, options] = cut(inside, ',');

  Expectation expectation{.output = buffer_named(contract, output_name),
                          .input = buffer_named(contract, input_name)};
  parse_operator(operator_name, expectation);
  const Buffer& input = contract.buffers[expectation.input];
  expectation.axes.resize(input.shape.size());
  std::iota(expectation.axes.begin(), expectation.axes.end(), 0);
  expectation.accumulator =
      usual_accumulator(expectation.op, input.type, contract.buffers[expectation.output].type);
  if (is_extreme(expectation.op) && is_float(input.type)) expectation.nan = nan;
  for (const auto option : split_options(options)) parse_option(option, contract, expectation);
  return expectation;
}

}  // namespace

int buffer_named(const Contract& contract, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Buffer& buffer : contract.buffers) {
    if (buffer.name == name) return static_cast<int>(names.size());
    names.emplace_back(buffer.name);
  }
  return static_cast<int>(index_of_name(name, names, "buffer"));
}

Type usual_accumulator(Op op, Type input, Type output) { return is_arg(op) ? input : output; }

Interface parse_interface(std::span<const std::string> arguments,
                          std::span<const std::string> expectations, NanRule nan) {
  Interface interface;
  Contract& contract = interface.contract;
  for (const std::string& text : arguments) {
    interface.arguments.push_back(at_place(fmt::format("--arg '{:.80}'", text),
                                           [&] { return parse_argument(text, contract); }));
  }
  for (const std::string& text : expectations) {
    contract.expectations.push_back(at_place(fmt::format("--expect '{:.80}'", text), [&] {
      return parse_expectation(text, contract, nan);
    }));
  }
  for (int index = 0; index < std::ssize(contract.buffers); ++index) {
    const bool is_read = expectations.empty() ||
                         std::ranges::count(contract.expectations, index, &Expectation::input) > 0;
    Role& role = contract.buffers[index].role;
    if (is_read && role == Role::Undefined) role = Role::Input;
  }
  if (const auto why = why_invalid(contract)) throw UserError(*why);
  return interface;
}

}  // namespace redfuzz
