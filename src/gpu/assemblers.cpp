#include "gpu/assemblers.hpp"

#include <fmt/core.h>

#include "gpu/devices.hpp"
#include "model/error.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/clang.hpp"

namespace redfuzz {
namespace {

// A fresh process now and then bounds whatever the library leaks.
constexpr int kModulesAnAssembler = 64;

}  // namespace

Assembled Assemblers::assemble(const std::string& ptx, const std::vector<std::string>& options) {
  Assembled result;
  // Something else may have killed the process, so only a second crash counts.
  for (int attempt = 0; attempt < 2; ++attempt) {
    auto assembler = attempt == 0 ? pool_.take([] { return std::make_unique<Assembler>(); })
                                  : std::make_unique<Assembler>();
    Worker& worker = assembler->worker;
    worker.send(options);
    worker.send(ptx);
    if (worker.receive(result)) {
      if (++assembler->modules < kModulesAnAssembler) pool_.give_back(std::move(assembler));
      break;
    }
    const Exit exit = worker.end();
    result = {exit.timed_out ? Assembled::Kind::Hung : Assembled::Kind::Crashed,
              fmt::format("The assembler {}. {}", exit.describe(), worker.printed())};
    if (exit.timed_out) break;
  }
  return result;
}

void serve_assembler(Parent& parent) {
  std::vector<std::string> options;
  for (std::string ptx; parent.receive(options) && parent.receive(ptx);) {
    try {
      parent.send(Assembled{Assembled::Kind::Image, assemble_ptx(ptx, options)});
    } catch (const std::runtime_error& error) {
      parent.send(Assembled{Assembled::Kind::Refused, error.what()});
    }
  }
}

std::string assembler_version(Vendor vendor) {
  return vendor == Vendor::Nvidia ? ptx_assembler_version() : clang_version();
}

}  // namespace redfuzz
