// Each meaning is tested by a kernel that traps unless %r has the right value.
#include <fmt/core.h>

#include "checking.hpp"
#include "read/read.hpp"

namespace redfuzz::amd_test {
namespace {

using Reader = WithLlvm;

Source kernel_with(const std::string& body, const std::string& rest = "") {
  return {Language::LlvmIr, "k.ll",
          "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\nentry:\n"
          "  %t = call i32 @llvm.amdgcn.workitem.id.x()\n" +
              body + "\n  ret void\n}\n" + rest};
}

// `expected` is a type and a value. `body` may use the thread's number %t, and %p, four words 1
// to 4.
std::string run(const std::string& body, std::string_view expected, const std::string& rest = "",
                const std::string& launch = "", Target target = Target::Gfx942) {
  const bool is_real = expected[0] != 'i';
  const std::string tail = fmt::format(
      "\n  %right = {} {}, %r\n  br i1 %right, label %good, label %bad\n"
      "bad:\n  call void @llvm.trap()\n  unreachable\ngood:",
      is_real ? "fcmp oeq" : "icmp eq", expected);
  return outcome(check(kernel_with(body + tail, rest), target, "--arg p:i32[4]=1,2,3,4 " + launch));
}

void expect_values(std::initializer_list<std::pair<const char*, const char*>> table) {
  for (const auto& [body, expected] : table) EXPECT_THAT(run(body, expected), passes()) << body;
}

TEST_F(Reader, AWrongValueTraps) {
  EXPECT_THAT(run("%r = add i32 1, 2", "i32 4"), testing::StartsWith("trap"));
}

TEST_F(Reader, AnAssertionTrapsWhateverItDoesFirst) {
  const char* body = R"(%a = call i64 @llvm.amdgcn.s.getpc()
                        call void asm sideeffect "s_trap 2", ""()
                        %r = add i32 1, 1)";
  EXPECT_THAT(run(body, "i32 2"), testing::StartsWith("trap"));
}

TEST_F(Reader, IntegersOfAnyWidth) {
  expect_values({
      {"%r = sdiv i8 -7, 2", "i8 -3"},
      {"%r = srem i24 -7, 4", "i24 -3"},
      {"%r = add i1 true, true", "i1 false"},
      {"%r = ashr i48 -256, 4", "i48 -16"},
      {"%r = icmp slt i3 -4, 3", "i1 true"},
      {"%a = trunc i32 %t to i5\n%b = sub i5 %a, 3\n%r = sext i5 %b to i64", "i64 -3"},
      {"%r = call i16 @llvm.ctlz(i16 5, i1 false)", "i16 13"},
      {"%r = call i32 @llvm.cttz(i32 0, i1 false)", "i32 32"},
      {"%r = call i64 @llvm.ctpop(i64 -2)", "i64 63"},
      {"%r = call i32 @llvm.bswap(i32 u0x01020304)", "i32 u0x04030201"},
      {"%r = call i8 @llvm.fshl(i8 u0x12, i8 u0x34, i8 12)", "i8 u0x23"},
      {"%r = call i32 @llvm.fshr(i32 1, i32 2, i32 %t)", "i32 2"},
      {"%r = call i8 @llvm.uadd.sat(i8 200, i8 100)", "i8 255"},
      {"%r = call i32 @llvm.usub.sat(i32 3, i32 5)", "i32 0"},
      {"%r = call i8 @llvm.sadd.sat(i8 100, i8 100)", "i8 127"},
      {"%r = call i5 @llvm.sadd.sat(i5 -9, i5 -9)", "i5 -16"},
      {"%r = call i8 @llvm.ssub.sat(i8 0, i8 -128)", "i8 127"},
      {"%r = call i8 @llvm.ssub.sat(i8 -100, i8 20)", "i8 -120"},
      {"%r = call i32 @llvm.amdgcn.sdot4(i32 u0x01FF0203, i32 u0x01010101, i32 10, i1 0)",
       "i32 15"},
      {"%r = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1)", "i8 -1"},
      {"%a = call {i8, i1} @llvm.ssub.with.overflow(i8 100, i8 -100)\n%r = extractvalue {i8, i1} "
       "%a, 1",
       "i1 true"},
      {"%a = call {i32, i1} @llvm.smul.with.overflow(i32 -3, i32 5)\n%r = extractvalue {i32, i1} "
       "%a, 1",
       "i1 false"},
      {"%r = call i32 @llvm.amdgcn.mul.i24(i32 u0x01FFFFFF, i32 5)", "i32 -5"},
      {"%r = call i32 @llvm.amdgcn.sbfe(i32 u0xF0, i32 4, i32 4)", "i32 -1"},
      {"%r = call i32 @llvm.amdgcn.perm(i32 u0x44332211, i32 u0x8000, i32 u0x0D0C0805)",
       "i32 u0xFF00FF22"},
  });
}

TEST_F(Reader, Floats) {
  expect_values({
      {"%r = fptosi half -2.75 to i8", "i8 -2"},
      {"%r = sitofp i1 true to float", "float -1.0"},
      {"%r = frem float -7.5, 2.0", "float -1.5"},
      {"%r = fcmp ult float 0x7FF8000000000000, 1.0", "i1 true"},
      {"%r = call float @llvm.maxnum(float 0x7FF8000000000000, float 1.0)", "float 1.0"},
      {"%a = call float @llvm.maximum(float 0x7FF8000000000000, float 1.0)\n%r = call i1 "
       "@llvm.is.fpclass(float %a, i32 2)",
       "i1 true"},
      {"%r = call i1 @llvm.is.fpclass(half 0xH8001, i32 16)", "i1 true"},
      {"%r = call i1 @llvm.is.fpclass(double -0.0, i32 991)", "i1 false"},
      {"%r = call double @llvm.round(double -2.5)", "double -3.0"},
      {"%r = call float @llvm.copysign(float 2.0, float -1.0)", "float -2.0"},
      {"%r = call float @llvm.exp(float 1.0)", "float 0x4005BF0A80000000"},
      {"%r = call float @llvm.log(float 2.0)", "float 0x3FE62E4300000000"},
      {"%r = call float @llvm.pow(float -2.0, float 3.0)", "float -8.0"},
      {"%r = call double @llvm.ldexp.f64.i32(double 0x0000000000000001, i32 1075)", "double 2.0"},
      {"%a = call {double, i32} @llvm.frexp.f64.i32(double 0x0000000000000003)\n%r = extractvalue "
       "{double, i32} %a, 1",
       "i32 -1072"},
      {"%r = call float @llvm.amdgcn.frexp.mant(float -12.0)", "float -0.75"},
      {"%r = call i32 @llvm.fptosi.sat(float 1.0e10)", "i32 2147483647"},
      {"%r = call float @llvm.powi(float 2.0, i32 -2)", "float 0.25"},
      {"%r = call float @llvm.amdgcn.fdot2(<2 x half> <half 1.0, half 2.0>, <2 x half> splat (half "
       "3.0), float 1.0, i1 0)",
       "float 10.0"},
      {"%r = call float @llvm.amdgcn.fmed3(float 5.0, float 1.0, float 3.0)", "float 3.0"},
  });
  EXPECT_THAT(run("%r = call float @__ocml_fmax_f32(float 1.0, float 2.0)", "float 2.0",
                  "declare float @__ocml_fmax_f32(float, float)"),
              passes());
}

TEST_F(Reader, RoundingToBfloatIsRecognisedOnlyWhereItIsExact) {
  const auto rounded = [](const char* bias, const char* expected) {
    const std::string body = fmt::format(R"(
        %x = or i32 %t, u0x3F818000
        %f = bitcast i32 %x to float
        %nan = fcmp uno float %f, 0.0
        %high = lshr i32 %x, 16
        %odd = and i32 %high, 1
        %biased = add i32 %x, {}
        %sum = add i32 %biased, %odd
        %kept = lshr i32 %sum, 16
        %r = select i1 %nan, i32 u0x7FFF, i32 %kept)",
                                         bias);
    EXPECT_THAT(run(body, expected), passes()) << bias;
  };
  rounded("32767", "i32 u0x3F82");
  rounded("32766", "i32 u0x3F81");
}

