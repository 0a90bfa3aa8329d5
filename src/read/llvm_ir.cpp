#include "read/llvm_ir.hpp"

#include <fmt/core.h>

#include "model/error.hpp"
#include "read/entry.hpp"
#include "read/llvm/plugin.hpp"
#include "read/read.hpp"
#include "toolchain/companion.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz {
namespace {

struct LlvmReader {
  static std::string path() {
    if (auto found = find_companion("redfuzz_llvm.so")) return *found;
    throw CannotCheck(
        "this redfuzz cannot read LLVM IR or HIP: install llvm-22-dev and build it again");
  }

  LlvmReader() {
    library.bind(kernels, "redfuzz_llvm_kernels");
    library.bind(read, "redfuzz_llvm_read");
  }

  SharedLibrary library{"the LLVM IR reader", {path()}};
  decltype(&redfuzz_llvm_kernels) kernels = nullptr;
  decltype(&redfuzz_llvm_read) read = nullptr;
};

const LlvmReader& llvm_reader() {
  static const LlvmReader reader;
  return reader;
}

}  // namespace

std::string llvm_reader_path() { return llvm_reader().library.path(); }

Program read_llvm_ir(const Source& source, std::string_view entry, Target target) {
  if (!is_amd(target)) {
    throw UserError(fmt::format("{} needs an AMD target, such as --target gfx942, not {}",
                                source.name, name_of(target)));
  }
  std::vector<std::string> symbols;
  llvm_reader().kernels(source, symbols);
  Program program;
  llvm_reader().read(source, symbols[choose_entry(symbols, entry, source.name)], target, program);
  return program;
}

}  // namespace redfuzz
