#include "generators/inputs.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "model/fields.hpp"
#include "model/validity.hpp"

namespace redfuzz {
namespace {

std::vector<double> numbers_of(const FieldValues& fields, const Input& input) {
  const Contract contract = contract_of(reduction_from(fields));
  const Buffer& buffer = contract.buffers[0];
  const Bytes storage = InputMaker(contract).make(input)[0];
  std::vector<double> numbers(buffer.elements());
  for (int i = 0; i < std::ssize(numbers); ++i) {
    numbers[i] =
        to_double(buffer.type, load_element(storage, buffer.type, buffer.storage_index(i)));
  }
  return numbers;
}

double total_of(const std::vector<double>& numbers) {
  return std::reduce(numbers.begin(), numbers.end());
}

TEST(Inputs, OneHotMarksEachRowWithItsOwnValue) {
  const Input hot{.pattern = Pattern::OneHot, .positions = {4}};
  EXPECT_THAT(numbers_of({{"shape", "2,3"}, {"type", "f16"}}, hot),
              testing::ElementsAre(0, 1, 0, 0, 2, 0));
  EXPECT_THAT(
      numbers_of({{"shape", "3,2"}, {"axes", "0"}, {"strides", "1,4"}, {"op", "prod"}}, hot),
      testing::ElementsAre(1, 1, 2, 3, 1, 1));
}

TEST(Inputs, OverridesComeLast) {
  const Input input{.pattern = Pattern::Uniform, .background = 7, .overrides = {{0, 1, 0xff}}};
  EXPECT_THAT(numbers_of({{"shape", "3"}, {"type", "i8"}, {"offset", "2"}}, input),
              testing::ElementsAre(7, -1, 7));
}

TEST(Inputs, DistinctFloatsAddExactlyEvenInNarrowTypes) {
  for (const Type type : {Type::F16, Type::BF16, Type::F32, Type::F64}) {
    for (const char* length : {"1", "100", "5000"}) {
      const auto numbers =
          numbers_of({{"type", std::string(name_of(type))}, {"shape", length}}, {});
      EXPECT_GT(total_of(numbers), 0);
      EXPECT_LT(total_of(numbers), std::ldexp(1, precision_of(type)));
      EXPECT_TRUE(
          std::ranges::all_of(numbers, [](double x) { return x >= 0 && x == std::floor(x); }));
    }
  }
}

TEST(Inputs, WideSumsUseTheHighBits) {
  EXPECT_GT(std::ranges::max(numbers_of({{"type", "i64"}, {"shape", "32"}}, {})), 0x1p60);
}

TEST(Inputs, SignsAreAsNamed) {
  for (const char* type : {"i8", "i64", "bf16", "f32"}) {
    const FieldValues fields{{"op", "max"}, {"type", type}, {"shape", "500"}};
    EXPECT_LT(std::ranges::max(numbers_of(fields, {.pattern = Pattern::Negative})), 0);
    EXPECT_GT(std::ranges::min(numbers_of(fields, {.pattern = Pattern::Positive})), 0);
  }
}

TEST(Inputs, TheBatteryHasSpecialValuesOnlyWhereTheyHaveAMeaning) {
  for (const Op op : all_of_enum<Op>()) {
    for (const char* type : {"f16", "f32"}) {
      if (!applies_to(op, Type::F32)) continue;
      FieldValues fields{{"op", std::string(name_of(op))}, {"type", type}, {"shape", "70"}};
      if (op == Op::Min) fields["nan"] = "ignore";
      const Contract contract = contract_of(reduction_from(fields));
      bool has_nan = false;
      bool has_infinity = false;
      for (const Input& input : InputMaker(contract).battery(3, 24)) {
        for (const double x : numbers_of(fields, input)) {
          has_nan |= std::isnan(x);
          has_infinity |= std::isinf(x);
        }
      }
      EXPECT_EQ(has_nan, op == Op::Min) << name_of(op);
      EXPECT_EQ(has_infinity, is_extreme(op) || op == Op::LogSumExp || op == Op::Softmax)
          << name_of(op);
    }
  }
}

TEST(Inputs, OnlyTheTripwireTakesACheckedSumBelowZero) {
  const FieldValues fields{
      {"op", "max"}, {"paired-op", "checked-sum"}, {"type", "i8"}, {"shape", "300"}};
  const Contract contract = contract_of(reduction_from(fields));
  int tripwires = 0;
  for (const Input& input : InputMaker(contract).battery(1, 64)) {
    const auto numbers = numbers_of(fields, input);
    EXPECT_EQ(std::ranges::min(numbers) < 0, input.pattern == Pattern::Negative);
    EXPECT_LE(total_of(numbers), 127);
    tripwires += input.pattern == Pattern::Negative ? 1 : 0;
  }
  EXPECT_EQ(tripwires, 1);
}

TEST(Inputs, TheSweepGivesEveryPositionItsTurn) {
  const Contract contract = contract_of(reduction_from({{"op", "argmax"}, {"shape", "3,100"}}));
  std::set<std::int64_t> hot;
  std::set<std::int64_t> tied;
  for (const Input& input : InputMaker(contract).sweep(9, 1000)) {
    (input.pattern == Pattern::OneHot ? hot : tied).insert(input.positions[0]);
  }
  EXPECT_EQ(hot.size(), 100);
  EXPECT_EQ(tied.size(), 100);
  EXPECT_EQ(InputMaker(contract).sweep(9, 10).size(), 10);
}

}  // namespace
}  // namespace redfuzz
