#include "judge/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "judge/gpu_trial.hpp"
#include "model/error.hpp"
#include "subjects/subject.hpp"

namespace redfuzz {
namespace {

constexpr int kFirstGpuBatch = 2, kFullGpuBatch = 64;

// A case on its way to the GPU.
struct Launching {
  Launching(Verdict& result, const Workload& workload, const Trial& trial, int inputs)
      : verdict(result), on_gpu(workload, trial, inputs) {}

  Verdict& verdict;  // so far the simulator's, if that is used
  GpuTrial on_gpu;
};

std::string why_unsafe(const Verdict& screened) {
  if (!screened.finding)
    return "not launched: the simulator could not screen it: " + screened.reason;
  return "not launched: it could hang or leave its memory. " + screened.finding->explanation;
}

// A race can be real and yet never show on this device, so this is only a note.
std::string what_the_gpu_showed(const Verdict& on_gpu) {
  if (on_gpu.finding) {
    const Finding& finding = *on_gpu.finding;
    if (finding.runs == 1) return finding.explanation;
    return fmt::format("{} It failed in {} of {} runs.", finding.explanation, finding.failed_runs,
                       finding.runs);
  }
  return on_gpu.launched ? on_gpu.reason + ", and none showed a wrong value" : on_gpu.reason;
}

}  // namespace

struct Judge::State {
  bool clear_for_launch(const Workload& workload, Trial trial, Launching& launching) const;
  void run_rounds(std::deque<Launching>& launchings);
  void join_verdicts(Verdict& verdict, Verdict on_gpu) const;

  JudgeOptions options;
  Executors executors = Executors::Sim;
  std::optional<GpuExecutor> gpu;
  std::string why_no_gpu;
  std::atomic<int> batch_size = 1;
};

// Runs the simulator where it has a say, and leaves its verdict in `launching`.
bool Judge::State::clear_for_launch(const Workload& workload, Trial trial,
                                    Launching& launching) const {
  if (executors == Executors::Gpu) {
    if (workload.trusted) return true;
    trial.effort = Effort::Quick;
    const Simulated screened = judge_on_simulator(workload, trial);
    if (!screened.safe_to_launch) launching.verdict.reason = why_unsafe(screened.verdict);
    return screened.safe_to_launch;
  }

  const std::vector<Memory> inputs = launching.on_gpu.inputs_to_predict();
  trial.predict = inputs;
  Simulated simulated = judge_on_simulator(workload, trial);
  launching.verdict = std::move(simulated.verdict);
  if (launching.verdict.status == Status::Failed) {
    return simulated.safe_to_launch && options.effort == Effort::Thorough;
  }
  launching.on_gpu.expect_bits(std::move(simulated.predicted));
  return simulated.safe_to_launch || workload.trusted;
}

void Judge::State::run_rounds(std::deque<Launching>& launchings) {
  const std::int64_t lost_before = gpu->counts().lost_contexts;
  while (true) {
    std::vector<GpuJob> jobs;
    std::vector<GpuTrial*> trials;
    for (Launching& launching : launchings) {
      if (auto job = launching.on_gpu.next_job()) {
        jobs.push_back(std::move(*job));
        trials.push_back(&launching.on_gpu);
      }
    }
    if (jobs.empty()) break;
    std::vector<GpuOutcome> outcomes = gpu->run(jobs);
    for (std::size_t i = 0; i < jobs.size(); ++i) trials[i]->conclude(std::move(outcomes[i]));
  }
  const bool lost = gpu->counts().lost_contexts > lost_before;
  // By what this call brought, so that many threads' first calls do not add up to a full batch.
  const int doubled = std::clamp<int>(2 * launchings.size(), batch_size, kFullGpuBatch);
  batch_size = lost ? kFirstGpuBatch : doubled;
}

void Judge::State::join_verdicts(Verdict& verdict, Verdict on_gpu) const {
  const bool gpu_is_optional = options.on == Executors::Auto;
  verdict.launched = on_gpu.launched;
  if (executors == Executors::Gpu) {
    verdict = std::move(on_gpu);
  } else if (verdict.status == Status::Failed ||
             (on_gpu.status == Status::Unchecked && gpu_is_optional)) {
    verdict.notes.push_back(what_the_gpu_showed(on_gpu));
  } else if (on_gpu.status != Status::Tested) {
    on_gpu.notes = std::move(verdict.notes);
    verdict = std::move(on_gpu);
  }
}

Judge::Judge(const JudgeOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
  if (options.on == Executors::Sim) return;
  try {
    state_->gpu.emplace(vendor_of(options.target), options.gpu_timeout);
    state_->executors = options.on == Executors::Gpu ? Executors::Gpu : Executors::Both;
    state_->batch_size = kFirstGpuBatch;
  } catch (const CannotCheck& error) {
    if (options.on != Executors::Auto) throw;
    const std::string_view why = error.what();  // `doctor` gives the details
    state_->why_no_gpu = why.substr(0, std::min(why.find(" ("), why.find('\n')));
  }
}

Judge::~Judge() = default;

Executors Judge::executors() const { return state_->executors; }

std::string Judge::description() const {
  if (!state_->gpu) {
    return "the simulator" + (state_->why_no_gpu.empty() ? "" : " (" + state_->why_no_gpu + ")");
  }
  const std::vector<DeviceInfo>& devices = state_->gpu->devices();
  return fmt::format("{}{}{} (driver {})",
                     state_->executors == Executors::Both ? "the simulator and " : "",
                     devices.size() > 1 ? fmt::format("{} GPUs, the first ", devices.size()) : "",
                     devices.front().name, devices.front().driver);
}

int Judge::batch_size() const { return state_->batch_size; }

std::int64_t Judge::gpu_kernels() const { return state_->gpu ? state_->gpu->counts().kernels : 0; }

std::vector<Judged> Judge::judge(std::span<const Case> cases) {
  std::vector<Built> built = build_cases(cases);
  std::vector<Judged> results(cases.size());
  std::deque<Launching> launchings;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Verdict& verdict = results[i].verdict;
    const auto* workload = std::get_if<Workload>(&built[i].outcome);
    const Trial trial{cases[i].input, cases[i].seed, state_->options.effort};
    if (workload == nullptr) {
      verdict = std::move(std::get<Verdict>(built[i].outcome));
    } else if (!state_->gpu) {
      verdict = judge_on_simulator(*workload, trial).verdict;
    } else {
      launchings.emplace_back(verdict, *workload, trial, state_->options.gpu_inputs);
      if (!state_->clear_for_launch(*workload, trial, launchings.back())) launchings.pop_back();
    }
  }

  if (!launchings.empty()) state_->run_rounds(launchings);
  for (Launching& launching : launchings) {
    state_->join_verdicts(launching.verdict, launching.on_gpu.verdict());
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (results[i].verdict.status == Status::Failed) results[i].kernel = std::move(built[i].kernel);
  }
  return results;
}

}  // namespace redfuzz
