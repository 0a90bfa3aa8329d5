#include "campaign/judges.hpp"

#include <algorithm>
#include <iterator>

#include "campaign/describe.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {

Judges::Kind Judges::kind_of(const Case& judged) const {
  return {is_amd(target_of(judged)), judged.reduction ? options_.effort : Effort::Thorough};
}

Judge& Judges::for_case(const Case& judged) {
  const Kind kind = kind_of(judged);
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Judge>& judge = judges_[kind];
  if (!judge) {
    JudgeOptions options = options_;
    options.target = target_of(judged);
    options.effort = kind.second;
    judge = std::make_unique<Judge>(options);
  }
  return *judge;
}

std::function<int()> Judges::batch_size_for(const Case& typical) {
  const int for_subject = typical.kernel ? 1 : subject_of(typical).batch_size();
  return [&judge = for_case(typical), for_subject] {
    return std::max(judge.batch_size(), for_subject);
  };
}

std::vector<Judged> Judges::judge(std::span<const Case> cases) {
  std::vector<Judged> results;
  while (!cases.empty()) {
    const Kind kind = kind_of(cases.front());
    const auto end = std::ranges::find_if(cases, [&](const Case& c) { return kind_of(c) != kind; });
    const auto count = static_cast<std::size_t>(end - cases.begin());
    std::ranges::move(for_case(cases.front()).judge(cases.first(count)),
                      std::back_inserter(results));
    cases = cases.subspan(count);
  }
  return results;
}

std::int64_t Judges::gpu_kernels() {
  const std::lock_guard lock(mutex_);
  std::int64_t total = 0;
  for (const auto& [kind, judge] : judges_) total += judge ? judge->gpu_kernels() : 0;
  return total;
}

}  // namespace redfuzz
