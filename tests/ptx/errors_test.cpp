#include "harness.hpp"
#include "read/ptx/syntax.hpp"

namespace redfuzz::ptx_test {
namespace {

using testing::HasSubstr;

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST(PtxErrors, ShowTheLineAndACaret) {
  EXPECT_EQ(refusal_of<UserError>(kernel("\tadd.u32 %r0, %r77, 1;")),
            "k.ptx:5:15: '%r77' is not declared\n   add.u32 %r0, %r77, 1;\n                ^");
}

TEST(PtxErrors, MalformedTextNamesItsCause) {
  for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
           {"add.u32 %r0, %r1;", "takes 3 operands, not 2"},
           {"add.u32 %r0, %r1, 1 mov.u32 %r0, 1;", "expected ';'"},
           {"add.u64 %rd0, %r1, 1;", "cannot hold a .u64"},
           {"add.f32 %r0, %r1, 1;", "cannot be a .f32"},
           {"@%r0 trap;", "cannot hold a .pred"},
           {"add.u32 1, %r0, 1;", "expected a register"},
           {"bra nowhere;", "'nowhere' is not declared"},
           {"a: a: trap;", "defined twice"},
           {".reg .b32 %t;", "declared twice"},
           {"ld.global.u32 %r0, in;", "in brackets"},
           {"ld.global.v2.u32 {%r0}, [in];", "a vector of 2"},
           {".shared .b32 s; ld.global.u32 %r0, [s];", "is in .shared"},
           {"st.param.u32 [p0], 1;", "read-only"},
           {".param .b32 a; st.param.u32 [a+4], 1;", "outside this parameter"},
           {"mov.u64 %rd0, 0x10000000000000000;", "not a 64-bit number"},
           {"mov.u32 %r0, 1 / 0;", "division by zero"},
           {"/* open", "never ends"},
           {std::string("\0\xff", 2), "expected an instruction"},
       }) {
    const std::string message = refusal_of<UserError>(kernel(body));
    EXPECT_THAT(message, testing::AllOf(testing::StartsWith("k.ptx:5:"), HasSubstr(cause),
                                        testing::EndsWith("^")))
        << body;
  }
}

TEST(PtxErrors, EveryTruncationIsMalformed) {
  const std::string text =
      kernel(R"(.loc 1 2 3
    { .param .b32 r; call (r), f, (); } @!%p0 ld.global.v2.f32 {%r0, _}, [in+-8]; done: ret;)",
             ".file 1 \"a.cu\"\n.global .b8 g[2] = {1, 2};\n.func (.param .b32 r) f() { ret; }\n"
             ".section .debug_str { a: .b8 1 }\n");
  EXPECT_EQ(refusal_of<UserError>(text), "");
  for (std::size_t length = 0; length <= text.rfind('}'); ++length) {
    EXPECT_THAT(refusal_of<UserError>(text.substr(0, length)), testing::EndsWith("^")) << length;
  }
}

TEST(PtxErrors, AnUnsupportedInstructionIsNamedWithItsLine) {
  for (const std::string instruction : {
           "wgmma.fence.sync.aligned;",
           "tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}|%p0, [in, {%r4}];",
           "vadd.u32.u32.u32 %r0, %r1.b0, %r2.h1;",
           "shfl.down.b32 %r0, %r1, 1, 31;",
           "redux.sync.max.NaN.f32 %r0, %r1, -1;",
           "add.novel.f32 %r0, %r1, %r2, %r3;",
           "add.rn.rz.f32 %r0, %r1, %r2;",
           "cvt.rs.f16x2.f32 %r0, %r1, %r2, %r3;",
           "cp.async.bulk.global.shared::cta.bulk_group [out], [%r0], 16;",
           "ld.relaxed.sys.b128 %rd0, [in];",
       }) {
    EXPECT_THAT(
        refusal_of<CannotCheck>(kernel(instruction)),
        HasSubstr("k.ptx:5:1: the instruction '" +
                  instruction.substr(0, instruction.find_first_of(" ;")) + "' is not supported"));
  }
}

TEST(PtxErrors, WhatCannotBeModelledIsNotChecked) {
  EXPECT_THAT(refusal_of<CannotCheck>(kernel("mov.u32 %r0, %smid;")), HasSubstr("'%smid'"));
  EXPECT_THAT(refusal_of<CannotCheck>(kernel("call malloc;", ".extern .func malloc();")),
              HasSubstr("'malloc'"));
  EXPECT_THAT(refusal_of<CannotCheck>(kernel("call f;", ".func f() { call f; }")),
              HasSubstr("recursive"));
  EXPECT_THAT(refusal_of<CannotCheck>(kernel("ld.u32 %r0, [g];", ".extern .global .u32 g;")),
              HasSubstr("another module"));
  EXPECT_THAT(refusal_of<CannotCheck>(".version 6.0 .target sm_70 .address_size 32"),
              HasSubstr("32-bit"));
}

// A seed that is refused early would hide what follows from the fuzzer.
TEST(PtxErrors, TheFuzzersSeedsHaveNone) {
  for (const std::string name : {"arithmetic", "calls", "memory"}) {
    EXPECT_GT(read(contents_of("tests/ptx/fuzz/seeds/" + name + ".ptx")).code.size(), 20U) << name;
  }
}

TEST(PtxErrors, LimitsAreStated) {
  const std::size_t deep = ptx::kMostNesting + 2;
  std::string doubling = ".func f0() { }";
  std::string chain = doubling;
  for (std::size_t i = 1; i < deep; ++i) {
    const std::string head = ".func f" + std::to_string(i) + "() {";
    const std::string call = " call f" + std::to_string(i - 1) + ";";
    doubling.append(head).append(call).append(call).append("}");
    chain.append(head).append(call).append("}");
  }
  for (const std::string& text : {
           kernel(repeated("{", deep) + repeated("}", deep)),
           kernel("mov.u32 %r0, " + repeated("(", deep) + "1" + repeated(")", deep) + ";"),
           kernel("call f101;", chain),
           kernel("call f60;", doubling),
           kernel("", ".global .b8 g[1000000000][1000000000];"),
           kernel("", ".global .b8 g[2][1000000000] = {{1}, {2}};"),
           kHeader + ".entry k(.param .b8 p[40000]) { }",
           std::string(ptx::kMostTextBytes + 1, ' '),
       }) {
    EXPECT_THAT(refusal_of<UserError>(text), HasSubstr("past the limit of")) << text.substr(0, 400);
  }
  EXPECT_EQ(read(kernel(".reg .b32 %many<2000000000>; mov.u32 %many1999999999, 1;")).code.size(),
            read(kernel("trap;")).code.size());
}

}  // namespace
}  // namespace redfuzz::ptx_test
