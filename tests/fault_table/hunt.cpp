#include "hunt.hpp"

namespace redfuzz::fault_table {
namespace {

std::vector<Verdict> verdicts_of(std::span<const Case> cases, Judge& judge) {
  std::vector<Verdict> verdicts;
  for (Judged& judged : judge.judge(cases)) verdicts.push_back(std::move(judged.verdict));
  return verdicts;
}

struct Failure {
  int number;
  Case failing;
  Finding finding;
};

// A case that the fault leaves alone has the right kernel. It counts, but is not run.
template <class CaseAt>
std::optional<Failure> first_failure(const Fault& fault, int count, CaseAt case_at, Judge& judge,
                                     int& unchecked) {
  // Batches start small, since each kernel that traps costs a new context.
  for (int next = 0, size = 1; next < count; size = std::min(2 * size, judge.batch_size())) {
    std::vector<Case> batch;
    std::vector<int> numbers;
    for (; next < count && std::ssize(batch) < size; ++next) {
      std::optional<Case> candidate = case_at(next);
      if (!candidate || !fault_applies(*candidate->reduction, fault.name)) continue;
      candidate->fault = fault.name;
      batch.push_back(std::move(*candidate));
      numbers.push_back(next);
    }
    const std::vector<Verdict> verdicts = verdicts_of(batch, judge);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (verdicts[i].finding) return Failure{numbers[i], batch[i], *verdicts[i].finding};
      unchecked += verdicts[i].status == Status::Unchecked ? 1 : 0;
    }
  }
  return std::nullopt;
}

}  // namespace

Ground::Ground(std::optional<Target> target)
    : space(CaseSpace::of_lowering(target ? Domain{{"target", {std::string(name_of(*target))}}}
                                          : Domain{})),
      generator(space) {}

Hunt hunt(const Fault& fault, const Ground& ground, std::uint64_t seed, int most_cases,
          bool shrinks, Judge& judge) {
  Hunt result;
  const auto failure = first_failure(
      fault, most_cases, [&](int number) { return ground.generator.at(seed, number); }, judge,
      result.unchecked);
  if (!failure) return result;
  result.cases = failure->number + 1;
  result.kind = failure->finding.kind;
  if (shrinks) {
    result.shrunk = shrink(failure->failing, failure->finding, ground.space,
                           [&](std::span<const Case> cases) { return verdicts_of(cases, judge); },
                           {.batch = judge.batch_size()});
  }
  return result;
}

FieldValues sweep_options(const Reduction& reduction) {
  FieldValues options = values_of(reduction);
  for (const char* field : {"block", "shape", "axes", "strides", "segments"}) options.erase(field);
  // These have other defaults in a sweep.
  for (const char* field : {"type", "split"}) options[field] = field_named(field).format(reduction);
  return options;
}

int least_failing_threads(const Fault& fault, const FieldValues& options, int limit, Judge& judge) {
  const CaseSpace space = CaseSpace::of_lowering(pinned({}, options));
  int shapes = 0;
  while (shapes < kBlockShapes && block_shape(shapes).count() < limit) ++shapes;
  int unchecked = 0;
  const auto failure = first_failure(
      fault, shapes, [&](int index) { return swept_case(space, 1, index); }, judge, unchecked);
  return failure ? static_cast<int>(block_shape(failure->number).count()) : limit;
}

}  // namespace redfuzz::fault_table
