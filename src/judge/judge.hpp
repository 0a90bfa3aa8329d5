// From cases to verdicts: builds each with its subject and runs it on the chosen executors.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "judge/simulated.hpp"
#include "model/case.hpp"

namespace redfuzz {

enum class Executors : std::uint8_t { Auto, Sim, Gpu, Both };
constexpr auto enum_names(Executors /*tag*/) { return name_list("auto", "sim", "gpu", "both"); }

struct JudgeOptions {
  Executors on = Executors::Auto;
  Target target = Target::Sm90;  // decides which vendor's GPUs are looked for
  Effort effort = Effort::Quick;
  // Inputs a case on a GPU. A sweep whose shapes share their kernels needs only a few for each.
  int gpu_inputs = 64;
  std::chrono::milliseconds gpu_timeout{10'000};  // for one case's launches
};

struct Judged {
  Verdict verdict;
  // For a case that an adapter compiled and that failed: what to embed in its file.
  std::optional<ForeignKernel> kernel;
};

class Judge {
 public:
  // Throws CannotCheck if a GPU is asked for and there is none.
  explicit Judge(const JudgeOptions& options);
  ~Judge();

  Executors executors() const;  // never Auto
  // "the simulator and NVIDIA H100 (driver 13.0)"
  std::string description() const;
  // How many cases the next call should bring. It grows while all goes well, and drops when a
  // kernel ends a GPU's context, as each of those costs a restart.
  int batch_size() const;
  // Distinct kernels assembled for a GPU so far.
  std::int64_t gpu_kernels() const;

  // One result a case. Call it from as many threads as there are jobs: that is what overlaps
  // assembling with running. Only a bad case throws (UserError).
  std::vector<Judged> judge(std::span<const Case> cases);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace redfuzz
