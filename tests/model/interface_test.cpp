#include "model/interface.hpp"

#include "tests/model/refusal.hpp"

namespace redfuzz {
namespace {

using ::testing::ElementsAre;
using Texts = std::vector<std::string>;

Interface interface_from(const Texts& arguments, const Texts& expectations) {
  return parse_interface(arguments, expectations, NanRule::Ignore);
}

Expectation expectation_from(const std::string& text, const std::string& output = "f32[2,3,4]") {
  return interface_from({"in:f32[2,3,4]", "out:" + output}, {text}).contract.expectations[0];
}

TEST(Interface, ReadsEveryKindOfArgument) {
  const auto [contract, arguments] = interface_from(
      {"in:f16[16,26]", " out : F32 [16] ", "i32=-2", "NULL", "tickets:u32[2]=[0,7]", "tmp:u8[9]"},
      {"out = sum( in , axis = 1 )"});
  using enum Argument::Kind;
  EXPECT_THAT(arguments, ElementsAre(Argument{Buffer, 0}, Argument{Buffer, 1},
                                     Argument{Scalar, 0, Type::I32, 0xfffffffe}, Argument{Null},
                                     Argument{Buffer, 2}, Argument{Buffer, 3}));
  EXPECT_EQ(contract.buffers[0].role, Role::Input);
  EXPECT_EQ(contract.buffers[1].role, Role::Undefined);
  EXPECT_THAT(contract.buffers[2].fill, ElementsAre(0, 7));
  EXPECT_EQ(contract.buffers[3].role, Role::Undefined);
  EXPECT_THAT(contract.expectations,
              ElementsAre(Expectation{.output = 1, .input = 0, .axes = {1}}));
}

TEST(Interface, WithNoExpectationUnfilledBuffersAreInputs) {
  const Contract contract = interface_from({"a:i32[4]", "b:i32[4]=1"}, {}).contract;
  EXPECT_EQ(contract.buffers[0].role, Role::Input);
  EXPECT_EQ(contract.buffers[1].role, Role::Filled);
}

TEST(Interface, ReadsAxes) {
  EXPECT_THAT(expectation_from("out=sum(in)").axes, ElementsAre(0, 1, 2));
  EXPECT_THAT(expectation_from("out=sum(in,axis=-1)").axes, ElementsAre(2));
  for (const char* axes : {"axis=2,0", "axis=(0, -1)", "axes=[0,2]", "dim=0,2,initial=1"}) {
    EXPECT_THAT(expectation_from(std::string("out=sum(in,") + axes + ")").axes, ElementsAre(0, 2));
  }
}

TEST(Interface, ReadsScansAndRules) {
  EXPECT_EQ(expectation_from("out=cumsum(in)").scan, Scan::Inclusive);
  EXPECT_EQ(expectation_from("out=CumMax(in)").op, Op::Max);
  EXPECT_EQ(expectation_from("out=logcumsumexp(in)").op, Op::LogSumExp);
  for (const char* text : {"out=exclusive_cumsum(in)", "out=exclusive-sum(in)",
                           "out=cumsum(in,exclusive)", "out=sum(in,scan=exclusive)"}) {
    EXPECT_EQ(expectation_from(text).scan, Scan::Exclusive) << text;
  }
  EXPECT_EQ(expectation_from("out=max(in)").nan, NanRule::Ignore);
  EXPECT_EQ(expectation_from("out=sum(in)").nan, NanRule::Untried);
  EXPECT_EQ(expectation_from("out=argmax(in,tie=last)", "i32[1]").tie, TieRule::Last);
  EXPECT_EQ(expectation_from("out=argmax(in)", "i64[1]").accumulator, Type::F32);
  EXPECT_EQ(expectation_from("out=sum(in,accumulator=f32)", "f16[1]").accumulator, Type::F32);
}

TEST(Interface, ErrorsNameTheTextAndTheCause) {
  EXPECT_REFUSED(interface_from({"in:f32"}, {}), "--arg 'in:f32': expected NAME:TYPE[DIMS]");
  EXPECT_REFUSED(interface_from({"in:fp32[2]"}, {}), "did you mean 'f32'");
  EXPECT_REFUSED(interface_from({"in:f32[99999,99999]"}, {}), "limit of 16777216");
  EXPECT_REFUSED(interface_from({"in:f32[-1]"}, {}), "outside the limits");
  EXPECT_REFUSED(interface_from({"in:f32[3]=1,2"}, {}), "one value or 3");
  EXPECT_REFUSED(interface_from({"in:f32[3]="}, {}), "one value or 3");
  EXPECT_REFUSED(interface_from({"u8=300"}, {}), "not a value of type u8");
  EXPECT_REFUSED(interface_from({"a:u8[1]", "a:u8[1]"}, {}), "two buffers are named a");
  EXPECT_REFUSED(expectation_from("out=sum(im)"), "did you mean 'in'");
  EXPECT_REFUSED(expectation_from("out=sum(in"), "OUTPUT=OPERATOR(INPUT)");
  EXPECT_REFUSED(expectation_from("out=sum(in,axis=3)"), "no axis 3");
  EXPECT_REFUSED(expectation_from("out=sum(in,axis=2,-1)"), "named twice");
  EXPECT_REFUSED(expectation_from("out=sum(in,axis=1)", "f32[5]"), "gives 8 results");
  EXPECT_REFUSED(expectation_from("out=argmax(in)"), "integer output");
  EXPECT_REFUSED(expectation_from("out=xor(in)"), "xor does not go from f32");
}

}  // namespace
}  // namespace redfuzz