TEST_F(Reader, LiteralsAndAttributesOfLaterReleases) {
  expect_values({
      {"%r = bitcast float f0x3FB8AA3B to i32", "i32 u0x3FB8AA3B"},
      {"%r = bitcast half -inf to i16", "i16 u0xFC00"},
      {"%r = fcmp uno bfloat +nan(0x3F), 1.0", "i1 true"},
      {"%r = bitcast float 1.000000e-01 to i32", "i32 u0x3DCCCCCD"},
  });
  EXPECT_THAT(run("%r = add i32 1, 1", "i32 2", "attributes #0 = { novelty(a: b) \"c\"=\"d\" }"),
              passes());
}

TEST_F(Reader, VectorsAndAggregates) {
  expect_values({
      {"%r = bitcast <4 x i1> <i1 1, i1 0, i1 1, i1 1> to i4", "i4 13"},
      {"%a = bitcast <3 x i32> <i32 1, i32 u0x20003, i32 4> to <2 x i48>\n%r = extractelement <2 x "
       "i48> %a, i32 1",
       "i48 u0x40002"},
      {"%a = load i128, ptr addrspace(1) %p\n%b = bitcast i128 %a to <4 x i32>\n%r = call i32 "
       "@llvm.vector.reduce.add(<4 x i32> %b)",
       "i32 10"},
      {"%a = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> splat (i8 3), <3 x i32> <i32 2, i32 "
       "poison, i32 1>\n%r = extractelement <3 x i8> %a, i32 %t",
       "i8 3"},
      {"%a = call <4 x i8> @llvm.stepvector()\n%b = call <2 x i8> @llvm.vector.extract(<4 x i8> "
       "%a, i64 2)\n%c = call <2 x i8> @llvm.vector.reverse(<2 x i8> %b)\n%d = call <4 x i8> "
       "@llvm.vector.interleave2(<2 x i8> %b, <2 x i8> %c)\n%r = bitcast <4 x i8> %d to i32",
       "i32 u0x02030302"},
      {"%a = call <4 x i8> @llvm.vector.insert(<4 x i8> splat (i8 1), <2 x i8> <i8 2, i8 3>, i64 "
       "2)\n%b = call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2(<4 x i8> %a)\n%c = "
       "extractvalue {<2 x i8>, <2 x i8>} %b, 1\n%r = bitcast <2 x i8> %c to i16",
       "i16 u0x0301"},
      {"%a = insertvalue {i8, [2 x i64]} poison, i64 7, 1, 1\n%r = extractvalue {i8, [2 x i64]} "
       "%a, 1, 1",
       "i64 7"},
  });
}

