// The usual GPU algorithms, rounded as a GPU may round them, against the oracle on the generated
// inputs: each must pass as it is, and fail once it loses one element.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "generators/inputs.hpp"
#include "generators/random.hpp"
#include "model/fields.hpp"
#include "oracles/reference.hpp"

namespace redfuzz {
namespace {

using Reals = std::vector<double>;

enum class Order : std::uint8_t { Forward, Backward, Tree };

struct Machine {
  Type type;
  Order order;
  RandomBits random{1};

  double round(double value) const { return to_double(type, from_double(type, value)); }
  // Off by up to 2 ulp of an f32, as ex2.approx, lg2.approx and div.approx are.
  double approx(double value) {
    return round(type == Type::F64 ? value : value * (1 + 0x1p-22 * random.real()));
  }
  double exp(double value) { return approx(std::exp2(round(round(value) * round(M_LOG2E)))); }
  double log(double value) { return round(approx(std::log2(value)) * round(M_LN2)); }

  template <class State, class Merge>
  State fold(std::vector<State> states, Merge merge) {
    const std::size_t n = states.size();
    for (std::size_t i = 1; i < n && order != Order::Tree; ++i) {
      states[0] =
          order == Order::Forward ? merge(states[0], states[i]) : merge(states[i], states[0]);
    }
    for (std::size_t step = 1; step < n && order == Order::Tree; step *= 2) {
      for (std::size_t i = 0; i + step < n; i += 2 * step)
        states[i] = merge(states[i], states[i + step]);
    }
    return states[0];
  }
  template <class Map>
  double sum(Reals values, Map map) {
    for (double& value : values) value = round(map(value));
    return fold(values, [&](double a, double b) { return round(a + b); });
  }
  double mean(const Reals& values, double n) { return approx(sum(values, std::identity{}) / n); }
};

struct Running {
  double count, mean, squares;
};

Running welford(Machine& m, const Reals& values) {
  std::vector<Running> states;
  for (const double value : values) states.push_back({1, value, 0});
  return m.fold(states, [&](Running a, Running b) {
    const double delta = m.round(b.mean - a.mean);
    const double share = m.approx(b.count / (a.count + b.count));
    const double cross = m.round(m.round(m.round(delta * delta) * a.count) * share);
    return Running{a.count + b.count, m.round(a.mean + m.round(delta * share)),
                   m.round(m.round(a.squares + b.squares) + cross)};
  });
}

using Scaled = std::pair<double, double>;  // the maximum, and the sum of exponentials below it

Scaled two_pass(Machine& m, const Reals& values) {
  const double top = std::ranges::max(values);
  return {top, m.sum(values, [&](double x) { return m.exp(x - top); })};
}

Scaled online(Machine& m, const Reals& values) {
  std::vector<Scaled> states;
  for (const double value : values) states.emplace_back(value, 1);
  return m.fold(states, [&](Scaled a, Scaled b) {
    const double top = std::max(a.first, b.first);
    if (std::isinf(top)) return Scaled{top, 0};
    return Scaled{top, m.round(m.round(a.second * m.exp(a.first - top)) +
                               m.round(b.second * m.exp(b.first - top)))};
  });
}

Reals log_of(Machine& m, Scaled scaled) { return {scaled.first + m.log(scaled.second)}; }

Reals normalised(Machine& m, Reals row, Scaled scaled) {
  for (double& x : row) x = m.approx(m.exp(x - scaled.first) / scaled.second);
  return row;
}

struct Algorithm {
  const char* name;
  const char* op;
  bool has_16_bit_form;
  // `kept` is the row, less an element if one is lost.
  Reals (*run)(Machine& m, const Reals& kept, const Reals& row);
};

void PrintTo(const Algorithm& algorithm, std::ostream* out) { *out << algorithm.name; }

constexpr Algorithm kAlgorithms[] = {
    {"Sum", "sum", true,
     [](Machine& m, const Reals& kept, const Reals&) {
       return Reals{m.sum(kept, std::identity{})};
     }},
    {"Product", "prod", true,
     [](Machine& m, const Reals& kept, const Reals&) {
       return Reals{m.fold(kept, [&](double a, double b) { return m.round(a * b); })};
     }},
    {"DividedSum", "mean", true,
     [](Machine& m, const Reals& kept, const Reals& row) {
       return Reals{m.mean(kept, row.size())};
     }},
    {"RunningMean", "mean", false,
     [](Machine& m, const Reals& kept, const Reals&) { return Reals{welford(m, kept).mean}; }},
    {"TwoPassVariance", "var", true,
     [](Machine& m, const Reals& kept, const Reals& row) {
       const double mean = m.mean(kept, row.size());
       const auto square = [&](double x) { return m.round(x - mean) * m.round(x - mean); };
       return Reals{m.approx(m.sum(kept, square) / row.size())};
     }},
    {"MeanOfSquares", "var", true,
     [](Machine& m, const Reals& kept, const Reals& row) {
       const double mean = m.mean(kept, row.size());
       const double squares = m.sum(kept, [](double x) { return x * x; });
       return Reals{m.approx(squares / row.size()) - m.round(mean * mean)};
     }},
    {"Welford", "var", false,
     [](Machine& m, const Reals& kept, const Reals& row) {
       return Reals{m.approx(welford(m, kept).squares / row.size())};
     }},
    {"TwoPassLogSumExp", "logsumexp", true,
     [](Machine& m, const Reals& kept, const Reals&) { return log_of(m, two_pass(m, kept)); }},
    {"OnlineLogSumExp", "logsumexp", false,
     [](Machine& m, const Reals& kept, const Reals&) { return log_of(m, online(m, kept)); }},
    {"TwoPassSoftmax", "softmax", true,
     [](Machine& m, const Reals& kept, const Reals& row) {
       return normalised(m, row, two_pass(m, kept));
     }},
    {"OnlineSoftmax", "softmax", false,
     [](Machine& m, const Reals& kept, const Reals& row) {
       return normalised(m, row, online(m, kept));
     }},
};

class Bounds : public testing::TestWithParam<Algorithm> {
 protected:
  static std::vector<Mismatch> run(const Contract& contract, const Input& input, Order order,
                                   int lost = -1) {
    const Type type = contract.buffers[0].type;
    Memory memory = InputMaker(contract).make(input);
    Reals row(contract.buffers[0].elements());
    for (int i = 0; i < std::ssize(row); ++i)
      row[i] = to_double(type, load_element(memory[0], type, i));
    Reals kept = row;
    if (lost >= 0) kept.erase(kept.begin() + lost);
    Machine machine{type, order};
    const Reals results = GetParam().run(machine, kept, row);
    memory[1].resize(contract.buffers[1].storage_bytes());
    for (int i = 0; i < std::ssize(results); ++i) {
      store_element(memory[1], type, i, from_double(type, results[i]));
    }
    std::optional<int> depth;
    if (order == Order::Tree) depth = std::bit_width(row.size() - 1);
    return Reference(contract).compare(memory, memory, depth);
  }

