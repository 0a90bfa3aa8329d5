// The two routes from a kernel to a GPU: PTX printed directly, and CUDA through NVRTC.
#include <gmock/gmock.h>

#include "emit/ptx.hpp"
#include "faults/faults.hpp"
#include "generators/inputs.hpp"
#include "judge/simulated.hpp"
#include "lower/lower.hpp"
#include "model/error.hpp"
#include "sim/simulate.hpp"
#include "subjects/builtin.hpp"
#include "tests/lower/sample.hpp"
#include "tests/model/refusal.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/cuda.hpp"

namespace redfuzz {
namespace {

using testing::HasSubstr;

bool is_installed(std::string (*version)()) {
  try {
    return !version().empty();
  } catch (const CannotCheck&) {
    return false;
  }
}

std::string text_of(const FieldValues& fields, TextForm form, const std::string& fault = "") {
  return builtin_text({.reduction = reduction_from(fields), .fault = fault}, form);
}

// Every output element, with all NaNs made one.
std::vector<Bits> simulated_outputs(const Workload& workload, const Input& input) {
  const Run run = simulate(workload, InputMaker(workload.contract).make(input));
  std::vector<Bits> outputs;
  for (const Expectation& expectation : workload.contract.expectations) {
    const Buffer& buffer = workload.contract.buffers[expectation.output];
    for (std::int64_t i = 0; i < buffer.elements(); ++i) {
      const Bits bits = load_element(run.memory.at(expectation.output), buffer.type, i);
      outputs.push_back(is_nan(buffer.type, bits) ? canonical_nan(buffer.type) : bits);
    }
  }
  return outputs;
}

TEST(Printers, ShowWarpBarriersInATreeOnlyWhereRowsStayInTheirWarps) {
  const FieldValues straddling{{"block", "26,16"}, {"strategy", "shared-tree"}};
  const FieldValues aligned{{"block", "32,16"}, {"strategy", "shared-tree"}};
  const auto after_last_block_barrier = [](const std::string& text) {
    return text.substr(std::min(text.rfind("__syncthreads"), text.size()));
  };
  EXPECT_THAT(after_last_block_barrier(text_of(straddling, TextForm::Cuda)),
              HasSubstr("member < 2u"));
  for (const std::string& text : {text_of(aligned, TextForm::Cuda),
                                  text_of(straddling, TextForm::Cuda, "tail-without-barrier")}) {
    EXPECT_THAT(text, HasSubstr("__syncwarp(0xffffffffu);"));
    EXPECT_EQ(after_last_block_barrier(text), "");
  }
}

TEST(Printers, ListTheLaunchAndEachStep) {
  const std::string listing = text_of({{"block", "64,2"}, {"result", "all"}}, TextForm::Ir);
  EXPECT_THAT(listing, HasSubstr("grid 1,1,1, block 64,2,1"));
  for (const char* step : {"load:", "first stage:", "second stage:", "broadcast:", "result:"}) {
    EXPECT_THAT(listing, HasSubstr(step));
  }
}

TEST(Printers, RefuseTheOtherVendorsLanguage) {
  EXPECT_REFUSED(text_of({}, TextForm::Hip), "try --target gfx942");
  EXPECT_REFUSED(text_of({{"target", "gfx942"}}, TextForm::Ptx), "try --target sm_90");
}

TEST(Printers, PtxAssemblesForEachTarget) {
  if (!is_installed(ptx_assembler_version)) GTEST_SKIP() << "no ptxas";
  for (const Target target : all_of_enum<Target>()) {
    if (is_amd(target)) continue;
    const std::string name(name_of(target));
    std::string module = ptx_header(target);
    int kernels = 0;
    for (const Case& tried : sample_of_cases(26, {{"target", name}})) {
      // Most faults leave most cases alone, so this tries right kernels and wrong ones.
      const Fault& fault = all_faults()[tried.seed % all_faults().size()];
      for (const Program& program : lower_with_fault(*tried.reduction, fault.name).programs) {
        append_ptx_kernel(module, program, "kernel" + std::to_string(kernels++));
      }
    }
    EXPECT_THAT(assemble_ptx(module, {"-arch=" + name}), testing::StartsWith("\177ELF")) << name;
  }
}

TEST(Printers, CudaThroughNvrtcPassesAndGivesTheBitsOfTheDirectRoute) {
  if (!is_installed(nvrtc_version)) GTEST_SKIP() << "no NVRTC";
  const std::vector<Case> cases = sample_of_cases(52);
  const std::vector<Built> built = builtin_source_subject().build(cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    SCOPED_TRACE(format_case(cases[i]));
    const auto* compiled = std::get_if<Workload>(&built[i].outcome);
    if (compiled == nullptr) {
      ADD_FAILURE() << std::get<Verdict>(built[i].outcome).reason;
      continue;
    }
    const Verdict verdict = judge_on_simulator(*compiled, {.seed = cases[i].seed}).verdict;
    if (verdict.status != Status::Proved && verdict.status != Status::Tested) {
      ADD_FAILURE() << (verdict.finding ? verdict.finding->explanation : verdict.reason);
      continue;
    }
    const Input random{.pattern = Pattern::Random, .seed = cases[i].seed};
    EXPECT_EQ(simulated_outputs(*compiled, random),
              simulated_outputs(lower(*cases[i].reduction), random));
  }
}

}  // namespace
}  // namespace redfuzz
