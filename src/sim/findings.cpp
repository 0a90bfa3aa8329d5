#include <fmt/core.h>

#include <utility>

#include "sim/machine.hpp"

namespace redfuzz::sim {

void Machine::report(Finding finding) {
  if (!run_.finding) run_.finding = std::move(finding);
}

void Machine::halt(Finding finding) {
  report(std::move(finding));
  throw Halt{};
}

void Machine::halt_on_poison(TermId term, int lane, const char* role) {
  Finding finding = narrator_.finding(FindingKind::Poison, "", site_, thread_of(lane),
                                      fmt::format("lets an undefined value decide {}", role));
  narrator_.add_poison_origin(finding, pool_, term);
  halt(std::move(finding));
}

void Machine::note(int topic, const std::function<std::string()>& text) {
  if (noted_ >> topic & 1) return;
  noted_ |= 1U << topic;
  run_.notes.push_back(text());
}

}  // namespace redfuzz::sim