TEST_F(Reader, Memory) {
  expect_values({
      {"%a = getelementptr {i8, [2 x i32]}, ptr addrspace(1) %p, i32 %t, i32 1, i64 1\n%r = load "
       "i32, ptr addrspace(1) %a",
       "i32 3"},
      {"store i24 u0x50607, ptr addrspace(1) %p\n%r = load i48, ptr addrspace(1) %p",
       "i48 u0x200050607"},
      {"%a = atomicrmw sub ptr addrspace(1) %p, i32 5 syncscope(\"agent\") monotonic\n%r = load "
       "i32, ptr addrspace(1) %p",
       "i32 -4"},
      {"%a = cmpxchg ptr addrspace(1) %p, i32 1, i32 9 acq_rel monotonic\n%r = extractvalue {i32, "
       "i1} %a, 1",
       "i1 true"},
      {"%a = call <2 x i32> @llvm.masked.load(ptr addrspace(1) %p, <2 x i1> <i1 0, i1 1>, <2 x "
       "i32> splat (i32 7))\n%r = bitcast <2 x i32> %a to i64",
       "i64 u0x200000007"},
      {"%n = add i32 %t, 5\ncall void @llvm.memset(ptr addrspace(1) %p, i8 -1, i32 %n, i1 "
       "false)\n%r = load i64, ptr addrspace(1) %p",
       "i64 u0xFFFFFFFFFF"},
      {"%a = alloca [4 x i32], addrspace(5)\ncall void @llvm.memcpy(ptr addrspace(5) %a, ptr "
       "addrspace(1) %p, i64 16, i1 false)\n%b = addrspacecast ptr addrspace(5) %a to ptr\n%c = "
       "getelementptr [2 x i32], ptr %b, i32 %t, i32 1\n%r = load i32, ptr %c",
       "i32 2"},
  });
  EXPECT_THAT(run("%r = load i16, ptr addrspace(4) getelementptr (i16, ptr addrspace(4) @c, i32 2)",
                  "i16 6", "@c = addrspace(4) constant [3 x i16] [i16 4, i16 5, i16 6]"),
              passes());
}

