// Functions that the reader knows by name: LLVM's generic intrinsics and AMD's device libraries.
#pragma once

#include <string>
#include <string_view>

#include "read/llvm/writer.hpp"

namespace redfuzz::llvm_ir {

// Without the types that an overloaded name ends in: "llvm.maxnum", "__ocml_exp".
std::string_view base_name(std::string_view symbol);

// A pure function of one element of each argument. `scalar` is that of the first argument.
using ElementFunction = Operand (*)(Writer& out, Scalar scalar, const Value& arguments);
// Null for an unknown name.
ElementFunction find_element_function(std::string_view base);
ElementFunction find_integer_function(std::string_view name);
ElementFunction find_float_function(std::string_view name);

// frexp: the fraction and an i32 exponent.
Value split_float(Writer& out, Type type, Operand value);

bool is_trap(std::string_view symbol);
bool is_printing(std::string_view symbol);
// Such a function is read by its name even where the module defines it.
bool is_known_library_function(std::string_view symbol);

}  // namespace redfuzz::llvm_ir
