#include "sim/replay.hpp"

#include <algorithm>

#include "model/placement.hpp"

namespace redfuzz {
namespace {

constexpr std::size_t kBatchBytes = 8 << 20;

std::vector<TermId> roots_of(const Run& run) {
  std::vector<TermId> roots = run.assertions;
  roots.insert(roots.end(), run.suspicions.begin(), run.suspicions.end());
  for (const auto& buffer : run.outputs) roots.insert(roots.end(), buffer.begin(), buffer.end());
  return roots;
}

}  // namespace

bool Replayer::can_replay(const Run& run) {
  return !run.steered_by_input && std::ranges::none_of(roots_of(run), [&](TermId root) {
    return run.terms[root].traits & Term::MayBePoison;
  });
}

// Going backwards, a term takes a slot at its last use, and gives it up where it is computed.
Replayer::Replayer(const Contract& contract, const Run& run)
    : contract_(contract), run_(run), slot_of_(run.terms.size()) {
  std::vector<std::uint32_t> free;
  const auto use = [&](TermId id) {
    if (id == kNoTerm || slot_of_[id] != 0) return;
    slot_of_[id] = free.empty() ? slots_++ : free.back();
    if (!free.empty()) free.pop_back();
  };
  for (const TermId root : roots_of(run)) use(root);
  for (TermId id = run.terms.size(); id-- > 1;) {
    if (slot_of_[id] == 0) continue;
    const Term& term = run.terms[id];
    for (int i = 0, arity = term.arity(); i < arity; ++i) use(term.args[i]);
    free.push_back(slot_of_[id]);
  }
}

std::size_t Replayer::batch_size() const {
  std::size_t bytes = slots_ * sizeof(Bits);
  for (const Buffer& buffer : contract_.buffers) bytes += buffer.storage_bytes();
  return std::clamp<std::size_t>(kBatchBytes / bytes / kLaneGroup, 1, 4) * kLaneGroup;
}

std::vector<Replayed> Replayer::replay(std::span<const Memory> inputs) const {
  const std::size_t count = inputs.size();
  const std::size_t lanes = (count + kLaneGroup - 1) / kLaneGroup * kLaneGroup;
  std::vector<Bits> values(slots_ * lanes);
  const auto slot = [&](TermId id) { return values.data() + slot_of_[id] * lanes; };
  Operation operation{Opcode::Special};
  LaneFunction function = nullptr;
  for (TermId id = 1; id < slot_of_.size(); ++id) {
    if (slot_of_[id] == 0) continue;
    const Term& term = run_.terms[id];
    const auto [first, second, third, fourth] = term.args;
    Bits* out = slot(id);
    const Bits* a = slot(term.arity() > 0 ? first : kNoTerm);
    const Bits* b = slot(term.arity() > 1 ? second : kNoTerm);
    switch (term.kind) {
      case Term::Kind::Apply:
        if (term.operation != operation) function = lane_function(operation = term.operation);
        function(operation, out, a, b, slot(third), slot(fourth), lanes);
        break;
      case Term::Kind::Input:
        for (std::size_t i = 0; i < count; ++i) {
          out[i] = load_element(inputs[i][first], contract_.buffers[first].type, second);
        }
        break;
      case Term::Kind::Slice:
        for (std::size_t i = 0; i < lanes; ++i) out[i] = a[i] >> 8 * second & low_bits(8 * third);
        break;
      case Term::Kind::Join:
        for (std::size_t i = 0; i < lanes; ++i) out[i] = a[i] | b[i] << 8 * third;
        break;
      case Term::Kind::Scheduled: std::copy_n(a, lanes, out); break;
      case Term::Kind::Constant: std::fill_n(out, lanes, term.constant()); break;
      case Term::Kind::Poison: std::fill_n(out, lanes, 0); break;
    }
  }

  std::vector<Replayed> results(count, {run_.memory});
  const auto note_any = [&](const std::vector<TermId>& predicates, bool Replayed::* flag) {
    for (const TermId predicate : predicates) {
      for (std::size_t i = 0; i < count; ++i) results[i].*flag |= slot(predicate)[i] != 0;
    }
  };
  note_any(run_.assertions, &Replayed::traps);
  note_any(run_.suspicions, &Replayed::races);
  for (std::size_t buffer = 0; buffer < run_.outputs.size(); ++buffer) {
    const std::vector<TermId>& roots = run_.outputs[buffer];
    if (roots.empty()) continue;
    const Placement placement(contract_.buffers[buffer]);
    with_word_of(contract_.buffers[buffer].type, [&]<class Word>(Word /*tag*/) {
      for (std::size_t i = 0; i < count; ++i) {
        placement.scatter<Word>(results[i].memory[buffer].data(),
                                [&](std::size_t n) { return slot(roots[n])[i]; });
      }
    });
  }
  return results;
}

}  // namespace redfuzz
