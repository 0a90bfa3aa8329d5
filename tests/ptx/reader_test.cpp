// What instructions and declarations mean, seen by running them.
#include "harness.hpp"

namespace redfuzz::ptx_test {
namespace {

using testing::ElementsAre;

TEST(PtxReader, InnerScopesHaveTheirOwnRegistersAndLabels) {
  EXPECT_THAT(results_of(R"(mov.u32 %r0, 1; mov.u32 %r5, 100;
    { .reg .b32 %r<2>; mov.u32 %r0, 20; bra skip; mov.u32 %r0, 0; skip: add.u32 %r5, %r5, %r0; }
    { bra skip; }
    mov.u32 %r5, 0;
    skip: add.u32 %r0, %r0, %r5;)"),
              ElementsAre(121));
}

TEST(PtxReader, AGuardCoversEveryPartOfAnExpandedInstruction) {
  EXPECT_THAT(results_of(R"(setp.eq.u32 %p0, %t, 1; mov.u32 %r0, 7; mov.pred %p1, 0;
    @%p0 add.u16x2 %r0, %r0, 0x10001;
    @%p0 setp.eq.u32 %p0|%p1, %t, 0;
    @%p1 add.u32 %r0, %r0, 0x100;)",
                         2),
              ElementsAre(7, 0x10108));
}

TEST(PtxReader, SignedLoadsFillTheirRegister) {
  EXPECT_THAT(results_of("ld.global.s8 %r0, [in+1020];"), ElementsAre(0xffffffff));
  EXPECT_THAT(results_of("ld.global.u8 %r0, [in+1020];"), ElementsAre(0xff));
}

TEST(PtxReader, ReadsVectorsAndIgnoresCacheHints) {
  EXPECT_THAT(
      results_of(R"(.reg .v2 .b32 pair; createpolicy.fractional.L2::evict_last.b64 %rd0, 1.0;
    ld.global.nc.L1::no_allocate.L2::cache_hint.v2.b32 pair, [in + 8], %rd0;
    ld.global.v8.b32 {_, %r1, _, _, _, _, _, %r2}, [in+32];
    mad.lo.u32 %r0, pair.y, 100, %r1; mad.lo.u32 %r0, %r0, 100, %r2;)"),
      ElementsAre(30915));
  EXPECT_EQ(run(kernel("ld.global.v8.b32 {%r0, _, _, _, _, _, _, _}, [in+16];"), 1, 1)
                .finding.value()
                .kind,
            FindingKind::Alignment);
}

TEST(PtxReader, InitialisersFillRowsAndLeaveZeros) {
  EXPECT_THAT(
      results_of("mov.u64 %rd0, table; mad.wide.u32 %rd0, %t, 2, %rd0; ld.const.s16 %r0, [%rd0];",
                 4, ".const .s16 table[][2] = {{-1}, {2 + 3, 010}};\n"),
      ElementsAre(0xffffffff, 0, 5, 8));
  EXPECT_THAT(results_of("ld.b32 %r0, [half];", 1, ".global .f32 half = 0.5;\n"),
              ElementsAre(0x3f000000));
}

TEST(PtxReader, GenericAddressesReachSharedAndLocalMemory) {
  EXPECT_THAT(results_of(R"(.shared .b32 s[2]; .local .b32 l;
    cvta.shared.u64 %rd0, s+4; cvta.local.u64 %rd1, l; st.u32 [%rd0], 5; st.u32 [%rd1], 60;
    ld.shared.u32 %r1, [s+4]; ld.local.u32 %r2, [l]; add.u32 %r0, %r1, %r2;
    isspacep.shared %p0, %rd0; isspacep.global %p1, %rd1;
    @%p0 add.u32 %r0, %r0, 100; @%p1 add.u32 %r0, %r0, 1000;)"),
              ElementsAre(165));
}

TEST(PtxReader, StructArgumentsMayBeStoredAndLoadedInOtherPieces) {
  const std::string function =
      R"(.func (.param .b32 r) f(.param .align 8 .b8 a[12]) { .reg .b32 x, y; .reg .pred p;
    ld.param.b32 x, [a+8]; ld.param.u8 y, [a+5]; add.u32 x, x, y; st.param.b32 [r], x;
    mov.u32 y, %tid.x; setp.eq.u32 p, y, 0; @p ret; st.param.b8 [r+3], 0x77; ret; }
  )";
  EXPECT_THAT(results_of(R"({ .param .align 8 .b8 a[12]; .param .b32 r;
    st.param.b64 [a], 0x050000000000; st.param.v2.b16 [a+8], {0x10, 0x20};
    call.uni (r), f, (a); ld.param.b32 %r0, [r]; })",
                         2, function),
              ElementsAre(0x200015, 0x77200015));
}

