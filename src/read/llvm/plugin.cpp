#include "read/llvm/plugin.hpp"

#include <optional>

#include "read/llvm/module.hpp"
#include "read/llvm/translator.hpp"

namespace {

// One text often holds many kernels, which are read one after another.
const redfuzz::llvm_ir::Module& parsed(const redfuzz::Source& source) {
  thread_local std::optional<redfuzz::llvm_ir::Module> module;
  thread_local std::string text;
  if (!module || text != source.text) {
    module.emplace(source);
    text = source.text;
  }
  return *module;
}

}  // namespace

void redfuzz_llvm_kernels(const redfuzz::Source& source, std::vector<std::string>& symbols) {
  symbols = parsed(source).kernels();
}

void redfuzz_llvm_read(const redfuzz::Source& source, const std::string& symbol,
                       redfuzz::Target target, redfuzz::Program& program) {
  program = redfuzz::llvm_ir::Translator(parsed(source), source.name, target).translate(symbol);
}
