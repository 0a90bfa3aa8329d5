#include <algorithm>

#include "read/entry.hpp"
#include "read/ptx/translator.hpp"
#include "read/read.hpp"
#include "toolchain/cuda.hpp"
#include "toolchain/source_text.hpp"

namespace redfuzz {
namespace {

// The symbol that the compiler gave the template's instance called `entry`, if it left a note.
std::string_view symbol_of_instance(std::string_view text, std::string_view entry) {
  if (entry.find('<') == std::string_view::npos) return entry;
  const std::size_t mark = text.find(kEntrySymbolMark);
  if (mark == std::string_view::npos) return entry;
  text.remove_prefix(mark + kEntrySymbolMark.size());
  return text.substr(0, text.find(';'));
}

// Merely including CUB adds a kernel to a file.
bool is_from_library(const ptx::Function* kernel) {
  return kernel->name.starts_with("_ZN3cub") || kernel->name.starts_with("_ZN6thrust");
}

}  // namespace

Program read_ptx(const Source& source, std::string_view entry) {
  const ptx::Module module = ptx::parse_module({source.name, without_byte_order_mark(source.text)});
  std::vector<const ptx::Function*> kernels;
  for (const ptx::Function& function : module.functions) {
    if (function.is_kernel && function.defined) kernels.push_back(&function);
  }
  if (entry.empty() && !std::ranges::all_of(kernels, is_from_library))
    std::erase_if(kernels, is_from_library);
  std::vector<std::string> symbols;
  symbols.reserve(kernels.size());
  for (const ptx::Function* kernel : kernels) symbols.emplace_back(kernel->name);
  if (kernels.empty()) {
    const std::string_view text = module.text.all;
    module.text.malformed(
        text.substr(text.find_last_not_of(" \t\r\n") + 1),
        "the file ends, and has no kernel (a template needs --entry 'name<arguments>')");
  }
  const std::size_t chosen =
      choose_entry(symbols, symbol_of_instance(source.text, entry), source.name);
  return ptx::Translator(module).translate(*kernels[chosen]);
}

}  // namespace redfuzz
