#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "fake/behaviour.hpp"
#include "gpu/devices.hpp"
#include "model/case.hpp"

namespace redfuzz::fake {

// The kernel that the fake devices have built in, for the simulator and for real ones. Kernels
// with different constants are distinct.
inline ForeignKernel sum_kernel(Behaviour behaviour, std::uint32_t constant = 1) {
  const bool integers =
      behaviour == Behaviour::AssertsOnNegatives || behaviour == Behaviour::OmitsAssertion;
  const std::string text = fmt::format(
      R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry sum(.param .u64 in, .param .u64 out, .param .u32 mode, .param .u64 stride)
{{
  .reg .pred %p<3>;
  .reg .b32 %r<6>;
  .reg .b64 %d<5>;
  ld.param.u64 %d1, [in];
  ld.param.u64 %d2, [out];
  ld.param.u32 %r1, [mode];
  ld.param.u64 %d3, [stride];
  mov.u32 %r2, %ctaid.y;
  cvt.u64.u32 %d4, %r2;
  mad.lo.u64 %d1, %d4, %d3, %d1;
  mad.lo.u64 %d2, %d4, %d3, %d2;
  setp.eq.u32 %p1, %r1, 2;
  @%p1 trap;
  setp.eq.u32 %p1, %r1, 1;
  selp.u32 %r2, 7, 8, %p1;
  mov.b32 %r3, 0;
ADD:
  ld.global.b32 %r4, [%d1];
  {}
  {} %r3, %r3, %r4;
  add.u64 %d1, %d1, 4;
  sub.u32 %r2, %r2, 1;
  setp.ne.u32 %p1, %r2, 0;
  @%p1 bra ADD;
  setp.ne.u32 %p1, %r1, 3;
  @%p1 bra STORE;
  mov.u32 %r5, 500000000;
DAWDLE:
  mad.lo.u32 %r3, %r3, %r3, {};
  xor.b32 %r3, %r3, %r5;
  sub.u32 %r5, %r5, 1;
  setp.ne.u32 %p1, %r5, 0;
  @%p1 bra DAWDLE;
STORE:
  setp.ne.u32 %p1, %r1, 5;
  @%p1 st.global.b32 [%d2], %r3;
  setp.eq.u32 %p1, %r1, 4;
  @%p1 st.global.b32 [%d2+4], %r3;
  ret;
}}
)",
      behaviour == Behaviour::AssertsOnNegatives ? "setp.lt.s32 %p2, %r4, 0; @%p2 trap;" : "",
      integers ? "add.s32" : "add.rn.f32", constant);

  const Type type = integers ? Type::I32 : Type::F32;
  ForeignKernel kernel{.source = {Language::Ptx, "sum.ptx", text}, .target = Target::Sm75};
  kernel.contract.buffers = {{"in", type, {kElements}, Role::Input}, {"out", type, {1}}};
  kernel.contract.expectations = {
      {.output = 1, .op = integers ? Op::CheckedSum : Op::Sum, .axes = {0}, .accumulator = type}};
  using Kind = Argument::Kind;
  kernel.launches = {{.entry = "sum",
                      .arguments = {{Kind::Buffer, 0},
                                    {Kind::Buffer, 1},
                                    {Kind::Scalar, 0, Type::U32, static_cast<Bits>(behaviour)},
                                    {Kind::InstanceStride}}}};
  return kernel;
}

// Workers started during such a test find the fake libraries first.
class FakeGpu : public testing::Test {
 protected:
  void SetUp() override { use_fakes(); }

  void TearDown() override {
    std::remove(log_.c_str());
    for (const auto& [name, value] : saved_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  void use_fakes() {
    const char* path = std::getenv("LD_LIBRARY_PATH");
    set("LD_LIBRARY_PATH", fmt::format(FAKE_ROOT "/lib64:{}", path != nullptr ? path : "/usr/lib"));
    set("CUDA_HOME", FAKE_ROOT);
    set("FAKE_GPU_LOG", log_);
    set("FAKE_GPU_COUNT", "1");
  }

  void set(const char* name, const std::string& value) {
    const char* before = std::getenv(name);
    saved_.try_emplace(name, before != nullptr ? std::optional<std::string>(before) : std::nullopt);
    setenv(name, value.c_str(), 1);
  }

  // The number that each of these events was logged with.
  std::vector<int> logged(const std::string& wanted) const {
    std::vector<int> numbers;
    std::ifstream file(log_);
    int number = 0;
    for (std::string event; file >> event >> number;) {
      if (event == wanted) numbers.push_back(number);
    }
    return numbers;
  }

 private:
  std::string log_ = fmt::format("{}redfuzz-fake-gpu-{}.log", testing::TempDir(), getpid());
  std::map<std::string, std::optional<std::string>> saved_;
};

inline bool has_real_gpu() { return !list_devices(Vendor::Nvidia).devices.empty(); }

// The same test on the fake device and on a real one.
class AnyGpu : public FakeGpu, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "fake") return use_fakes();
    if (!has_real_gpu()) GTEST_SKIP() << "no NVIDIA GPU";
  }
};

class RealGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_real_gpu()) GTEST_SKIP() << "no NVIDIA GPU";
  }
};

}  // namespace redfuzz::fake
