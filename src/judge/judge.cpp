#include "judge/judge.hpp"

#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {

struct Judge::State {
  JudgeOptions options;
};

Judge::Judge(const JudgeOptions& options) : state_(new State{options}) {
  if (options.on == Executors::Gpu || options.on == Executors::Both) {
    throw CannotCheck("this build has no GPU executor");
  }
}

Judge::~Judge() = default;

Executors Judge::executors() const { return Executors::Sim; }

std::string Judge::description() const { return "the simulator"; }

int Judge::batch_size() const { return 1; }

std::vector<Judged> Judge::judge(std::span<const Case> cases) {
  std::vector<Built> built = build_cases(cases);
  std::vector<Judged> results(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (const auto* workload = std::get_if<Workload>(&built[i].outcome)) {
      const Trial trial{cases[i].input, cases[i].seed, state_->options.effort};
      results[i].verdict = judge_on_simulator(*workload, trial).verdict;
    } else {
      results[i].verdict = std::move(std::get<Verdict>(built[i].outcome));
    }
    if (results[i].verdict.status == Status::Failed) results[i].kernel = std::move(built[i].kernel);
  }
  return results;
}

}  // namespace redfuzz
