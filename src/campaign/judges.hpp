#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "judge/judge.hpp"

namespace redfuzz {

// Stored cases may be for either vendor, and need the effort that they were first judged with. This
// starts a judge for each such kind of case when it meets one. Thread-safe.
class Judges {
 public:
  // The effort is for cases with a reduction. Someone's kernel is always judged thoroughly.
  explicit Judges(const JudgeOptions& options) : options_(options) {}

  // Throws CannotCheck if a GPU is asked for and there is none.
  Judge& for_case(const Case& judged);

  // Tells how many such cases the next call should bring, for the executors and the subject.
  std::function<int()> batch_size_for(const Case& typical);

  // As Judge::judge().
  std::vector<Judged> judge(std::span<const Case> cases);

  std::int64_t gpu_kernels();

 private:
  using Kind = std::pair<bool, Effort>;  // whether the target is AMD's
  Kind kind_of(const Case& judged) const;

  JudgeOptions options_;
  std::mutex mutex_;
  std::map<Kind, std::unique_ptr<Judge>> judges_;
};

}  // namespace redfuzz
