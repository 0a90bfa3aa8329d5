// CUDA source, through the compiler and the reader to a verdict.
#include "toolchain/cuda.hpp"
#include "harness.hpp"
#include "model/text.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz::ptx_test {
namespace {

class CudaSource : public testing::Test {
 protected:
  void SetUp() override {
    try {
      nvrtc_version();
    } catch (const CannotCheck& missing) {
      GTEST_SKIP() << missing.what();
    }
  }

  static Verdict verdict_on(const Source& source, const std::string& entry) {
    const Workload workload = workload_for(source, {.entry = entry, .block = {32}},
                                           {"in:f32[32]", "out:f32[1]"}, {"out=sum(in)"});
    return judge_on_simulator(workload, {}).verdict;
  }

  // Judges each "// check:" line of a file in kernels/, and returns how many there are.
  static int check_all_in(const std::string& name, const std::vector<std::string>& options) {
    const std::string path = "tests/ptx/kernels/" + name;
    const std::string text = contents_of(path);
    const Source ptx = compile_to_readable({Language::Cuda, path, text, options}, Target::Sm90, "");
    int checked = 0;
    for (const std::string_view line : split(text, "\n")) {
      if (!line.starts_with("// check: ")) continue;
      const std::vector<std::string_view> words = split(line, " ");
      Launch launch{.entry = std::string(words[2])};
      std::vector<std::string> arguments, expectations;
      for (std::size_t i = 3; i + 1 < words.size(); i += 2) {
        const std::string value(words[i + 1]);
        if (words[i] == "--block") launch.block = parse_dim3(value);
        if (words[i] == "--grid") launch.grid = parse_dim3(value);
        if (words[i] == "--shared") launch.shared_bytes = std::stoi(value);
        if (words[i] == "--arg") arguments.push_back(value);
        if (words[i] == "--expect") expectations.push_back(value);
      }
      const Verdict verdict =
          judge_on_simulator(workload_for(ptx, launch, arguments, expectations), {}).verdict;
      EXPECT_LE(verdict.status, Status::Tested)
          << line << '\n'
          << (verdict.finding ? verdict.finding->explanation : verdict.reason);
      ++checked;
    }
    return checked;
  }
};

const std::string kWarpSum = R"(namespace ns {
template <int First> __global__ void sum(const float* in, float* out) {
  float v = in[threadIdx.x];
  for (int d = First; d > 0; d /= 2) v += __shfl_down_sync(MASK, v, d);
  if (threadIdx.x == 0) *out = v;
}
})";

TEST_F(CudaSource, TheEntryNamesATemplatesInstance) {
  const std::string needs_nvrtc = "#ifndef __CUDACC_RTC__\n#error nvcc\n#endif\n";
  const Source source{Language::Cuda, "sum.cu", needs_nvrtc + kWarpSum, {"-DMASK=~0u"}};
  EXPECT_EQ(verdict_on(source, "ns::sum<2 * 8>").status, Status::Proved);
  EXPECT_EQ(verdict_on(source, "ns::sum<8>").status, Status::Failed);
  EXPECT_THROW(verdict_on(source, "ns::absent<8>"), UserError);
}

TEST_F(CudaSource, AFindingNamesTheUsersFileAndLine) {
  for (const char* mode : {"-lineinfo", "-G"}) {
    const Verdict verdict =
        verdict_on({Language::Cuda, "sum.cu", kWarpSum, {"-DMASK=0xffff", mode}}, "ns::sum<16>");
    EXPECT_THAT(verdict.finding.value().explanation, testing::HasSubstr("At sum.cu:4,")) << mode;
  }
}

TEST_F(CudaSource, HostCodeIsTolerated) {
  const std::string host = R"(
#include <stdlib.h>
int main() { float* p; cudaMalloc(&p, 128); ns::sum<16><<<1, 32>>>(p, p); exit(0); })";
  EXPECT_EQ(
      verdict_on({Language::Cuda, "sum.cu", kWarpSum + host, {"-DMASK=~0u"}}, "ns::sum<4 * 4>")
          .status,
      Status::Proved);
}

TEST_F(CudaSource, PlainKernelsPassWhenBuiltForDebugging) {
  EXPECT_GT(check_all_in("plain.cu", {"-G"}), 10);
}
TEST_F(CudaSource, CubKernelsPass) { EXPECT_GT(check_all_in("cub.cu", {}), 10); }
TEST_F(CudaSource, CooperativeGroupsPass) { EXPECT_GT(check_all_in("groups.cu", {}), 10); }

}  // namespace
}  // namespace redfuzz::ptx_test
