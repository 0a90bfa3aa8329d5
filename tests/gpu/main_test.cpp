#include "fixture.hpp"

namespace redfuzz::fake {

INSTANTIATE_TEST_SUITE_P(On, AnyGpu, testing::Values("fake", "real"),
                         [](const auto& instance) { return instance.param; });

}  // namespace redfuzz::fake

int main(int argc, char** argv) {
  if (const auto code = redfuzz::run_if_gpu_worker(argc, argv)) return *code;
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