TEST_F(Reader, AnAccessNeedsNoMoreAlignmentThanItsSize) {
  const std::string second = "%a = getelementptr i32, ptr addrspace(1) %p, i32 1\n";
  EXPECT_THAT(run(second + "%r = load i32, ptr addrspace(1) %a, align 16", "i32 2"), passes());
  EXPECT_THAT(run(second + "%b = load <2 x i32>, ptr addrspace(1) %a, align 8\n%r = extractelement "
                           "<2 x i32> %b, i32 0",
                  "i32 2"),
              testing::StartsWith("alignment"));
}

TEST_F(Reader, BuffersReadZeroAndDropStoresPastTheirEnd) {
  const std::string buffer =
      "%b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i32(ptr addrspace(1) %p, i16 "
      "0, i32 8, i32 0)\n";
  const char* declared =
      "declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i32(ptr addrspace(1), i16, "
      "i32, i32)";
  EXPECT_THAT(run(buffer + "%a = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) "
                           "%b, i32 4, i32 0, i32 0)\n%r = bitcast <2 x i32> %a to i64",
                  "i64 2", declared),
              passes());
  EXPECT_THAT(run(buffer + "call void @llvm.amdgcn.raw.ptr.buffer.store(i32 9, ptr addrspace(8) "
                           "%b, i32 u0x80000000, i32 0, i32 0)\n%f = addrspacecast ptr "
                           "addrspace(8) %b to ptr addrspace(7)\n%g = getelementptr i32, ptr "
                           "addrspace(7) %f, i32 1\n%r = load i32, ptr addrspace(7) %g",
                  "i32 2", declared),
              passes());
}

TEST_F(Reader, LaunchSizes) {
  const std::string launch = "--block 3,5 --grid 2,7";
  const auto field = [](const char* pointer, int offset, const char* type) {
    return fmt::format(
        "%a = call ptr addrspace(4) @llvm.amdgcn.{}.ptr()\n%b = getelementptr i8, ptr addrspace(4) "
        "%a, i64 {}\n%r = load {}, ptr addrspace(4) %b",
        pointer, offset, type);
  };
  EXPECT_THAT(run(field("dispatch", 6, "i16"), "i16 5", "", launch), passes());
  EXPECT_THAT(run(field("dispatch", 16, "i32"), "i32 35", "", launch), passes());
  EXPECT_THAT(run(field("implicitarg", 4, "i32"), "i32 7", "", launch), passes());
  EXPECT_THAT(run("%r = call i64 @__ockl_get_local_size(i32 1)", "i64 5",
                  "declare i64 @__ockl_get_local_size(i32)", launch),
              passes());
}

TEST_F(Reader, PhisChangeAtOnceAndSwitchesAndCallsAreFollowed) {
  EXPECT_THAT(run("br label %loop\nloop:\n%r = phi i32 [1, %entry], [%b, %loop]\n%b = phi i32 [2, "
                  "%entry], [%r, %loop]\n%go = phi i1 [true, %entry], [false, %loop]\nbr i1 %go, "
                  "label %loop, label %out\nout:",
                  "i32 2"),
              passes());
  EXPECT_THAT(run("%r = call i32 @f(i32 %t)", "i32 5",
                  "define i32 @f(i32 %x) noinline optnone {\nswitch i32 %x, label %a [\ni32 1, "
                  "label %a\ni32 0, label %b\n]\na:\nret i32 4\nb:\nret i32 5\n}"),
              passes());
}

