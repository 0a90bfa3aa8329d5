// Strict reading of JSON objects, with messages that lead to the key at fault. This header pulls in
// all of nlohmann/json: include it from .cpp files only.
#pragma once

#include <initializer_list>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/json.hpp"
#include "model/text.hpp"

namespace redfuzz {

// A scalar as it would be typed in a flag. A list is joined by commas, and null reads "none".
std::string text_of(const Json& json);

template <class Value>
void read_value(const Json& json, Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    value = parse_name<Value>(trimmed(text_of(json)), "value");
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = parse_bool(text_of(json));
  } else if constexpr (std::is_same_v<Value, std::uint64_t>) {
    value = parse_value(Type::U64, trimmed(text_of(json)));
  } else if constexpr (std::is_integral_v<Value>) {
    using Limits = std::numeric_limits<Value>;
    value = parse_integer(text_of(json), Limits::min(), Limits::max());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    if (!json.is_string()) throw UserError("expected a string");
    value = json.get_ref<const std::string&>();
  } else if constexpr (std::is_same_v<Value, Dim3>) {
    value = parse_dim3(text_of(json));
  } else {
    from_json(json, value);
  }
}

template <class Value>
void read_value(const Json& json, std::optional<Value>& value) {
  read_value(json, value.emplace());
}

// Calls `read` for each item of a list.
template <class Read>
void read_items(const Json& json, Read read) {
  if (!json.is_array()) throw UserError("expected a list");
  for (std::size_t i = 0; i < json.size(); ++i) {
    at_place("item " + std::to_string(i), [&] { read(json[i]); });
  }
}

template <class Value>
void read_value(const Json& json, std::vector<Value>& values) {
  values.clear();
  read_items(json, [&](const Json& item) { read_value(item, values.emplace_back()); });
}

// A key whose value is null counts as left out.
class ObjectReader {
 public:
  // Throws UserError unless `json` is an object with none but these keys.
  ObjectReader(const Json& json, std::vector<std::string_view> keys);

  // Null if the key is left out.
  const Json* find(std::string_view key) const;
  void require(std::initializer_list<std::string_view> keys) const;

  // Calls `read` with the key's value, if there is one.
  template <class Read>
  void with(std::string_view key, Read read) const {
    if (const Json* json = find(key)) at_place(key, [&] { read(*json); });
  }
  template <class Value>
  void read(std::string_view key, Value& value) const {
    with(key, [&](const Json& json) { read_value(json, value); });
  }

 private:
  std::vector<std::string_view> keys_;
  std::vector<const Json*> values_;
};

}  // namespace redfuzz