TEST(PtxReader, ACalleeMayTakeItsParametersAddress) {
  const std::string function =
      R"(.func (.reg .b32 r) f(.param .align 4 .b8 a[8], .reg .b32 i) { .reg .b64 p;
    mov.u64 p, a; mad.wide.u32 p, i, 4, p; ld.local.u32 r, [p]; }
  )";
  EXPECT_THAT(results_of(R"(.param .align 4 .b8 a[8]; st.param.v2.b32 [a], {11, 22};
    mov.u32 %r0, 0; setp.lt.u32 %p0, %t, 2; @%p0 call (%r0), f, (a, %t);)",
                         3, function),
              ElementsAre(11, 22, 0));
}

TEST(PtxReader, CallsThroughPointersAndJumpsThroughTables) {
  const std::string functions = R"(.func (.reg .b32 r) one() { mov.u32 r, 1; }
    .func (.reg .b32 r) two() { mov.u32 r, 2; }
    .global .u64 table[2] = {two, one};
  )";
  EXPECT_THAT(
      results_of(R"(mov.u64 %rd0, table; mad.wide.u32 %rd0, %t, 8, %rd0; ld.global.u64 %rd0, [%rd0];
    kind: .callprototype (.reg .b32 _) _ (); call (%r0), %rd0, (), kind;
    targets: .branchtargets second, first; brx.idx %t, targets;
    first: add.u32 %r0, %r0, 10; second:)",
                 2, functions),
      ElementsAre(2, 11));
}

TEST(PtxReader, AFailedAssertionTrapsAndPrintingDoesNothing) {
  const std::string externals =
      ".extern .func __assertfail(); .extern .func (.param .b32 r) vprintf();\n";
  EXPECT_THAT(
      results_of(".param .b32 r; call (r), vprintf, (); ld.param.b32 %r0, [r];", 1, externals),
      ElementsAre(0));
  EXPECT_EQ(run(kernel("call __assertfail, ();", externals), 1, 1).finding.value().kind,
            FindingKind::Trap);
}

TEST(PtxReader, LaneMasksAndElection) {
  EXPECT_EQ(results_of("mov.u32 %r0, %lanemask_le;", 32),
            for_each_thread(32, [](Bits lane) { return (Bits{2} << lane) - 1; }));
  EXPECT_EQ(results_of("mov.u32 %r0, %lanemask_gt;", 32),
            for_each_thread(32, [](Bits lane) { return ~Bits{1} << lane; }));
  EXPECT_THAT(results_of("mov.u32 %r0, 9; setp.ge.u32 %p1, %t, 1; @%p1 elect.sync %r0|%p0, 6;", 3),
              ElementsAre(9, 1, 1));
}

TEST(PtxReader, PackedDifferencesAreTakenPartByPart) {
  EXPECT_THAT(results_of("vabsdiff4.u32.u32.u32 %r0, 0x01ff0510, 0x03001001, 7;"),
              ElementsAre(0x02ff0b0f));
  EXPECT_THAT(results_of("vabsdiff2.u32.s32.u32.add %r0, 0xffff0002, 0x00010005, 100;"),
              ElementsAre(105));
}

TEST(PtxReader, BarriersReducePredicates) {
  EXPECT_EQ(results_of("setp.lt.u32 %p0, %t, 5; bar.red.popc.u32 %r0, 1, !%p0;", 64),
            Words(64, 59));
}

