// Judges numbered cases on many threads and hands the outcomes back in order of number. So nothing
// that follows depends on the number of jobs, and one number records how far a run has come.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "campaign/judges.hpp"
#include "campaign/root_cause.hpp"

namespace redfuzz {

using Clock = std::chrono::steady_clock;

constexpr std::int64_t kEndless = std::int64_t{1} << 62;  // as a count of cases

// Both functions must be thread-safe.
struct Series {
  std::int64_t count = 0;
  // Nothing counts as a declined case.
  std::function<std::optional<Case>(std::int64_t number)> at;
  std::function<std::string(const Case&)> coverage_cell;  // optional
};

struct Outcome {
  std::int64_t number = 0;
  Verdict verdict;         // unchecked, with the message for a reason, if the case threw
  bool bad_input = false;  // it threw UserError
  std::string cell;
  std::unique_ptr<Case> failed;  // with the kernel that its subject built, if that was an adapter
  std::unique_ptr<RootCause> root;  // if it failed
};

struct Dispatch {
  std::int64_t first = 0;
  int stride = 1;
  int jobs = 1;
  std::function<int()> batch_size = [] { return 1; };  // asked before each batch
  Clock::time_point deadline = Clock::time_point::max();
};

class RunLoop {
 public:
  RunLoop(const Series& series, const Dispatch& dispatch, Judges& judges);
  ~RunLoop();

  // The next outcomes, which may be none so far. Nothing, once no more will come.
  std::optional<std::vector<Outcome>> take();
  // Starts no further case.
  void close();

 private:
  bool is_worth_taking() const;
  void work();
  std::vector<Outcome> run_batch(std::int64_t start, std::int64_t size);
  void judge_into(std::span<Case> cases, std::span<Outcome* const> outcomes);

  const Series& series_;
  Judges& judges_;
  Dispatch dispatch_;
  std::int64_t cases_;
  std::int64_t window_;  // the most cases that may wait to be taken, which bounds memory

  std::mutex mutex_;
  std::condition_variable has_room_, has_news_;
  std::map<std::int64_t, std::vector<Outcome>> finished_;  // batches, by their first case
  std::int64_t started_ = 0, taken_ = 0;
  int working_ = 0;
  bool holds_failure_ = false;
  bool closed_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace redfuzz
