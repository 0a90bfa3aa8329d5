#include <redfuzz/gtest.hpp>

REDFUZZ_CORPUS_TESTS(Kept, "kept");

TEST(Kernels, PassOrFail) {
  EXPECT_TRUE(redfuzz::passes({"repro", "kept/passing.json"}));
  EXPECT_FALSE(redfuzz::passes({"repro", "kept/case.json"}));
}