TEST_F(Reader, LaneIntrinsics) {
  const auto expect = [](const std::string& body, const char* expected) {
    EXPECT_THAT(run(body, expected, "", "--block 40", Target::Gfx1200W64), passes()) << body;
  };
  expect(
      "%a = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)\n%r = call i32 @llvm.amdgcn.mbcnt.hi(i32 "
      "-1, i32 %a)",
      "i32 %t");
  expect("%c = icmp uge i32 %t, 36\n%r = call i64 @llvm.amdgcn.ballot(i1 %c)", "i64 u0xF000000000");
  expect("%r = call i64 @llvm.amdgcn.icmp(i32 %t, i32 3, i32 36)", "i64 7");
  expect("%c = icmp eq i32 %t, 33\n%r = call i1 @llvm.amdgcn.inverse.ballot(i64 u0x200000000)",
         "i1 %c");
  expect("%a = uitofp i32 %t to double\n%r = call double @llvm.amdgcn.readlane(double %a, i32 37)",
         "double 37.0");
  expect(
      "%a = trunc i32 %t to i16\n%b = call i16 @llvm.amdgcn.writelane(i16 99, i32 2, i16 %a)\n%r = "
      "call i16 @llvm.amdgcn.readlane(i16 %b, i32 2)",
      "i16 99");
  expect("%e = xor i32 %t, 7\n%r = call i32 @llvm.amdgcn.mov.dpp8(i32 %t, i32 u0x53977)", "i32 %e");
  expect(
      "%e = xor i32 %t, 3\n%r = call i32 @llvm.amdgcn.permlane16.var(i32 0, i32 %t, i32 %e, i1 0, "
      "i1 0)",
      "i32 %e");
  expect(
      "%e = call i32 @llvm.usub.sat(i32 %t, i32 1)\n%n = add i32 %t, 1\n%a = mul i32 %n, 4\n%r = "
      "call i32 @llvm.amdgcn.ds.permute(i32 %a, i32 %t)",
      "i32 %e");
  expect("%r = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %t, i32 0)", "i32 39");
}

TEST_F(Reader, WholeWaveModeIsCheckedOnlyInAFullWave) {
  const char* body =
      "%a = call i32 @llvm.amdgcn.set.inactive(i32 %t, i32 7)\n%r = call i32 "
      "@llvm.amdgcn.strict.wwm(i32 %a)";
  EXPECT_THAT(run(body, "i32 %t", "", "--block 64"), passes());
  EXPECT_THAT(run(body, "i32 %t", "", "--block 63"), testing::StartsWith("unchecked"));
}

TEST_F(Reader, InlineAssembly) {
  expect_values({
      {R"(%a = call <2 x i64> asm "", "=v,0"(<2 x i64> <i64 1, i64 2>)
          %r = extractelement <2 x i64> %a, i32 1)",
       "i64 2"},
      {R"(%r = call half asm "v_cvt_f16_f32 $0, $1", "=v,v"(float 1.5))", "half 1.5"},
      {R"(%r = call i32 asm "v_max3_i32 $0, $1, -4, $2 ; a note", "=v,v,n"(i32 -7, i32 -9))",
       "i32 -4"},
  });
  const auto expect = [](const std::string& statement, const std::string& expected) {
    const std::string body =
        fmt::format(R"(%r = call i32 asm "s_nop 1\0A{}", "=v,0,v"(i32 99, i32 %t))", statement);
    EXPECT_THAT(run(body + "\n" + expected, "i32 %e", "", "--block 64"), passes()) << statement;
  };
  expect("v_mov_b32_dpp $0, $2 quad_perm:[1, 0, 3, 2]", "%e = xor i32 %t, 1");
  expect("ds_swizzle_b32 $0, $2 offset:0x401F", "%e = xor i32 %t, 16");
  // A masked lane skips the addition, and so does one with no source, unless it may read zero.
  expect("v_add_u32 $0, $2, $2 row_bcast:31 row_mask:0xc",
         "%c = icmp ult i32 %t, 32\n%s = add i32 %t, 31\n%e = select i1 %c, i32 99, i32 %s");
  const std::string neighbours = "%c = icmp eq i32 %t, 0\n%d = shl i32 %t, 1\n%s = sub i32 %d, 1\n";
  expect("v_add_u32 $0, $2, $2 wave_shr:1", neighbours + "%e = select i1 %c, i32 99, i32 %s");
  expect("v_add_u32 $0, $2, $2 wave_shr:1 bound_ctrl:0",
         neighbours + "%e = select i1 %c, i32 0, i32 %s");
}

