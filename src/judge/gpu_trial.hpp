// One workload's turn on a GPU: which inputs it gets, and what its outputs mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generators/inputs.hpp"
#include "gpu/executor.hpp"
#include "judge/simulated.hpp"
#include "oracles/reference.hpp"

namespace redfuzz {

// The workload must outlive it, and it must stay in place while its jobs run.
class GpuTrial {
 public:
  GpuTrial(const Workload& workload, const Trial& trial, int inputs);

  // The two inputs whose output bits the simulator should predict, and its answer.
  std::vector<Memory> inputs_to_predict() const;
  void expect_bits(std::vector<Memory> predicted) { predicted_ = std::move(predicted); }

  // The work comes in rounds. The first runs every input. A second repeats one that failed, to
  // measure how often it does, or else tries one that must trap. No job means that it is over.
  std::optional<GpuJob> next_job();
  void conclude(GpuOutcome outcome);

  // Tested, Failed or Unchecked.
  Verdict verdict() const;

 private:
  enum class Round : std::uint8_t { Inputs, Repeat, MustTrap, Over };

  void set_trapping_inputs_aside();
  std::optional<Finding> fault_in(int index, const Memory& input, const Memory& output) const;

  const Workload& workload_;
  InputMaker maker_;
  Reference reference_;
  std::vector<Input> inputs_;
  std::vector<int> predicted_inputs_;  // indices into inputs_
  std::vector<Memory> predicted_;
  std::optional<Input> trapping_input_;

  Round round_ = Round::Inputs;
  std::optional<Finding> finding_;
  int failing_input_ = 0;
  std::string why_not_run_;
};

}  // namespace redfuzz
