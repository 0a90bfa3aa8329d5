// Runs the passes in order until none finds a simpler failing case, first on the reduction and then
// on the input.
#include "shrink/shrink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "shrink/inputs.hpp"
#include "shrink/order.hpp"
#include "shrink/passes.hpp"

namespace redfuzz {
namespace {

struct ReductionPass {
  const char* name;
  shrinking::Candidates (*propose)(const Reduction&, const CaseSpace&);
};
constexpr ReductionPass kReductionPasses[] = {
    {"drop-options", shrinking::drop_options},
    {"flatten-tensor", shrinking::flatten_tensor},
    {"plainer-arithmetic", shrinking::plainer_arithmetic},
    {"plainer-settings", shrinking::plainer_settings},
    {"flatten-block", shrinking::flatten_block},
    {"probe-blocks", shrinking::probe_blocks},
    {"probe-other-binding", shrinking::probe_other_binding},
    {"cut-block", shrinking::cut_block},
    {"trade-block-axes", shrinking::trade_block_axes},
    {"cut-tensor", shrinking::cut_tensor},
};

struct InputPass {
  const char* name;
  std::vector<Input> (*propose)(const Input&, const Contract&);
};
constexpr InputPass kInputPasses[] = {
    {"one-hot-input", shrinking::one_hot_inputs},
    {"spell-out-input", shrinking::spell_out_input},
    {"thin-input", shrinking::thin_input},
};

constexpr int kOtherDraws = 3;    // which go through each form of a pattern
constexpr int kFirstRuns = 8;     // to learn whether a GPU failure comes and goes
constexpr int kMostRepeats = 24;  // of each candidate, if it does
constexpr int kLastRuns = 40;     // for the rate that is reported

// "block 32 in place of 33", for each field that differs.
std::string difference_between(const Reduction& passing, const Reduction& failing) {
  std::vector<std::string> parts;
  const auto compare = [&](std::string_view name, const std::string& now,
                           const std::string& before) {
    if (now != before) parts.push_back(fmt::format("{} {} in place of {}", name, now, before));
  };
  for (const Field& field : reduction_fields()) {
    // The tensor follows the block, and the accumulator the type, without saying.
    if ((field.name == "shape" || field.name == "axes" || field.name == "accumulator") &&
        !parts.empty()) {
      continue;
    }
    compare(field.name, field.format(passing), field.format(failing));
  }
  for (const auto& [name, value] : failing.knobs) compare(name, passing.knobs.at(name), value);
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string fingerprint_of(const Reduction& reduction) {
  std::string text;
  for (const Field& field : reduction_fields()) text.append(field.format(reduction)).append(" ");
  for (const auto& [name, value] : reduction.knobs) text.append(value).append("\n");
  return text;
}

class Shrinker {
 public:
  Shrinker(const Case& failing, const Finding& finding, const CaseSpace& space,
           const Evaluator& evaluate, const ShrinkOptions& options)
      : space_(space), evaluate_(evaluate), options_(options), result_{failing, finding} {
    Case& smallest = result_.smallest;
    if (smallest.reduction) smallest.kernel.reset();
    smallest.recorded.reset();
    smallest.input = finding.input;
  }

  Shrunk run() && {
    if (result_.finding.on_gpu) choose_repeats();
    if (result_.smallest.reduction) {
      while (run_passes(kReductionPasses)) continue;
      retry_with_other_draws();
    }
    while (result_.smallest.input && run_passes(kInputPasses)) continue;
    if (result_.smallest.reduction) find_nearest_passing();
    if (repeats_ > 1 && !is_interrupted()) {
      result_.finding.failed_runs = count_failures(kLastRuns) + 1;  // with the run that found it
      result_.finding.runs = kLastRuns + 1;
    }
    return std::move(result_);
  }

 private:
  bool is_interrupted() const { return options_.interrupted && options_.interrupted(); }

  bool fails_alike(const Verdict& verdict) const {
    return verdict.finding && verdict.finding->kind == result_.finding.kind;
  }

  int count_failures(int runs) {
    result_.evaluations += runs;
    const auto verdicts = evaluate_(std::vector(runs, result_.smallest));
    return std::ranges::count_if(verdicts, [&](const Verdict& v) { return fails_alike(v); });
  }

  // Enough that a candidate which fails as often as the original is missed one time in twenty.
  void choose_repeats() {
    if (is_interrupted()) return;
    const int failures = count_failures(kFirstRuns);
    if (failures == kFirstRuns) return;
    repeats_ = failures == 0 ? kMostRepeats : std::min(3 * kFirstRuns / failures, kMostRepeats);
  }

  // One verdict a case: of its repeated runs, one that fails alike, or else any that fails.
  std::vector<Verdict> judge(std::span<const Case> cases) {
    std::vector<Case> runs;
    for (const Case& candidate : cases) runs.insert(runs.end(), repeats_, candidate);
    result_.evaluations += std::ssize(runs);
    judged_ += std::ssize(cases);
    const std::vector<Verdict> verdicts = evaluate_(runs);
    std::vector<Verdict> worst;
    worst.reserve(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      worst.push_back(std::ranges::max(std::span(verdicts).subspan(i * repeats_, repeats_), {},
                                       [&](const Verdict& verdict) {
                                         return fails_alike(verdict) + verdict.finding.has_value();
                                       }));
    }
    return worst;
  }

  // The first candidate whose verdict is wanted. Each is judged once at most, in batches.
  template <class Wanted>
  std::optional<std::size_t> first_of(const std::vector<Case>& candidates, Wanted wanted) {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (!verdicts_.contains(key_of(candidates[i])) && !judge_from(candidates, i)) break;
      if (wanted(candidates[i], verdicts_.at(key_of(candidates[i])))) return i;
    }
    return std::nullopt;
  }

  bool judge_from(const std::vector<Case>& candidates, std::size_t first) {
    if (judged_ >= options_.most_evaluations || is_interrupted()) return false;
    // What follows the first wanted candidate is wasted, so batches start small and double.
    const std::size_t size = std::clamp<std::size_t>(first + 2, 1, std::max(options_.batch, 1));
    std::vector<Case> batch;
    for (std::size_t i = first; i < candidates.size() && batch.size() < size; ++i) {
      if (verdicts_.try_emplace(key_of(candidates[i])).second) batch.push_back(candidates[i]);
    }
    std::vector<Verdict> verdicts = judge(batch);
    for (std::size_t i = 0; i < batch.size(); ++i)
      verdicts_[key_of(batch[i])] = std::move(verdicts[i]);
    return true;
  }

  static std::string key_of(const Case& candidate) {
    std::string key = candidate.reduction ? fingerprint_of(*candidate.reduction) : "";
    if (const auto& input = candidate.input) {
      key += fmt::format("{} {} {} {}", name_of(input->pattern), input->seed, input->background,
                         fmt::join(input->positions, ","));
      for (const auto& set : input->overrides) key += fmt::format(" {}={}", set.element, set.value);
    }
    return key;
  }

  // Only a recipe that is free of values and places in the tensor can follow a change of reduction.
  Case with_reduction(Reduction reduction) const {
    Case candidate = result_.smallest;
    candidate.reduction = std::move(reduction);
    candidate.input = portable_input_;
    return candidate;
  }

  std::vector<Case> candidates_of(const ReductionPass& pass) const {
    const Reduction& current = *result_.smallest.reduction;
    const Complexity complexity = complexity_of(current, space_);
    std::vector<Case> candidates;
    for (Reduction& reduction : pass.propose(current, space_)) {
      if (space_.contains(reduction) && complexity_of(reduction, space_) < complexity) {
        candidates.push_back(with_reduction(std::move(reduction)));
      }
    }
    return candidates;
  }

  std::vector<Case> candidates_of(const InputPass& pass) const {
    const Case& current = result_.smallest;
    const Contract contract =
        current.kernel ? current.kernel->contract : contract_of(*current.reduction);
    const Complexity complexity = complexity_of(*current.input, contract);
    std::vector<Case> candidates;
    for (Input& input : pass.propose(*current.input, contract)) {
      if (complexity_of(input, contract) < complexity) {
        candidates.emplace_back(current).input = std::move(input);
      }
    }
    return candidates;
  }

  // Returns whether any pass took a step.
  template <class Pass, std::size_t kCount>
  bool run_passes(const Pass (&passes)[kCount]) {
    const std::size_t steps_before = result_.passes.size();
    const auto still_fails = [&](const Case& candidate, const Verdict& verdict) {
      // Other inputs are tried after the candidate's own, and prove nothing about it.
      const bool is_own = std::is_same_v<Pass, ReductionPass> ||
                          (verdict.finding && verdict.finding->input == candidate.input);
      return fails_alike(verdict) && is_own;
    };
    for (const Pass& pass : passes) {
      while (true) {
        std::vector<Case> candidates = candidates_of(pass);
        const auto found = first_of(candidates, still_fails);
        if (!found) break;
        result_.finding = *verdicts_.at(key_of(candidates[*found])).finding;
        result_.smallest = std::move(candidates[*found]);
        result_.smallest.input = result_.finding.input;
        result_.passes.emplace_back(pass.name);
      }
    }
    return result_.passes.size() > steps_before;
  }

  // Ties, NaNs and the like fall at random places, so a smaller case may have passed by luck.
  void retry_with_other_draws() {
    const std::optional<Input> drawn = portable(result_.finding.input);
    if (result_.finding.kind != FindingKind::WrongValue || !drawn ||
        drawn->pattern == Pattern::Distinct || !drawn->positions.empty()) {
      return;
    }
    for (int draw = 1; draw <= kOtherDraws; ++draw) {
      portable_input_ = drawn;
      portable_input_->seed += draw;
      while (run_passes(kReductionPasses)) continue;
    }
  }

  void find_nearest_passing() {
    using namespace shrinking;
    const Reduction& failing = *result_.smallest.reduction;
    std::vector<Case> candidates;
    for (const auto propose : {nudge_block, cut_tensor, drop_options, plainer_arithmetic,
                               plainer_settings, flatten_tensor, probe_blocks, other_strategies}) {
      Candidates nearby = propose(failing, space_);
      if (propose != nudge_block && propose != other_strategies) {
        std::ranges::reverse(nearby);  // the boldest step came first
      }
      for (Reduction& reduction : nearby) {
        if (reduction != failing && space_.contains(reduction)) {
          candidates.push_back(with_reduction(std::move(reduction)));
        }
      }
    }
    const auto found = first_of(candidates, [](const Case& /*candidate*/, const Verdict& verdict) {
      return verdict.status == Status::Proved || verdict.status == Status::Tested;
    });
    if (!found) return;
    result_.nearest_passing = candidates[*found];
    result_.difference = difference_between(*candidates[*found].reduction, failing);
  }

  static std::optional<Input> portable(const std::optional<Input>& input) {
    const bool is_recipe = input && input->pattern != Pattern::Uniform && input->overrides.empty();
    return is_recipe ? input : std::nullopt;
  }

  const CaseSpace& space_;
  const Evaluator& evaluate_;
  const ShrinkOptions& options_;
  Shrunk result_;
  std::optional<Input> portable_input_ = portable(result_.finding.input);
  std::map<std::string, Verdict> verdicts_;
  int repeats_ = 1;
  int judged_ = 0;  // candidates, however often each ran
};

}  // namespace

Shrunk shrink(const Case& failing, const Finding& finding, const CaseSpace& space,
              const Evaluator& evaluate, const ShrinkOptions& options) {
  return Shrinker(failing, finding, space, evaluate, options).run();
}

}  // namespace redfuzz