TEST_F(Reader, ALiftedLoadRacesOnlyInThreadsThatUseIt) {
  const auto with_use = [](int user, const char* use) {
    const std::string body = fmt::format(R"(
        %first = icmp eq i32 %t, 0
        br i1 %first, label %write, label %read
      write:
        store i32 7, ptr addrspace(3) @s
        br label %read
      read:
        %lifted = load i32, ptr addrspace(3) @s
        %less = sub i32 %lifted, 1
        %number = add i32 %t, 1
        %uses = icmp eq i32 %number, {}
        {})",
                                         user + 1, use);
    return run(body, "i32 6", "@s = addrspace(3) global i32 poison", "--block 65");
  };
  for (const char* use : {"%r = select i1 %uses, i32 %less, i32 6",
                          "br i1 %uses, label %on, label %good\non:\n%r = add i32 %less, 0"}) {
    EXPECT_THAT(with_use(0, use), passes()) << use;
    EXPECT_THAT(with_use(64, use), testing::StartsWith("race")) << use;
  }
}

TEST_F(Reader, PoisonMattersOnlyWhereItIsUsed) {
  EXPECT_THAT(run("%c = icmp ne i32 %t, 0\n%r = select i1 %c, i1 poison, i1 false", "i1 false"),
              passes());
  EXPECT_THAT(run("%r = shl i32 1, %t", "i32 %r", "", "--block 32"), passes());
  EXPECT_THAT(run("%r = shl i32 1, %t", "i32 %r", "", "--block 33"), testing::StartsWith("poison"));
}

template <class Error>
void expect_refusal(const Source& source, const char* cause) {
  EXPECT_THAT([&] { read_llvm_ir(source, "", Target::Gfx942); },
              testing::ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST_F(Reader, BadInputIsRefusedWithItsPlace) {
  expect_refusal<UserError>(kernel_with("  %a = frob i32 1"), "k.ll:4:8");
  expect_refusal<UserError>(
      kernel_with("%a = add i32 %b, 1\n%b = add i32 1, 1",
                  "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}"),
      "does not dominate");
  expect_refusal<UserError>(kernel_with(std::string(100'000, '[')), "nested more than");
  expect_refusal<UserError>({Language::LlvmIr, "k.ll", "target triple = \"nvptx64-nvidia-cuda\""},
                            "not for an AMD GPU");
  expect_refusal<UserError>({Language::LlvmIr, "k.ll", ""}, "no kernel");
  expect_refusal<UserError>(
      {Language::LlvmIr, "k.ll",
       "define amdgpu_kernel void @k() \"target-cpu\"=\"gfx1100\" {\nret void\n}"},
      "32 lanes");
}

TEST_F(Reader, WhatIsUnsupportedIsNamedWithItsLine) {
  expect_refusal<CannotCheck>(kernel_with("\n; a note\n%a = call i64 @llvm.amdgcn.s.getpc()"),
                              "k.ll:6: unsupported call of llvm.amdgcn.s.getpc");
  expect_refusal<CannotCheck>(
      kernel_with("call void @f()", "define void @f() {\ncall void @f()\nret void\n}"),
      "recursive");
  expect_refusal<CannotCheck>(kernel_with("call void asm \"s_sethalt 1\", \"\"()"),
                              "inline assembly s_sethalt");
  expect_refusal<CannotCheck>(kernel_with("%a = load [99999999 x i8], ptr addrspace(1) %p"),
                              "type [99999999 x i8]");
}

}  // namespace
}  // namespace redfuzz::amd_test
