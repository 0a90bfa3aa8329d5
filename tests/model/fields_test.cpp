#include "model/fields.hpp"

#include "model/rows.hpp"
#include "tests/model/refusal.hpp"

namespace redfuzz {
namespace {

using ::testing::ElementsAre;

TEST(Fields, TheTensorFollowsTheBlock) {
  const Reduction reduction = reduction_from({{"op", "SUM"},
                                              {"type", "F32"},
                                              {"block", "26x16"},
                                              {"reduce", "X"},
                                              {"strategy", "Shared_Tree"}});
  EXPECT_THAT(reduction.shape, ElementsAre(16, 26));
  EXPECT_THAT(reduction.axes, ElementsAre(1));
  EXPECT_EQ(reduction.strategy, "shared-tree");
  EXPECT_THAT(reduction_from({{"block", "8,4"}, {"axes", "0"}}).shape, ElementsAre(8, 4));
  EXPECT_THAT(reduction_from({{"block", "8,4"}, {"context", "loop"}}).shape, ElementsAre(12, 8));
  EXPECT_THAT(reduction_from({{"block", "8"}, {"split", "3"}}).shape, ElementsAre(24));
  EXPECT_THAT(reduction_from({{"shape", "2,3,4"}, {"axes", "-1,0"}}).axes, ElementsAre(0, 2));
}

TEST(Fields, TypesFollowTheOperator) {
  EXPECT_EQ(reduction_from({{"op", "xor"}}).accumulator, Type::I32);
  EXPECT_EQ(reduction_from({{"op", "affine"}}).type, Type::U32);
  EXPECT_EQ(reduction_from({{"type", "f16"}}).accumulator, Type::F16);
}

TEST(Fields, ValuesOfGivesOnlyWhatIsNeeded) {
  const FieldValues values{{"op", "max"},       {"type", "f16"},     {"accumulator", "f32"},
                           {"initial", "-inf"}, {"block", "3,5,2"},  {"reduce", "xz"},
                           {"shape", "4,3,7"},  {"axes", "0,2"},     {"strides", "1,4,13"},
                           {"knob.warps", "4"}, {"segments", "0,28"}};
  EXPECT_EQ(values_of(reduction_from(values)), values);
  EXPECT_EQ(values_of(reduction_from({{"op", "sum"}, {"block", "33"}, {"shape", "33"}})),
            (FieldValues{{"block", "33"}}));
}

TEST(Fields, ImpossibleCasesNameTheirCause) {
  const std::pair<FieldValues, const char*> cases[] = {
      {{{"op", "summ"}}, "did you mean 'sum'"},
      {{{"blok", "3"}}, "did you mean 'block'"},
      {{{"block", "33,32"}}, "1024 threads"},
      {{{"block", "1,1,65"}}, "64 along z"},
      {{{"block", "0"}}, "block: 0 is outside"},
      {{{"block", "2,,3"}}, "not a whole number"},
      {{{"reduce", "w"}}, "x, y and z"},
      {{{"op", "xor"}, {"type", "f32"}}, "xor does not apply to f32"},
      {{{"accumulator", "f16"}}, "cannot hold every f32"},
      {{{"nan", "ignore"}}, "NaN rule"},
      {{{"op", "argmax"}, {"shape", "0"}}, "empty row"},
      {{{"shape", "0,4"}}, "no rows"},
      {{{"shape", "2000000000,2000000000,2000000000"}}, "limit of 16777216"},
      {{{"shape", "4,4"}, {"strides", "3,1"}}, "overlap"},
      {{{"shape", "9"}, {"segments", "4,4"}}, "length of 9"},
      {{{"shape", "4,4"}, {"axes", "0"}, {"vector", "2"}}, "contiguous"},
      {{{"context", "chained"}}, "two or more reduced"},
      {{{"type", "u8"}, {"initial", "256"}}, "not a value of type u8"}};
  for (const auto& entry : cases) EXPECT_REFUSED(reduction_from(entry.first), entry.second);
}

TEST(Fields, PinsNarrowADeclaredDomain) {
  const Domain declared{{"type", {"f32", "i32"}}, {"accumulator", {"same"}}};
  EXPECT_THAT(pinned(declared, {{"type", "I32"}}).at("type"), ElementsAre("i32"));
  EXPECT_THAT(pinned(declared, {{"accumulator", "i32"}}).at("type"), ElementsAre("i32"));
  EXPECT_THAT(pinned(declared, {{"block", "8x2x1"}}).at("block"), ElementsAre("8,2"));
  EXPECT_REFUSED(pinned(declared, {{"type", "f64"}}), "type f64 is outside");
}

TEST(ContractOf, CopiesOfColumnResultsLieInRuns) {
  const Contract contract =
      contract_of(reduction_from({{"block", "4,4"}, {"axes", "0"}, {"result", "all"}}));
  const Rows rows(contract, contract.expectations[0]);
  for (int element = 0; element < 16; ++element)
    EXPECT_EQ(rows.results()[element].row, element / 4);
}

TEST(ContractOf, APairHasTwoOutputs) {
  const Contract contract =
      contract_of(reduction_from({{"block", "4,3"}, {"paired-op", "argmin"}}));
  ASSERT_EQ(contract.buffers.size(), 3);
  EXPECT_EQ(contract.buffers[1].type, Type::F32);
  EXPECT_EQ(contract.buffers[2].type, Type::I32);
  EXPECT_THAT(contract.buffers[2].shape, ElementsAre(3));
}

}  // namespace
}  // namespace redfuzz
