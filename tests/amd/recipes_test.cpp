// Known-good wave sums are proved, and hold the sum in exactly the lanes that they should.
#include <fmt/core.h>

#include "checking.hpp"

namespace redfuzz::amd_test {
namespace {

class Recipes : public WithLlvm {
 protected:
  void compile_for(Target target) {
    target_ = target;
    code_ = hip_to_llvm_ir(source_in("tests/amd/kernels/recipes.hip"), target, "");
  }

  // Probe -1 is the recipe's final read.
  Status status_of(const std::string& recipe, int width, int probe) const {
    return check(code_, target_,
                 fmt::format("--entry {} --block {} --arg in:f32[{}] --arg other:f32[64]=1 "
                             "--arg out:f32[1] --arg i32={} --arg i32={} --expect out=sum(in)",
                             recipe, wave_width(target_), width, width, probe))
        .status;
  }

  // The runs of lanes that are proved to hold their cluster's sum. All others must be refuted.
  std::string right_lanes(const std::string& recipe, int width) const {
    EXPECT_EQ(status_of(recipe, width, -1), Status::Proved) << recipe;
    std::string runs;
    int first = 0;
    for (int lane = 0; lane <= wave_width(target_); ++lane) {
      const Status status =
          lane < wave_width(target_) ? status_of(recipe, width, lane) : Status::Failed;
      if (status == Status::Proved) continue;
      EXPECT_EQ(status, Status::Failed) << recipe << " lane " << lane;
      if (first < lane) runs += fmt::format("{}{}", runs.empty() ? "" : " ", first);
      if (first < lane - 1) runs += fmt::format("-{}", lane - 1);
      first = lane + 1;
    }
    return runs;
  }

 private:
  Target target_ = Target::Gfx942;
  Source code_;
};

TEST_F(Recipes, OnCdna) {
  for (const Target target : {Target::Gfx90a, Target::Gfx942}) {
    compile_for(target);
    EXPECT_EQ(right_lanes("rocprim", 64), "48-63");
    EXPECT_EQ(right_lanes("rocprim_5_3", 64), "60-63");
    EXPECT_EQ(right_lanes("llvm", 64), "63");
    EXPECT_EQ(right_lanes("triton", 64), "63");
    EXPECT_EQ(right_lanes("mlir", 64), "48-63");
    EXPECT_EQ(right_lanes("mlir_cluster_32", 32), "16-31 48-63");
    EXPECT_EQ(right_lanes("aco", 64), "48-63");
  }
}

TEST_F(Recipes, SmallClustersAreRightInEveryLane) {
  compile_for(Target::Gfx942);
  for (const int width : {2, 4, 8, 16}) {
    EXPECT_EQ(right_lanes("mlir_small_cluster", width), "0-63");
    EXPECT_EQ(right_lanes("aco_small_cluster", width), "0-63");
  }
}

TEST_F(Recipes, OnRdnaWith32Lanes) {
  for (const Target target : {Target::Gfx1030, Target::Gfx1100, Target::Gfx1200}) {
    compile_for(target);
    EXPECT_EQ(right_lanes("rocprim", 32), "16-31");
    EXPECT_EQ(right_lanes("llvm", 32), "0-31");
    EXPECT_EQ(right_lanes("triton", 32), "15 31");
    EXPECT_EQ(right_lanes("mlir", 32), "0-31");
  }
}

TEST_F(Recipes, OnRdnaWith64Lanes) {
  for (const Target target : {Target::Gfx1030W64, Target::Gfx1100W64, Target::Gfx1200W64}) {
    compile_for(target);
    EXPECT_EQ(right_lanes("llvm", 64), "0-63");
    // Each half holds its own sum, and only the final read joins them.
    EXPECT_EQ(right_lanes("mlir", 32), "0-63");
    EXPECT_EQ(right_lanes("mlir", 64), "");
  }
}

}  // namespace
}  // namespace redfuzz::amd_test
