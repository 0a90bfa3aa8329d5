#include <algorithm>

#include "checking.hpp"

namespace redfuzz::amd_test {
namespace {

using Hip = WithLlvm;
using testing::StartsWith;

Source ordinary() { return source_in("tests/amd/kernels/ordinary.hip"); }

void expect_right_verdicts(const Source& hip, Target target) {
  SCOPED_TRACE(std::string(name_of(target)));
  const Source code = hip_to_llvm_ir(hip, target, "");
  const auto run = [&](const std::string& entry, const std::string& arguments) {
    return outcome(check(code, target, "--entry " + entry + " " + arguments));
  };
  const std::string sum = " --expect out=sum(in)";
  EXPECT_EQ(run("grid_stride",
                "--grid 2 --block 128 --arg in:f32[1200] --arg out:f32[1]=0 --arg i32=300" + sum),
            "proved");
  EXPECT_EQ(run("doubles", "--block 192 --arg in:f64[192] --arg out:f64[1]" + sum), "proved");
  EXPECT_EQ(run("pairs", "--block 64 --arg in:f16[128] --arg out:f32[1]" + sum), "proved");
  EXPECT_EQ(run("small_max",
                "--block 80 --arg in:bf16[5,16] --arg out:bf16[5,16] --expect out=max(in,axis=1)"),
            "proved");
  EXPECT_EQ(run("dynamic_tree",
                "--block 77 --shared 616 --arg in:i64[77] --arg out:i64[1] --expect out=min(in)"),
            "proved");
  EXPECT_THAT(
      run("scan",
          "--block 96 --arg in:i32[3,32] --arg out:i32[3,32] --expect out=cumsum(in,axis=1)"),
      passes());
  EXPECT_THAT(
      run("log_sum_exp", "--block 32 --arg in:f64[32] --arg out:f64[1] --expect out=logsumexp(in)"),
      passes());
  EXPECT_EQ(
      run("tiles", "--block 72 --arg in:i32[9,8] --arg out:i32[9] --expect out=sum(in,axis=1)"),
      "proved");
  EXPECT_THAT(run("one_call", "--block 19 --arg in:i32[19] --arg out:i32[19]" + sum), passes());
  EXPECT_EQ(run("uneven_loop", "--block 32 --arg in:i32[45] --arg out:i32[1] --arg i32=45" + sum),
            "proved");

  const std::string waves = "--block 128 --arg in:i32[128] --arg out:i32[1]=0" + sum;
  EXPECT_EQ(run("wave_size<true>", waves), "proved");
  EXPECT_THAT(run("wave_size<false>", waves),
              StartsWith(wave_width(target) == 64 ? "wrong-value" : "proved"));

  const std::string one_wave = "--block 32 --arg in:i32[32] --arg out:i32[1]" + sum;
  EXPECT_EQ(run("tail<int,true>", one_wave), "proved");
  EXPECT_EQ(run("tail<intvolatile,false>", one_wave), "proved");
  EXPECT_THAT(run("tail<int,false>", one_wave), StartsWith("race"));

  const std::string blocks =
      "--grid 4 --block 32 --arg in:i32[128] --arg out:i32[1] --arg partial:i32[4] --arg "
      "tickets:u32[1]=0" +
      sum;
  EXPECT_THAT(run("last_block<true>", blocks), passes());
  EXPECT_THAT(run("last_block<false>", blocks), StartsWith("race"));

  const std::string short_wave = "--block 16 --arg in:i32[16] --arg out:i32[16]" + sum;
  EXPECT_THAT(run("member_mask<true>", short_wave), passes());
  EXPECT_THAT(run("member_mask<false>", short_wave), StartsWith("trap"));
}

TEST_F(Hip, OrdinaryKernelsGetTheirVerdictsOnEveryTarget) {
  for (const Target target : kFiveTargets) expect_right_verdicts(ordinary(), target);
}

TEST_F(Hip, UnoptimisedCodeGetsTheSameVerdicts) {
  Source hip = ordinary();
  hip.options = {"-G"};
  expect_right_verdicts(hip, Target::Gfx942);
}

TEST_F(Hip, ARaceNamesTheUsersLine) {
  const Source hip = ordinary();
  const auto before = hip.text.begin() + static_cast<std::ptrdiff_t>(hip.text.find("racing line"));
  const Verdict verdict = check(
      hip, Target::Gfx942, "--entry tail<int,false> --block 32 --arg in:i32[32] --arg out:i32[1]");
  ASSERT_TRUE(verdict.finding);
  EXPECT_THAT(verdict.finding->sites,
              testing::Contains(testing::AllOf(
                  testing::Field(&Site::file, hip.name),
                  testing::Field(&Site::line, std::count(hip.text.begin(), before, '\n') + 1))));
}

TEST_F(Hip, AnEntryInstantiatesATemplateInAFileAsWindowsSavesIt) {
  const Source hip{
      Language::Hip,
      "a \"b\".hip",
      "\xEF\xBB\xBFtemplate <unsigned N> __global__ void k(const int* in, int* out) {\r\n"
      "  int v = 0;\r\n  for (int i = 0; i < N * TIMES; ++i) v += in[i];\r\n"
      "  *out = v;\r\n}\r\n",
      {"-DTIMES=2"}};
  EXPECT_EQ(outcome(check(hip, Target::Gfx1100,
                          "--entry k<3> --arg in:i32[6] --arg out:i32[1] --expect out=sum(in)")),
            "proved");
}

TEST_F(Hip, KernelsOfHalfFloatsAreFoundByName) {
  const Source hip{Language::Hip, "half.hip",
                   "#include <hip/hip_fp16.h>\n"
                   "template <class T> __global__ void k(const T* in, _Float16* out) { *out = "
                   "float(in[0] + in[1]); }"};
  EXPECT_EQ(
      outcome(check(hip, Target::Gfx1030,
                    "--entry k<__half> --arg in:f16[2] --arg out:f16[1] --expect out=sum(in)")),
      "proved");
}

TEST_F(Hip, AResultOnWhichTheSourcesDisagreeIsReportedAsSuch) {
  const Source hip{Language::Hip, "left.hip",
                   "__global__ void k(const int* in, int* out) {\n"
                   "  const int v = in[threadIdx.x];\n"
                   "  const int sum = v + __builtin_amdgcn_update_dpp(0, v, 0xB1, 15, 15, false);\n"
                   "  *out = sum;\n}"};
  // Lane 1 is absent, and only RDNA's manuals say what lane 0 then gets.
  const char* arguments = "--arg in:i32[1] --arg out:i32[1] --expect out=sum(in)";
  EXPECT_EQ(outcome(check(hip, Target::Gfx1100, arguments)), "proved");
  EXPECT_THAT(outcome(check(hip, Target::Gfx942, arguments)), HasSubstr("disagree"));
}

TEST_F(Hip, AFileMayBringItsOwnBuiltIns) {
  const Source hip{Language::Hip, "bare.hip",
                   "static __device__ void __syncthreads() { __builtin_amdgcn_s_barrier(); }\n"
                   "__global__ void k(const int* in, int* out) { __syncthreads(); *out = *in; }"};
  EXPECT_EQ(
      outcome(check(hip, Target::Gfx90a, "--arg in:i32[1] --arg out:i32[1] --expect out=sum(in)")),
      "proved");
}

TEST_F(Hip, ABlockBeyondTheLaunchBoundsIsRefused) {
  EXPECT_THROW(check(ordinary(), Target::Gfx942,
                     "--entry one_call --block 64 --arg in:i32[64] --arg out:i32[64]"),
               UserError);
}

TEST_F(Hip, SourceAndItsIrCompileToCodeObjects) {
  const Source hip = ordinary();
  EXPECT_THAT(compile_code_object(hip, Target::Gfx1200), StartsWith("\177ELF"));
  EXPECT_THAT(compile_code_object(hip_to_llvm_ir(hip, Target::Gfx942, ""), Target::Gfx942),
              StartsWith("\177ELF"));
}

TEST_F(Hip, BadSourceAndOptionsAreTheUsersErrors) {
  const auto refuses = [](const Source& source, const char* cause) {
    EXPECT_THAT([&] { compile_code_object(source, Target::Gfx1100); },
                testing::ThrowsMessage<UserError>(HasSubstr(cause)));
  };
  refuses({Language::Hip, "bad.hip", "\n__global__ void k() { nothing(); }"}, "bad.hip:2:23");
  refuses({Language::Hip, "a.hip", "", {"-fplugin=a.so"}}, "-fplugin=a.so");
  refuses({Language::Hip, "a.hip",
           "__global__ void k(int* p) { p[threadIdx.x] = __builtin_amdgcn_mov_dpp(p[threadIdx.x], "
           "0x142, 15, 15, true); }"},
          "dpp");
}

}  // namespace
}  // namespace redfuzz::amd_test
