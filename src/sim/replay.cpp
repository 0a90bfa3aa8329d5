#include "sim/replay.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "model/placement.hpp"

namespace redfuzz {
namespace {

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

Replayer::Replayer(const Contract& contract, const Run& run)
    : contract_(contract), run_(run), slot_of_(run.terms.size()) {
  const Terms& terms = run.terms;
  constexpr TermId kToTheEnd = std::numeric_limits<TermId>::max();
  std::vector<TermId> last_user(terms.size(), kNoTerm);
  for (const TermId root : roots_of(run)) last_user[root] = kToTheEnd;
  std::size_t used = 0;
  for (TermId id = terms.size(); id-- > 1;) {
    if (last_user[id] == kNoTerm) continue;
    ++used;
    for (int i = terms[id].arity(); i-- > 0;) {
      last_user[terms[id].args[i]] = std::max(last_user[terms[id].args[i]], id);
    }
  }
  tape_.reserve(used);

  std::vector<std::uint32_t> free;
  Operation last_operation{Opcode::Special};
  LaneFunction function = nullptr;
  const auto emit = [&](TermId id) {
    const Term& term = terms[id];
    if (term.kind == Term::Kind::Apply && term.operation != last_operation) {
      function = lane_function(last_operation = term.operation);
    }
    Entry& entry = tape_.emplace_back();
    entry.term = &term;
    entry.function = function;
    entry.slot = slot_of_[id] = free.empty() ? slots_++ : free.back();
    if (!free.empty()) free.pop_back();
    for (int i = 0; i < term.arity(); ++i) entry.operands[i] = slot_of_[term.args[i]];
  };
  for (TermId id = 1; id < terms.size(); ++id) {
    const Term& term = terms[id];
    // An input is loaded just before its first use, so that few slots are in use at once.
    if (last_user[id] == kNoTerm || (term.arity() == 0 && last_user[id] != kToTheEnd)) continue;
    const std::span operands(term.args.data(), term.arity());
    for (const TermId operand : operands) {
      if (operand != kNoTerm && slot_of_[operand] == 0) emit(operand);
    }
    emit(id);
    for (const TermId operand : operands) {
      if (operand == kNoTerm || last_user[operand] != id) continue;
      last_user[operand] = kNoTerm;
      free.push_back(slot_of_[operand]);
    }
  }
}

std::vector<Replayed> Replayer::replay(std::span<const Memory> inputs) const {
  const std::size_t count = inputs.size();
  const std::size_t lanes = (count + kLaneGroup - 1) / kLaneGroup * kLaneGroup;
  std::vector<Bits> values(slots_ * lanes);
  const auto slot = [&](std::uint32_t index) { return values.data() + index * lanes; };
  for (const auto& [term, function, target, operands] : tape_) {
    Bits* out = slot(target);
    const Bits* a = slot(operands[0]);
    const Bits* b = slot(operands[1]);
    const auto [first, second, third, fourth] = term->args;
    switch (term->kind) {
      case Term::Kind::Apply:
        function(term->operation, out, a, b, slot(operands[2]), slot(operands[3]), lanes);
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
      case Term::Kind::Constant: std::fill_n(out, lanes, term->constant()); break;
      case Term::Kind::Poison: std::fill_n(out, lanes, 0); break;
    }
  }

  std::vector<Replayed> results(count, {run_.memory});
  const auto note_any = [&](const std::vector<TermId>& predicates, bool Replayed::* flag) {
    for (const TermId predicate : predicates) {
      for (std::size_t i = 0; i < count; ++i) results[i].*flag |= slot(slot_of_[predicate])[i] != 0;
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
                                [&](std::size_t n) { return slot(slot_of_[roots[n]])[i]; });
      }
    });
  }
  return results;
}

}  // namespace redfuzz
