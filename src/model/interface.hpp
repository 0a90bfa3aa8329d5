// What `check` is told about a kernel: its parameters, and what it must compute.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/contract.hpp"
#include "model/launch.hpp"

namespace redfuzz {

struct Interface {
  Contract contract;
  std::vector<Argument> arguments;
};

// `arguments` holds one text a parameter: "in:f32[16,26]", "out:f32[16]=0", "i32=26" or "null".
// `expectations` holds texts such as "out=sum(in,axis=1)". Throws UserError.
Interface parse_interface(std::span<const std::string> arguments,
                          std::span<const std::string> expectations, NanRule nan);

// Throws UserError for an unknown name.
int buffer_named(const Contract& contract, std::string_view name);

// The narrowest type that partial results may take when none is declared.
Type usual_accumulator(Op op, Type input, Type output);

}  // namespace redfuzz
