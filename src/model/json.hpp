// The JSON form of the model. Through these, `Json(x)` and `json.get<X>()` work, for vectors too.
// Reading ignores letter case in names. It throws UserError, naming the key, for a key that is
// unknown or missing and for a value that does not fit.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "model/case.hpp"

namespace redfuzz {

using Json = nlohmann::ordered_json;

constexpr int kCaseFormatVersion = 1;
constexpr std::size_t kMaxJsonBytes = std::size_t{64} << 20;
constexpr int kMaxJsonDepth = 32;

// Takes a BOM and comments. Throws UserError with the line and column, also past a limit.
Json parse_json(std::string_view text);
// Indented, with short lists on one line. Bytes that are not UTF-8 are replaced.
std::string format_json(const Json& json);

// A reduction is written with every field, by the names of fields.hpp:
//   {"op": "sum", "block": [26, 16, 1], "reduce": "x", "initial": null, "knobs": {...}, ...}
// On reading, a field left out gets what reduction_from() gives it.
void to_json(Json& json, const Reduction& reduction);
void from_json(const Json& json, Reduction& reduction);

// {"buffers": [{"name": "in", "type": "f32", "shape": [16, 26], "role": "input"}, ...],
//  "expectations": [{"output": "out", "input": "in", "op": "sum", "axes": [1], ...}]}
// A buffer is referred to by its name or its index.
void to_json(Json& json, const Contract& contract);
void from_json(const Json& json, Contract& contract);
void to_json(Json& json, const Buffer& buffer);
void from_json(const Json& json, Buffer& buffer);

// {"entry": "k", "grid": [2, 1, 1], "block": [128, 1, 1], "cluster": 1, "shared-bytes": 16,
//  "arguments": [{"buffer": 0}, {"type": "i32", "value": "26"}, null, "instance-stride"]}
void to_json(Json& json, const Launch& launch);
void from_json(const Json& json, Launch& launch);

// {"language": "ptx", "name": "k.ptx", "options": [], "text": one string or a list of lines}
void to_json(Json& json, const Source& source);
void from_json(const Json& json, Source& source);

void to_json(Json& json, const ForeignKernel& kernel);
void from_json(const Json& json, ForeignKernel& kernel);
void to_json(Json& json, const Input& input);
void from_json(const Json& json, Input& input);
void to_json(Json& json, const Case& stored);
void from_json(const Json& json, Case& stored);
void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Verdict& verdict);
void from_json(const Json& json, Verdict& verdict);

}  // namespace redfuzz
