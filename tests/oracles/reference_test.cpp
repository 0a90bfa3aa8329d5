#include "oracles/reference.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "model/fields.hpp"

namespace redfuzz {
namespace {

using Numbers = std::vector<std::string_view>;

Bytes storage_of(const Buffer& buffer, const Numbers& numbers) {
  Bytes storage(buffer.storage_bytes());
  for (int i = 0; i < std::ssize(numbers); ++i) {
    store_element(storage, buffer.type, buffer.storage_index(i),
                  parse_value(buffer.type, numbers[i]));
  }
  return storage;
}

std::vector<Mismatch> mismatches_of(FieldValues fields, const Numbers& input, const Numbers& output,
                                    std::optional<int> depth = std::nullopt) {
  fields.emplace("shape", std::to_string(input.size()));
  const Contract contract = contract_of(reduction_from(fields));
  const Memory memory{storage_of(contract.buffers[0], input),
                      storage_of(contract.buffers[1], output)};
  return Reference(contract).compare(memory, memory, depth);
}

bool passes(const FieldValues& fields, const Numbers& input, const Numbers& output) {
  return mismatches_of(fields, input, output).empty();
}

struct Example {
  FieldValues fields;
  Numbers input, right, wrong;
};

TEST(Reference, KnowsEachOperator) {
  const Example examples[] = {
      {{{"type", "i8"}}, {"127", "2"}, {"-127"}, {"127"}},
      {{{"type", "i8"}, {"accumulator", "i32"}}, {"-128", "-1"}, {"-129"}, {"383"}},
      {{{"type", "u8"}, {"accumulator", "u32"}}, {"255", "1"}, {"256"}, {"0"}},
      {{{"initial", "3"}}, {"1", "2"}, {"6"}, {"9"}},
      {{}, {"1", "-1"}, {"-0"}, {"1e-30"}},
      {{}, {}, {"0"}, {"nan"}},
      {{}, {"inf", "1"}, {"inf"}, {"1"}},
      {{{"op", "prod"}}, {"-3", "0.5", "4"}, {"-6"}, {"-6.0000005"}},
      {{{"op", "prod"}, {"type", "u32"}}, {"65537", "65537"}, {"131073"}, {"1"}},
      {{{"op", "min"}, {"type", "u64"}}, {"0xffffffffffffffff", "5"}, {"5"}, {"0"}},
      {{{"op", "max"}, {"type", "i64"}}, {"-9", "-5"}, {"-5"}, {"0"}},
      {{{"op", "max"}, {"type", "i16"}}, {}, {"-32768"}, {"0"}},
      {{{"op", "min"}}, {"inf", "inf"}, {"inf"}, {"3.4028235e38"}},
      {{{"op", "max"}, {"nan", "ignore"}}, {"nan", "2"}, {"2"}, {"nan"}},
      {{{"op", "max"}, {"nan", "propagate"}}, {"nan", "2"}, {"nan"}, {"2"}},
      {{{"op", "and"}}, {"6", "3"}, {"2"}, {"0"}},
      {{{"op", "or"}}, {"6", "3"}, {"7"}, {"5"}},
      {{{"op", "xor"}}, {"6", "3"}, {"5"}, {"7"}},
      {{{"op", "argmax"}}, {"1", "7", "7"}, {"1"}, {"2"}},
      {{{"op", "argmax"}}, {"-inf", "-inf"}, {"0"}, {"-1"}},
      {{{"op", "argmax"}}, {"-0", "0"}, {"0"}, {"1"}},
      {{{"op", "argmin"}, {"type", "i8"}, {"tie", "last"}}, {"-1", "-1", "3"}, {"1"}, {"0"}},
      {{{"op", "argmin"}, {"nan", "propagate"}}, {"1", "nan", "nan"}, {"1"}, {"0"}},
      {{{"op", "argmin"}, {"nan", "ignore"}}, {"nan", "nan"}, {"1"}, {"2"}},
      {{{"op", "mean"}}, {"1", "2", "4"}, {"2.3333333"}, {"2.3334"}},
      {{{"op", "var"}}, {"1", "2", "6"}, {"4.6666665"}, {"7"}},
      {{{"op", "logsumexp"}}, {"0", "-inf", "0"}, {"0.6931472"}, {"nan"}},
      {{{"op", "logsumexp"}}, {"200", "200"}, {"200.69315"}, {"inf"}},
      {{{"op", "softmax"}}, {"1", "-inf", "1"}, {"0.5", "0", "0.5"}, {"0.5", "1e-6", "0.5"}},
      // x -> 2x + 1, then x -> 3x + 5.
      {{{"op", "affine"}}, {"0x20001", "0x30005"}, {"0x60008"}, {"0x6000b"}},
      {{{"scan", "inclusive"}}, {"1", "2", "4"}, {"1", "3", "7"}, {"0", "1", "3"}},
      {{{"scan", "exclusive"}, {"op", "max"}},
       {"1", "4", "2"},
       {"-inf", "1", "4"},
       {"0", "1", "4"}},
      {{{"segments", "1,0,2"}}, {"1", "2", "4"}, {"1", "0", "6"}, {"1", "2", "4"}},
      {{{"scan", "inclusive"},
        {"shape", "2,2"},
        {"axes", "0"},
        {"strides", "1,5"},
        {"offset", "3"}},
       {"1", "2", "4", "8"},
       {"1", "2", "5", "10"},
       {"1", "3", "4", "12"}}};
  for (const Example& example : examples) {
    SCOPED_TRACE(testing::PrintToString(example.fields) + testing::PrintToString(example.input));
    EXPECT_TRUE(passes(example.fields, example.input, example.right));
    EXPECT_FALSE(passes(example.fields, example.input, example.wrong));
  }
}

TEST(Reference, AllowsRoundingOnlyWhereSomeOrderRounds) {
  const FieldValues half{{"type", "f16"}};
  EXPECT_FALSE(passes(half, {"2045", "1", "1"}, {"2046"}));
  EXPECT_TRUE(passes(half, {"2048", "1", "1"}, {"2048"}));
  EXPECT_TRUE(passes(half, {"2048", "1", "1"}, {"2050"}));
  EXPECT_FALSE(passes(half, {"2048", "1", "1"}, {"2054"}));
  EXPECT_FALSE(passes({{"type", "f16"}, {"accumulator", "f32"}}, {"2048", "1", "1"}, {"2048"}));
}

TEST(Reference, AShallowTreeHasATighterBound) {
  const Numbers input(1024, "0.1");
  EXPECT_THAT(mismatches_of({}, input, {"102.399"}), testing::IsEmpty());
  EXPECT_THAT(mismatches_of({}, input, {"102.399"}, 10), testing::SizeIs(1));
}

TEST(Reference, AllowsAtomicsToFlushSubnormals) {
  EXPECT_TRUE(passes({}, {"1e-39", "1e-39"}, {"0"}));
  EXPECT_FALSE(passes({}, {"1e-30", "1e-30"}, {"0"}));
}

TEST(Reference, NamesTheElementAndBothValues) {
  const auto found = mismatches_of({{"shape", "2,2"}}, {"1", "2", "3", "4"}, {"3", "4"});
  ASSERT_EQ(found.size(), 1);
  EXPECT_THAT(found[0], testing::FieldsAre("out[1]", "7", "4"));
}

TEST(Reference, ACheckedSumTrapsOnlyWhereANegativeIsCombined) {
  const auto traps = [](FieldValues fields, const Numbers& input) {
    fields.emplace("op", "checked-sum");
    const Contract contract = contract_of(reduction_from(fields));
    return Reference(contract).must_trap({storage_of(contract.buffers[0], input)});
  };
  EXPECT_TRUE(traps({{"shape", "3"}}, {"1", "2", "-1"}));
  EXPECT_FALSE(traps({{"shape", "3"}}, {"1", "2", "0"}));
  EXPECT_FALSE(traps({{"shape", "3,1"}}, {"1", "2", "-1"}));
  EXPECT_FALSE(traps({{"shape", "3"}, {"scan", "exclusive"}}, {"1", "2", "-1"}));
}

}  // namespace
}  // namespace redfuzz