  template <class Check>
  static void for_each_contract(Check check) {
    for (const Type type : {Type::F16, Type::BF16, Type::F32, Type::F64}) {
      if (size_of(type) == 2 && !GetParam().has_16_bit_form) continue;
      for (const int length : {2, 3, 33, 700}) {
        SCOPED_TRACE(std::string(name_of(type)) + " " + std::to_string(length));
        check(contract_of(reduction_from({{"op", GetParam().op},
                                          {"type", std::string(name_of(type))},
                                          {"shape", std::to_string(length)}})),
              length);
      }
    }
  }
};

TEST_P(Bounds, AdmitIt) {
  for_each_contract([](const Contract& contract, int length) {
    for (const Input& input : InputMaker(contract).battery(length, length < 100 ? 40 : 12)) {
      for (const Order order : {Order::Forward, Order::Backward, Order::Tree}) {
        for (const Mismatch& wrong : run(contract, input, order)) {
          FAIL() << name_of(input.pattern) << ": " << wrong.actual << " for " << wrong.expected;
        }
      }
    }
  });
}

TEST_P(Bounds, CatchOneLostElement) {
  for_each_contract([](const Contract& contract, int length) {
    const Input hot{.pattern = Pattern::OneHot, .positions = {length / 2}};
    EXPECT_FALSE(run(contract, hot, Order::Forward, length / 2).empty());
  });
}

INSTANTIATE_TEST_SUITE_P(Algorithms, Bounds, testing::ValuesIn(kAlgorithms),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace redfuzz
