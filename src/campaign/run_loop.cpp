#include "campaign/run_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "campaign/interrupt.hpp"
#include "model/error.hpp"

namespace redfuzz {
namespace {

constexpr std::int64_t kWindowPerJob = 2048;

std::int64_t pieces_of(std::int64_t total, std::int64_t size) {
  return total <= 0 ? 0 : (total - 1) / size + 1;
}

// For a handler: what one case threw is that case's outcome, and the run goes on.
void blame_exception(Outcome& outcome) {
  outcome.verdict.status = Status::Unchecked;
  try {
    throw;
  } catch (const UserError& error) {
    outcome.bad_input = true;
    outcome.verdict.reason = error.what();
  } catch (const CannotCheck& error) {
    outcome.verdict.reason = error.what();
  } catch (const std::bad_alloc&) {
    outcome.verdict.reason = "out of memory";
  } catch (const std::exception& error) {
    outcome.verdict.reason =
        fmt::format("internal error in case {}: {}", outcome.number, error.what());
  }
}

}  // namespace

RunLoop::RunLoop(const Series& series, const Dispatch& dispatch, Judges& judges)
    : series_(series),
      judges_(judges),
      dispatch_(dispatch),
      cases_(pieces_of(series.count - dispatch.first, dispatch.stride)),
      window_(dispatch.jobs * kWindowPerJob) {
  const std::int64_t jobs = std::min<std::int64_t>(dispatch.jobs, cases_);
  const std::lock_guard lock(mutex_);
  try {
    for (; working_ < jobs; ++working_) workers_.emplace_back([this] { work(); });
  } catch (const std::system_error& error) {
    closed_ = true;
    throw CannotCheck(fmt::format("cannot start {} jobs: {}", jobs, error.what()));
  }
}

RunLoop::~RunLoop() { close(); }

void RunLoop::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  has_room_.notify_all();
}

std::optional<std::vector<Outcome>> RunLoop::take() {
  // Workers wake this thread only for urgent news, not for each case.
  constexpr std::chrono::milliseconds kPatience{50};
  if (interrupted()) close();
  std::unique_lock lock(mutex_);
  has_news_.wait_for(lock, kPatience, [&] { return working_ == 0 || is_worth_taking(); });
  std::vector<Outcome> outcomes;
  while (auto batch = finished_.extract(taken_)) {
    taken_ += std::ssize(batch.mapped());
    std::ranges::move(batch.mapped(), std::back_inserter(outcomes));
  }
  has_room_.notify_all();
  if (finished_.empty()) holds_failure_ = false;
  if (outcomes.empty() && working_ == 0) return std::nullopt;
  return outcomes;
}

bool RunLoop::is_worth_taking() const {
  return (holds_failure_ || started_ >= taken_ + window_ / 4) && finished_.contains(taken_);
}

void RunLoop::work() {
  const std::int64_t fair_share = pieces_of(cases_, dispatch_.jobs);
  std::unique_lock lock(mutex_);
  for (;;) {
    has_room_.wait(lock, [&] { return closed_ || started_ < taken_ + window_; });
    if (closed_ || started_ == cases_ || Clock::now() >= dispatch_.deadline) break;
    const std::int64_t size = std::clamp<std::int64_t>(dispatch_.batch_size(), 1,
                                                       std::min(fair_share, cases_ - started_));
    const std::int64_t start = std::exchange(started_, started_ + size);
    lock.unlock();
    std::vector<Outcome> outcomes = run_batch(start, size);
    lock.lock();
    // A job scheduler signals compilers and GPU workers too, and their death is no finding.
    if (interrupted()) break;
    for (const Outcome& outcome : outcomes) holds_failure_ |= outcome.failed != nullptr;
    finished_.emplace(start, std::move(outcomes));
    if (is_worth_taking()) has_news_.notify_one();
  }
  --working_;
  has_news_.notify_one();
}

std::vector<Outcome> RunLoop::run_batch(std::int64_t start, std::int64_t size) {
  std::vector<Outcome> outcomes(size);
  std::vector<Case> cases;
  std::vector<Outcome*> owners;
  for (Outcome& outcome : outcomes) {
    outcome.number = dispatch_.first + (start + (&outcome - outcomes.data())) * dispatch_.stride;
    outcome.verdict.status = Status::Declined;
    try {
      std::optional<Case> drawn = series_.at(outcome.number);
      if (!drawn) continue;
      if (series_.coverage_cell) outcome.cell = series_.coverage_cell(*drawn);
      cases.push_back(std::move(*drawn));
      owners.push_back(&outcome);
    } catch (const std::exception&) {
      blame_exception(outcome);
    }
  }
  judge_into(cases, owners);
  return outcomes;
}

void RunLoop::judge_into(std::span<Case> cases, std::span<Outcome* const> outcomes) {
  try {
    std::vector<Judged> results = judges_.judge(cases);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      outcomes[i]->verdict = std::move(results[i].verdict);
      if (outcomes[i]->verdict.status != Status::Failed) continue;
      outcomes[i]->root =
          std::make_unique<RootCause>(root_cause_of(cases[i], *outcomes[i]->verdict.finding));
      outcomes[i]->failed = std::make_unique<Case>(cases[i]);
      if (results[i].kernel) outcomes[i]->failed->kernel = std::move(results[i].kernel);
    }
  } catch (const std::exception&) {
    if (cases.size() == 1) return blame_exception(*outcomes[0]);
    for (std::size_t i = 0; i < cases.size(); ++i)
      judge_into(cases.subspan(i, 1), outcomes.subspan(i, 1));
  }
}

}  // namespace redfuzz
