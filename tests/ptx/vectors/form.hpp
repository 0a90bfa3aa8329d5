// One instruction form with fixed operands, as the recorder runs it on a GPU and the tests replay
// it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "read/ptx/syntax.hpp"

namespace redfuzz::vectors {

constexpr int kTuples = 2048;

// A tuple's sources a, b, c and e, or its results d and q, each in 64 bits.
using Sources = std::array<Bits, 4>;
using Results = std::array<Bits, 2>;

// What recorded.txt holds for a form, after its text and a tab.
struct Recording {
  Bits digest = 0;            // of all results, with NaNs made alike; 0 for an approximate form
  std::vector<Bits> samples;  // d for some of the tuples
};

class Form {
 public:
  explicit Form(std::string text);

  const std::string& text() const { return text_; }
  // The kernel `form(sources, results)`, for one thread a tuple.
  std::string ptx() const;
  // Every pair of edge values, then random ones.
  std::vector<Sources> tuples() const;
  // Through the PTX reader and the ALU.
  std::vector<Results> simulated() const;

  bool agree(const Results& simulated, const Results& measured) const;
  Recording recording_of(const std::vector<Results>& results) const;
  // Empty if the results fit the recording.
  std::string disagreement(const std::vector<Results>& results, const Recording& recording) const;

 private:
  struct Name {
    std::string text;  // a_f32
    ptx::Format format;
    int slot = 0;  // in Sources or Results
    bool is_result = false;
  };

  bool is_approximate() const;
  std::vector<int> sampled_tuples() const;
  Bits comparable(const Results& results, int slot) const;
  bool is_close(Bits got, Bits recorded) const;

  std::string text_;
  std::vector<Name> names_;
  std::array<ptx::Format, 2> result_formats_;
};

}  // namespace redfuzz::vectors
