#include <fstream>
#include <map>
#include <redfuzz/gtest.hpp>

#include "faults/faults.hpp"
#include "model/case.hpp"

REDFUZZ_CORPUS_TESTS(Corpus, REDFUZZ_CORPUS);

namespace redfuzz {
namespace {

Case read_stored_case(const std::filesystem::path& path) {
  std::ifstream file(path);
  return parse_case(std::string(std::istreambuf_iterator<char>(file), {}), path.string());
}

TEST(CorpusFolder, HoldsEachFaultAsAFailingCaseWithItsPassingTwin) {
  std::map<std::string, std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(REDFUZZ_CORPUS)) {
    paths[entry.path().filename()] = entry.path();
  }
  for (const Fault& fault : all_faults()) {
    const std::string name(fault.name);
    SCOPED_TRACE(name);
    ASSERT_TRUE(paths.contains(name + ".json") && paths.contains(name + "-fixed.json"));
    const Case failing = read_stored_case(paths[name + ".json"]);
    const Case twin = read_stored_case(paths[name + "-fixed.json"]);
    EXPECT_EQ(failing.fault, name);
    EXPECT_TRUE(failing.recorded.value().failure);
    EXPECT_EQ(twin.fault, "");
    EXPECT_FALSE(twin.recorded.value().failure);
    EXPECT_EQ(twin.reduction, failing.reduction);
  }
}

}  // namespace
}  // namespace redfuzz