TEST(PtxReader, PackedAtomicsAddEachHalf) {
  EXPECT_THAT(
      outputs_of(kernel("mov.b32 %r1, 0x40003c00; red.global.add.noftz.f16x2 [out], %r1;"), 2, 1),
      ElementsAre(0x44004000));
}

// Element (r, c) of matrix m holds 64 m + 8 r + c, and the rows are handed over in reverse order.
const std::string kMatrices = R"(.shared .align 16 .b16 s[128];
  mov.u32 %r1, s; mad.lo.u32 %r2, %t, 8, %r1; shl.b32 %r3, %t, 2;
  mad.lo.u32 %r4, %r3, 0x10001, 0x10000; add.u32 %r5, %r4, 0x20002; st.shared.v2.b32 [%r2], {%r4, %r5};
  bar.sync 0; and.b32 %r2, %t, 15; xor.b32 %r2, %r2, 7; mad.lo.u32 %r2, %r2, 16, %r1;)";

TEST(PtxReader, LoadsMatrices) {
  EXPECT_EQ(
      results_of(kMatrices + "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r3, %r0}, [%r2];", 32),
      for_each_thread(32, [](Bits lane) {
        return (64 + 8 * (7 - lane / 4) + lane % 4 * 2) * 0x10001 + 0x10000;
      }));
  const Words transposed = for_each_thread(
      32, [](Bits lane) { return (8 * (7 - lane % 4 * 2) + lane / 4) * 0x10001 - 0x80000; });
  EXPECT_EQ(
      results_of(kMatrices + "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r0}, [%r2];", 32),
      transposed);
  EXPECT_EQ(results_of(kMatrices + R"(ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r3}, [%r2];
    movmatrix.sync.aligned.m8n8.trans.b16 %r0, %r3;)",
                       32),
            transposed);
  EXPECT_EQ(
      results_of(kMatrices + R"(ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r3}, [%r2]; bar.sync 0;
    stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%r2], {%r3}; bar.sync 0;
    ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%r2];)",
                 32),
      transposed);
  EXPECT_TRUE(
      run(kernel(kMatrices + "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%r2+4];"), 32, 1)
          .finding);
}

TEST(PtxReader, ACopyArrivesOnlyWhenItsGroupIsWaitedFor) {
  const std::string copies = R"(.shared .align 16 .b32 s[8];
    cp.async.cg.shared.global [s], [in+16], 16; cp.async.commit_group;
    cp.async.ca.shared.global [s+16], [in+1016], 8, 5; cp.async.commit_group; cp.async.wait_group 1;)";
  EXPECT_THAT(results_of(copies + "ld.shared.u32 %r0, [s+12];"), ElementsAre(7));
  EXPECT_THAT(results_of(copies + "cp.async.wait_all; ld.shared.u32 %r0, [s+20];"),
              ElementsAre(255));
  EXPECT_EQ(run(kernel(copies + "ld.shared.u32 %r0, [s+16]; st.global.u32 [out], %r0;"), 1, 1)
                .finding.value()
                .kind,
            FindingKind::Poison);
}

TEST(PtxReader, MoreCopiesThanTheQueueHoldsAllArrive) {
  EXPECT_THAT(results_of(R"(.shared .b32 s[200]; mov.u32 %r1, 0; mov.u32 %r2, s;
    more: mad.wide.u32 %rd0, %r1, 4, in; mad.lo.u32 %r3, %r1, 4, %r2; cp.async.ca.shared.global [%r3], [%rd0], 4;
    add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, 200; @%p0 bra more; cp.async.wait_all;
    ld.shared.u32 %r0, [s+12]; ld.shared.u32 %r1, [s+796]; add.u32 %r0, %r0, %r1;)"),
              ElementsAre(202));
}

