#include <sstream>

#include "harness.hpp"
#include "vectors/form.hpp"

namespace redfuzz::ptx_test {
namespace {

TEST(PtxVectors, EachFormGivesWhatTheH100Gave) {
  std::ifstream file("tests/ptx/vectors/recorded.txt");
  int forms = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    const vectors::Form form(line.substr(0, line.find('\t')));
    std::istringstream numbers(line.substr(line.find('\t')));
    vectors::Recording recording;
    numbers >> std::hex >> recording.digest;
    for (Bits sample = 0; numbers >> sample;) recording.samples.push_back(sample);
    EXPECT_EQ(form.disagreement(form.simulated(), recording), "") << form.text();
    ++forms;
  }
  EXPECT_GT(forms, 1300);
}

TEST(PtxVectors, OneWrongResultIsNoticed) {
  for (const char* text : {"add.rz.f32 d_f32, a_f32, b_f32", "ex2.approx.f32 d_f32, a_f32"}) {
    const vectors::Form form(text);
    std::vector<vectors::Results> results = form.simulated();
    const vectors::Recording recording = form.recording_of(results);
    results[12][0] += 64;
    EXPECT_NE(form.disagreement(results, recording), "") << text;
  }
}

}  // namespace
}  // namespace redfuzz::ptx_test
