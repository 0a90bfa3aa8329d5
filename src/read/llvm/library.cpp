#include "read/llvm/library.hpp"

namespace redfuzz::llvm_ir {
namespace {

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// "i32", "bf16", "p3" or "v4f32".
bool is_type_suffix(std::string_view word) {
  constexpr std::string_view kDigits = "0123456789";
  if (remove_prefix(word, "v")) {
    word.remove_prefix(std::min(word.find_first_not_of(kDigits), word.size()));
  }
  const bool has_kind = remove_prefix(word, "i") || remove_prefix(word, "f") ||
                        remove_prefix(word, "bf") || remove_prefix(word, "p");
  return has_kind && !word.empty() && word.find_first_not_of(kDigits) == std::string_view::npos;
}

}  // namespace

std::string_view base_name(std::string_view symbol) {
  const char separator = symbol.starts_with("__ocml_") ? '_' : '.';
  for (;;) {
    const auto last = symbol.rfind(separator);
    if (last == std::string_view::npos || !is_type_suffix(symbol.substr(last + 1))) return symbol;
    symbol = symbol.substr(0, last);
  }
}

ElementFunction find_element_function(std::string_view base) {
  if (remove_prefix(base, "__ocml_")) {
    remove_prefix(base, "native_");
    return find_float_function(base);
  }
  if (!remove_prefix(base, "llvm.")) return nullptr;
  const ElementFunction on_floats = find_float_function(base);
  return on_floats != nullptr ? on_floats : find_integer_function(base);
}

bool is_trap(std::string_view symbol) {
  return symbol == "llvm.trap" || symbol == "llvm.debugtrap" || symbol == "llvm.ubsantrap" ||
         symbol == "__assert_fail" || symbol == "__assertfail" || symbol == "__triton_assert_fail";
}

bool is_printing(std::string_view symbol) {
  return symbol == "printf" || symbol.starts_with("__ockl_printf_") ||
         symbol.starts_with("__ockl_fprintf_");
}

bool is_known_library_function(std::string_view symbol) {
  return is_trap(symbol) || is_printing(symbol) ||
         find_element_function(base_name(symbol)) != nullptr;
}

}  // namespace redfuzz::llvm_ir