TEST(PtxReader, AMemoryBarrierOrdersABulkCopyBeforeItsReaders) {
  const std::string issue =
      R"(.shared .align 16 .b32 s[64]; .shared .b64 bar; setp.eq.u32 %p0, %t, 63;
    @%p0 mbarrier.init.shared.b64 [bar], 1; bar.sync 0;
    @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;
    @%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [in+16], 256, [bar];)";
  const std::string wait =
      "again: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra again;";
  const std::string use = "mov.u32 %r1, s; mad.lo.u32 %r1, %t, 4, %r1; ld.shared.u32 %r0, [%r1];";
  EXPECT_EQ(results_of(issue + wait + use, 64),
            for_each_thread(64, [](Bits thread) { return thread + 4; }));
  EXPECT_EQ(run(kernel(issue + use), 64, 1).finding.value().kind, FindingKind::Race);
}

TEST(PtxReader, KeepsOrderAndScope) {
  const auto last_of = [](const std::string& body) {
    const Instruction last = read(kernel(body)).code.back();
    return std::pair{last.order, last.scope};
  };
  EXPECT_EQ(last_of("atom.add.u32 %r0, [out], 1;"), std::pair(Order::Relaxed, Scope::Device));
  EXPECT_EQ(last_of("atom.global.cta.acq_rel.add.u32 %r0, [out], 1;"),
            std::pair(Order::AcquireRelease, Scope::Block));
  EXPECT_EQ(last_of("ld.acquire.cluster.u32 %r0, [out];"),
            std::pair(Order::Acquire, Scope::Cluster));
  EXPECT_EQ(last_of("st.volatile.u32 [out], 1;"), std::pair(Order::Volatile, Scope::System));
  EXPECT_EQ(last_of("membar.cta;"), std::pair(Order::AcquireRelease, Scope::Block));
  EXPECT_EQ(last_of("fence.release.gpu;"), std::pair(Order::Release, Scope::Device));
}

TEST(PtxReader, NamesTheInnermostLineOutsideLibraries) {
  const Program program =
      read(kernel(R"(.loc 1 10 3
    .loc 1 4 1, function_name a, inlined_at 1 10 3
    .loc 2 700 1, function_name b, inlined_at 1 4 1
    .loc 1 11 1
    .loc 2 800 1, function_name c+2, inlined_at 2 700 1
    trap;
    .loc 3 263 15 // standard.py:263:15 @[ standard.py:293:36 @[ sum.cu:12:58 ] ]
    exit;)") +
           ".file 1 \"sum.cu\"\n.file 2 \"/cuda/include/cub/warp.cuh\"\n.file 3 \"standard.py\"\n");
  const Location trap = program.code[program.code.size() - 2].location;
  EXPECT_EQ(program.files.at(trap.file), "sum.cu");
  EXPECT_EQ(trap.line, 4);
  EXPECT_EQ(trap.code_line, 10);
  EXPECT_EQ(program.code.back().location.line, 12);
}

TEST(PtxReader, ChoosesAKernelByItsCppName) {
  const std::string two = kHeader + R"(.entry _ZN2ns3sumILi256EEEvPf() .maxntid 64, 2 { }
    .entry other() .reqntid 32, 4 .reqnctapercluster 2 { wgmma.fence.sync.aligned; })";
  EXPECT_EQ(read(two, "sum").most_threads, 128);
  EXPECT_EQ(read(two, "ns::sum<256>").name, "_ZN2ns3sumILi256EEEvPf");
  EXPECT_THROW(read(two, ""), UserError);
  EXPECT_EQ(read(kernel("", ".entry _ZN3cub11EmptyKernelIvEEvv() { }")).name, "k");
  EXPECT_THROW(read(two, "other"), CannotCheck);
}

TEST(PtxReader, AByteOrderMarkAndCarriageReturnsChangeNothing) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : kernel("/* a\nb */ mov.u32 %r0, 3; // c\nst.global.u32 [out], %r0;")) {
    text += c == '\n' ? "\r\n" : std::string(1, c);
  }
  EXPECT_THAT(outputs_of(text, 1, 1), ElementsAre(3));
  EXPECT_EQ(read(text).code.back().location.code_line, 7);
}

}  // namespace
}  // namespace redfuzz::ptx_test
