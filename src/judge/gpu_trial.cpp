#include "judge/gpu_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redfuzz {
namespace {

constexpr int kGpuRepeats = 63;
constexpr int kGpuSweepInputs = 1024;
// Thorough judging stops adding inputs at about this much data.
constexpr std::int64_t kGpuSweepBytes = std::int64_t{256} << 20;

int affordable_sweep(const Contract& contract) {
  std::int64_t bytes = 1;
  for (const Buffer& buffer : contract.buffers) bytes += buffer.storage_bytes();
  return static_cast<int>(std::clamp<std::int64_t>(kGpuSweepBytes / bytes, 1, kGpuSweepInputs));
}

std::vector<Mismatch> differing_bits(const Contract& contract, const Memory& predicted,
                                     const Memory& output) {
  std::vector<Mismatch> mismatches;
  for (const Expectation& expectation : contract.expectations) {
    const Buffer& buffer = contract.buffers[expectation.output];
    const Bytes &ours = predicted[expectation.output], &theirs = output[expectation.output];
    if (ours.empty() || ours == theirs) continue;
    for (std::int64_t i = 0, count = buffer.elements(); i < count && mismatches.size() < 8; ++i) {
      const Bits expected = load_element(ours, buffer.type, buffer.storage_index(i));
      const Bits actual = load_element(theirs, buffer.type, buffer.storage_index(i));
      if (expected == actual || (is_nan(buffer.type, expected) && is_nan(buffer.type, actual))) {
        continue;
      }
      mismatches.push_back({element_name(buffer, i), format_value(buffer.type, expected),
                            format_value(buffer.type, actual)});
    }
  }
  return mismatches;
}

}  // namespace

GpuTrial::GpuTrial(const Workload& workload, const Trial& trial, int inputs)
    : workload_(workload), maker_(workload.contract), reference_(workload.contract) {
  const bool asserts = has_asserting_combiner(workload.contract);
  const bool thorough = trial.effort == Effort::Thorough;
  inputs_ = maker_.battery(trial.seed, asserts ? 2 * inputs : inputs);
  if (thorough) {
    const auto sweep = maker_.sweep(trial.seed, affordable_sweep(workload.contract));
    inputs_.insert(inputs_.end(), sweep.begin(), sweep.end());
  }
  // A case's own input may show its failure only now and then.
  if (trial.input) inputs_.insert(inputs_.begin(), inputs, *trial.input);

  if (asserts) {
    set_trapping_inputs_aside();
    // A trap costs a new context, which would halt the fuzzing of our own kernels.
    const bool asked_for = trial.input && trapping_input_ == trial.input;
    if (!thorough && !workload.device_code && !asked_for) trapping_input_.reset();
  }
  if (inputs_.empty()) {
    round_ = trapping_input_ ? Round::MustTrap : Round::Over;
    if (!trapping_input_) why_not_run_ = "there is no input that it may finish on";
    return;
  }

  // Random values round differently in every order of combining.
  const auto random = std::find_if(inputs_.begin() + 1, inputs_.end(), [](const Input& input) {
    return input.pattern == Pattern::Random;
  });
  predicted_inputs_ = {0, static_cast<int>(std::min(random, inputs_.end() - 1) - inputs_.begin())};
}

void GpuTrial::set_trapping_inputs_aside() {
  std::erase_if(inputs_, [&](const Input& input) {
    const bool traps = reference_.must_trap(maker_.make(input));
    if (traps && !trapping_input_) trapping_input_ = input;
    return traps;
  });
}

std::vector<Memory> GpuTrial::inputs_to_predict() const {
  std::vector<Memory> memories;
  memories.reserve(predicted_inputs_.size());
  for (const int index : predicted_inputs_) memories.push_back(maker_.make(inputs_[index]));
  return memories;
}

std::optional<Finding> GpuTrial::fault_in(int index, const Memory& input,
                                          const Memory& output) const {
  Finding finding{.kind = FindingKind::WrongValue, .mismatches = reference_.compare(input, output)};
  for (std::size_t i = 0; i < predicted_.size() && finding.mismatches.empty(); ++i) {
    if (predicted_inputs_[i] != index || predicted_[i].empty()) continue;
    finding.kind = FindingKind::Disagreement;
    finding.mismatches = differing_bits(workload_.contract, predicted_[i], output);
  }
  if (finding.mismatches.empty()) return std::nullopt;

  const Mismatch& first = finding.mismatches.front();
  const bool wrong = finding.kind == FindingKind::WrongValue;
  finding.cause = wrong ? "gpu-output" : "bits";
  finding.explanation =
      fmt::format("On the GPU {} is {}, but {} {}.", first.element, first.actual,
                  wrong ? "should be" : "the simulator predicts exactly", first.expected);
  finding.input = inputs_[index];
  finding.on_gpu = true;
  return finding;
}

std::optional<GpuJob> GpuTrial::next_job() {
  switch (round_) {
    case Round::Inputs:
      return GpuJob{&workload_, static_cast<int>(inputs_.size()),
                    [this](int instance) { return maker_.make(inputs_[instance]); },
                    [this](int instance, const Memory& input, const Memory& output) {
                      if (finding_) return;
                      finding_ = fault_in(instance, input, output);
                      failing_input_ = instance;
                    }};
    case Round::Repeat:
      return GpuJob{&workload_, kGpuRepeats,
                    [input = maker_.make(inputs_[failing_input_])](int) { return input; },
                    [this](int, const Memory& input, const Memory& output) {
                      ++finding_->runs;
                      finding_->failed_runs += fault_in(failing_input_, input, output).has_value();
                    }};
    case Round::MustTrap:
      return GpuJob{&workload_, 1, [this](int) { return maker_.make(*trapping_input_); },
                    [](int, const Memory&, const Memory&) {}};
    case Round::Over: break;
  }
  return std::nullopt;
}

void GpuTrial::conclude(GpuOutcome outcome) {
  const Round ended = std::exchange(round_, Round::Over);
  if (ended == Round::Repeat) return;
  why_not_run_ = std::move(outcome.why_not_run);

  if (ended == Round::MustTrap) {
    if (!why_not_run_.empty()) return;
    if (outcome.finding && outcome.finding->kind == FindingKind::Trap) return;
    finding_ = outcome.finding.value_or(
        Finding{.kind = FindingKind::MissedAssertion,
                .cause = "no-trap",
                .explanation = "On the GPU the kernel ran to its end, though this input must trip "
                               "the combiner's assertion.",
                .on_gpu = true});
    finding_->input = trapping_input_;
  } else if (outcome.finding) {
    finding_ = std::move(outcome.finding);
    if (outcome.instance) finding_->input = inputs_[*outcome.instance];
  } else if (finding_) {
    round_ = Round::Repeat;
  } else if (trapping_input_ && why_not_run_.empty()) {
    round_ = Round::MustTrap;
  }
}

Verdict GpuTrial::verdict() const {
  if (finding_) return {.status = Status::Failed, .finding = finding_, .launched = true};
  if (!why_not_run_.empty()) {
    return {.status = Status::Unchecked, .reason = "not launched: " + why_not_run_};
  }
  return {.status = Status::Tested,
          .reason = fmt::format("{} inputs ran on the GPU", inputs_.size()),
          .launched = true};
}

}  // namespace redfuzz
