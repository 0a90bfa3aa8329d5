// What Triton and MLIR really emit. compile_kernels.py wrote the files.
#include <glob.h>

#include "checking.hpp"

namespace redfuzz::amd_test {
namespace {

using Compiled = WithLlvm;

Verdict check_as_its_first_line_says(const Source& source) {
  const std::string arguments = source.text.substr(2, source.text.find('\n') - 2);
  return check(source, parse_name<Target>(split(arguments, " ")[1], "target"), arguments);
}

TEST_F(Compiled, KernelsPassAndPlainReductionsAreProved) {
  glob_t found{};
  ASSERT_EQ(glob("tests/amd/compiled/*.ll", 0, nullptr, &found), 0);
  const std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  EXPECT_GE(paths.size(), 40U);
  for (const std::string& path : paths) {
    const std::string result = outcome(check_as_its_first_line_says(source_in(path)));
    if (path.find("softmax") != std::string::npos || path.find("argmax") != std::string::npos) {
      EXPECT_THAT(result, passes()) << path;
    } else {
      EXPECT_EQ(result, "proved") << path;
    }
  }
}

TEST_F(Compiled, ReadingTheWrongLaneIsFound) {
  Source source = source_in("tests/amd/compiled/mlir_dpp_add_f32_64_gfx942.ll");
  const auto reading = [&](const char* lane) {
    Source changed = source;
    changed.text.replace(changed.text.find("i32 63)"), 6, lane);
    return outcome(check_as_its_first_line_says(changed));
  };
  EXPECT_EQ(reading("i32 48"), "proved");
  EXPECT_THAT(reading("i32 47"), testing::StartsWith("wrong-value"));
  // The last step is row_bcast:31, for which the low lanes have no agreed source.
  EXPECT_THAT(reading("i32 31"), HasSubstr("disagree"));
}

}  // namespace
}  // namespace redfuzz::amd_test
