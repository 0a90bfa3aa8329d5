#include "faults/faults.hpp"

#include <tuple>

#include "emit/source.hpp"
#include "faults/editor.hpp"
#include "lower/build.hpp"

namespace redfuzz {

// Each is a file under classes/.
#define REDFUZZ_FAULT_LISTS(X) \
  X(kLaneFaults)               \
  X(kTreeFaults)               \
  X(kMapFaults)                \
  X(kMultFaults)               \
  X(kWaveFaults)               \
  X(kBcastFaults)              \
  X(kMaskFaults)               \
  X(kWsyncFaults)              \
  X(kSmemFaults)               \
  X(kBarFaults)                \
  X(kGridFaults)               \
  X(kUndefFaults)              \
  X(kIdentFaults)              \
  X(kSpecialFaults)            \
  X(kOrderFaults)              \
  X(kWidthFaults)              \
  X(kDppFaults)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is the name being declared
#define REDFUZZ_DECLARE_FAULTS(name) extern const std::initializer_list<Fault> name;
#define REDFUZZ_LIST_FAULTS(name) name,
REDFUZZ_FAULT_LISTS(REDFUZZ_DECLARE_FAULTS)

std::span<const Fault> all_faults() {
  static const std::vector<Fault> faults = [] {
    std::vector<Fault> all;
    for (const auto list : {REDFUZZ_FAULT_LISTS(REDFUZZ_LIST_FAULTS)}) all.insert(all.end(), list);
    return all;
  }();
  return faults;
}

const Fault& fault_named(std::string_view name) {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all;
    for (const Fault& fault : all_faults()) all.push_back(fault.name);
    return all;
  }();
  return all_faults()[index_of_name(name, names, "fault")];
}

Lowered build_with_fault(const Reduction& reduction, std::string_view fault) {
  const Fault planted = fault.empty() ? Fault{} : fault_named(fault);
  Plan plan = make_plan(reduction);
  if (planted.edit_plan != nullptr) planted.edit_plan(plan);
  Lowered lowered = build_kernels(plan, contract_of(reduction));
  if (planted.edit_kernel != nullptr) {
    for (Kernel& kernel : lowered.kernels) {
      KernelEditor editor(kernel);
      planted.edit_kernel(plan, editor);
    }
  }
  seal(lowered);
  return lowered;
}

Workload lower_with_fault(const Reduction& reduction, std::string_view fault) {
  Workload workload = flatten_all(build_with_fault(reduction, fault));
  workload.trusted = fault.empty();
  return workload;
}

bool fault_applies(const Reduction& reduction, std::string_view fault) {
  const auto outcome = [&](std::string_view planted) {
    const Lowered lowered = build_with_fault(reduction, planted);
    SourceModule module(reduction.target);
    std::vector<Launch> launches;
    for (const Kernel& kernel : lowered.kernels) {
      module.add(kernel, kernel.name);
      launches.push_back(launch_of(kernel));
    }
    return std::tuple(module.source(), launches, lowered.contract);
  };
  return outcome(fault) != outcome({});
}

}  // namespace redfuzz
