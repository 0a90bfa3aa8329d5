#include "oracles/proof/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/validity.hpp"
#include "oracles/proof/blame.hpp"

namespace redfuzz {
namespace proof {
namespace {

constexpr int kRunsNamed = 4;
constexpr std::size_t kMostMarks = 4096;

using Elements = std::vector<std::int64_t>;

// "in[3,18..25], in[4,0] and 12 more"
std::string format_elements(const Buffer& buffer, const Elements& elements) {
  std::string text;
  std::size_t at = 0;
  for (int runs = 0; runs < kRunsNamed && at < elements.size(); ++runs) {
    // A run goes along one axis: the one whose stride takes it to the next element.
    const std::int64_t first = elements[at++];
    std::string indices;
    std::int64_t stride = 1;
    bool found = false;
    for (auto extent = buffer.shape.rbegin(); extent != buffer.shape.rend(); stride *= *extent++) {
      const std::int64_t index = first / stride % *extent;
      std::int64_t more = 0;
      while (!found && at < elements.size() && index + more + 1 < *extent &&
             elements[at] == first + (more + 1) * stride) {
        ++more;
        ++at;
      }
      found |= more > 0;
      indices = fmt::format("{}{}{}{}", index, more > 0 ? fmt::format("..{}", index + more) : "",
                            indices.empty() ? "" : ",", indices);
    }
    text += fmt::format("{}{}[{}]", runs > 0 ? ", " : "", buffer.name, indices);
  }
  return at < elements.size() ? fmt::format("{} and {} more", text, elements.size() - at) : text;
}

// Values for inputs in which one element stands out.
struct Contrast {
  Bits plain, hot;
};

Contrast contrast_for(const Claim& claim) {
  const Type type = claim.input().type;
  const auto number = [&](int value) { return from_integer(type, value); };
  switch (claim.expectation.op) {
    case Op::Prod: return {number(1), number(3)};
    case Op::Min:
    case Op::ArgMin: return {number(1), number(0)};
    case Op::And: return {mask_of(type), 0};
    case Op::Affine: return {Bits{1} << 4 * size_of(type), Bits{3} << 4 * size_of(type) | 1};
    default: return {0, number(1)};
  }
}

Input witness(const Claim& claim, Bits background, const Elements& elements = {}, Bits value = 0) {
  Input input{.pattern = Pattern::Uniform, .background = background};
  for (const std::int64_t element : elements) {
    input.overrides.push_back({claim.expectation.input, element, value});
  }
  return input;
}

// Compares how often an output holds each rank with its row.
std::optional<Doubt> doubt_about_counts(const Claim& claim, std::int64_t output,
                                        const std::vector<Bits>& times, bool counts_repeats) {
  const auto [row, length, position] = claim.rows.results()[output];
  const Rank start = start_of(claim.rows, row);
  const std::int32_t* element_of = claim.rows.elements(0).data();
  Elements lost;
  Elements foreign;
  std::map<Bits, Elements> repeated;
  std::vector<std::optional<Mark::Kind>> marked(claim.input().storage_elements());
  for (Rank rank = 0; rank < times.size(); ++rank) {
    const bool wanted = rank - start < static_cast<Rank>(length);
    if (times[rank] == wanted || (wanted && times[rank] > 1 && !counts_repeats)) continue;
    (!wanted            ? foreign
     : times[rank] == 0 ? lost
                        : repeated[times[rank]])
        .push_back(element_of[rank]);
    marked[claim.input().storage_index(element_of[rank])] = !wanted ? Mark::Kind::Offending
                                                            : times[rank] == 0
                                                                ? Mark::Kind::Lost
                                                                : Mark::Kind::Doubled;
  }
  if (lost.empty() && foreign.empty() && repeated.empty()) return std::nullopt;

  Doubt doubt{.cause = !foreign.empty()    ? "foreign"
                       : !repeated.empty() ? "repeats"
                                           : "lacks",
              .explanation = element_name(claim.output(), output)};
  const auto [plain, hot] = contrast_for(claim);
  const auto mention = [&](const Elements& elements, const char* verb, const std::string& rest) {
    if (elements.empty()) return;
    doubt.explanation += fmt::format("{} {} {}{}", doubt.witnesses.empty() ? "" : " and", verb,
                                     format_elements(claim.input(), elements), rest);
    doubt.witnesses.push_back(witness(claim, plain, {elements.back()}, hot));
    doubt.blamed = blame_for(claim, output, elements.back(),
                             *marked[claim.input().storage_index(elements.back())]);
  };
  mention(lost, "lacks", "");
  for (const auto& [count, elements] : repeated) {
    if (doubt.witnesses.size() < 3)
      mention(elements, "counts", count == 2 ? " twice" : fmt::format(" {} times", count));
  }
  mention(foreign, "takes in", ", which it must not");
  for (const Term& term : claim.terms) {
    if (term.kind == Term::Kind::Input &&
        static_cast<int>(term.args[0]) == claim.expectation.input && marked[term.args[1]] &&
        term.args[2] != 0 && doubt.marks.size() < kMostMarks) {
      doubt.marks.push_back({*marked[term.args[1]], static_cast<int>(term.args[2]) - 1});
    }
  }
  return doubt;
}

std::size_t ranks_in(const Rows& rows) {
  return start_of(rows, rows.count() - 1) + rows.elements(rows.count() - 1).size();
}

// How often each rank is in a partial.
std::vector<Bits> count_elements(const Claim& claim, const Partials& partials, TermId origin) {
  constexpr Bits kMany = Bits{1} << 40;
  std::vector<Bits> steps(ranks_in(claim.rows) + 1);
  std::vector<Bits> uses(origin + 1);
  uses[origin] = 1;
  for (TermId id = origin; id != kNoTerm; --id) {
    const Partial& partial = partials[id];
    const Bits times = std::min(uses[id], kMany);
    if (times != 0 && partial.is_run) {
      steps[partial.first] += times;
      steps[partial.end] -= times;
    } else if (times != 0) {
      uses[partial.left] += times;
      uses[partial.right] += times;
    }
  }
  for (std::size_t rank = 1; rank < steps.size(); ++rank) steps[rank] += steps[rank - 1];
  steps.pop_back();
  return steps;
}

const char* name_of_combining(Opcode opcode) {
  switch (opcode) {
    case Opcode::Add: return "a sum";
    case Opcode::Mul: return "a product";
    case Opcode::Min: return "a minimum";
    case Opcode::Max: return "a maximum";
    case Opcode::And: return "a bitwise and";
    case Opcode::Or: return "a bitwise or";
    case Opcode::Xor: return "a bitwise xor";
    default: return "a comparison that picks the wrong side";
  }
}

class FlawWriter {
 public:
  FlawWriter(const Claim& claim, const Partials& partials, const Partial& partial,
             std::int64_t output)
      : claim_(claim),
        partials_(partials),
        at_(partial.flawed),
        term_(claim.terms[at_]),
        type_(claim.input().type),
        name_(element_name(claim.output(), output)),
        opcode_(opcode_of(claim.expectation.op)) {
    const Partial& culprit = partials[at_].count > 0 ? partials[at_] : partial;
    const std::int32_t* element_of = claim.rows.elements(0).data();
    if (culprit.end > culprit.first)
      ends_ = {element_of[culprit.first], element_of[culprit.end - 1]};
  }

  Doubt false_identity() const {
    const auto is_constant = [&](TermId id) {
      return id != kNoTerm && claim_.terms[id].kind == Term::Kind::Constant;
    };
    const auto constant = std::find_if(term_.args.rbegin(), term_.args.rend(), is_constant);
    const Type type = term_.operation.opcode != Opcode::Select ? term_.operation.type
                      : is_float(type_)                        ? partials_[at_].type
                                                               : type_;
    const std::string value =
        constant == term_.args.rend()
            ? "a constant"
            : format_value(type, claim_.terms[*constant].constant() & mask_of(type));
    return doubt(
        "false-identity",
        fmt::format("takes in {}, which is not the identity of {}, {}", value,
                    name_of(claim_.expectation.op), format_value(type, identity_of(opcode_, type))),
        {witness(claim_, identity_of(opcode_, type_))});
  }

  Doubt narrowed() const {
    std::string how =
        fmt::format("keeps only {} bits of a value that needs {}",
                    8 * std::countr_one(partials_[at_].valid), 8 * size_of(claim_.output().type));
    if (term_.kind == Term::Kind::Input) {
      how = fmt::format("takes {} values without extending their sign", name_of(type_));
    } else if (is_float(type_)) {
      how = fmt::format("passes through {}, which is narrower than {}",
                        name_of(partials_[at_].type), name_of(claim_.expectation.accumulator));
    } else if (term_.kind == Term::Kind::Apply && is_extreme(claim_.expectation.op)) {
      how = fmt::format("compares {} values in {} bits", name_of(type_),
                        8 * size_of(term_.operation.type));
    }
    const Bits identity = identity_of(opcode_, type_);
    const Bits one = from_integer(type_, 1);
    // One more than 1 in the last place needs every bit of a float.
    const std::vector<Bits> values =
        is_float(type_)
            ? std::vector{one + 1, highest(type_) - 1, lowest(type_) - 1}
            : std::vector{sign_bit(type_) >> 1, mask_of(type_), highest(type_), Bits{0}};
    std::vector<Input> witnesses;
    witnesses.reserve(2 * values.size() + 1);
    for (const Bits value : values)
      witnesses.push_back(witness(claim_, identity, {ends_[1]}, value));
    for (const Bits value : values) witnesses.push_back(witness(claim_, value));
    if (is_float(type_) && opcode_ == Opcode::Add) {
      // The two add exactly in the accumulator, and in nothing narrower.
      Input pair = witness(claim_, 0, {ends_[0]}, one);
      const double least = std::ldexp(1.0, 2 - precision_of(claim_.expectation.accumulator));
      pair.overrides.push_back({claim_.expectation.input, ends_[1], from_double(type_, least)});
      witnesses.push_back(pair);
    }
    Doubt found = doubt("narrowed", how, std::move(witnesses));
    if (term_.kind == Term::Kind::Input) found.site.reset();
    return found;
  }

  Doubt wrong_operator() const {
    const Operation operation = term_.operation;
    const bool sign_only = operation.opcode == opcode_;
    const auto [plain, hot] = contrast_for(claim_);
    return doubt(
        "wrong-operator",
        sign_only ? fmt::format("compares {} values as {}", name_of(type_), name_of(operation.type))
                  : fmt::format("combines by {}, not by {}", name_of_combining(operation.opcode),
                                name_of(claim_.expectation.op)),
        {witness(claim_, plain, {ends_[0]}, hot), witness(claim_, plain, {ends_[0], ends_[1]}, hot),
         witness(claim_, plain, {ends_[0]},
                 is_float(type_) ? from_integer(type_, -1) : mask_of(type_))});
  }

  Doubt nan_rule() const {
    const auto [plain, hot] = contrast_for(claim_);
    std::vector<Input> witnesses;
    for (const int side : {0, 1}) {
      witnesses.push_back(witness(claim_, plain, {ends_[1 - side]}, hot));
      witnesses.back().overrides.push_back(
          {claim_.expectation.input, ends_[side], canonical_nan(type_)});
    }
    return doubt(
        "nan-rule",
        fmt::format("goes through a step that does not {} NaN", name_of(claim_.expectation.nan)),
        std::move(witnesses));
  }

  Doubt order() const {
    const Bits doubling = Bits{3} << 4 * size_of(type_);
    Input pair = witness(claim_, contrast_for(claim_).plain, {ends_[0]}, doubling | 1);
    pair.overrides.push_back({claim_.expectation.input, ends_[1], doubling | 2});
    return doubt(
        "order",
        fmt::format("combines {} before {}, but the operator is not commutative",
                    element_name(claim_.input(), ends_[1]), element_name(claim_.input(), ends_[0])),
        {pair});
  }

  Doubt unknown() const {
    return doubt("unknown", "goes through a step that the proof has no rule for", {});
  }

 private:
  Doubt doubt(const char* cause, const std::string& what, std::vector<Input> witnesses) const {
    return {cause, fmt::format("{} {}", name_, what), term_.site, {}, std::move(witnesses)};
  }

  const Claim& claim_;
  const Partials& partials_;
  const TermId at_;
  const Term& term_;
  const Type type_;
  const std::string name_;
  const Opcode opcode_;
  std::array<std::int64_t, 2> ends_{};  // two elements that go into the flawed step
};

}  // namespace

Doubt explain(const Claim& claim, const Partials& partials, std::int64_t output) {
  const Partial partial =
      partials.as_output(claim.outputs[output], claim.rows.results()[output].length);
  const FlawWriter writer(claim, partials, partial, output);
  switch (partial.flaw) {
    case Flaw::Unknown: return doubt_about_dependence(claim, output).value_or(writer.unknown());
    case Flaw::FalseIdentity: return writer.false_identity();
    case Flaw::Narrowed: return writer.narrowed();
    case Flaw::WrongOperator: return writer.wrong_operator();
    case Flaw::NanRule: return writer.nan_rule();
    case Flaw::Order: return writer.order();
    case Flaw::None: break;
  }
  const std::vector<Bits> times = count_elements(claim, partials, partial.origin);
  if (auto doubt = doubt_about_counts(claim, output, times, partials.counts_repeats()))
    return *doubt;
  return {
      .cause = "initial",
      .explanation = fmt::format("{} {}", element_name(claim.output(), output),
                                 partial.initials == 0 ? "lacks the initial value"
                                                       : "counts the initial value more than once"),
      .witnesses = {
          witness(claim, identity_of(opcode_of(claim.expectation.op), claim.input().type))}};
}

}  // namespace proof

std::optional<Doubt> doubt_about_dependence(const Claim& claim, std::int64_t output) {
  const std::vector<proof::Rank> ranks = proof::ranks_of(claim);
  const std::vector<std::uint8_t> used =
      terms_behind(claim.terms, claim.outputs.subspan(output, 1));
  std::vector<Bits> times(proof::ranks_in(claim.rows));
  for (TermId id = 1; id < used.size(); ++id) {
    const Term& term = claim.terms[id];
    if (used[id] && term.kind == Term::Kind::Input &&
        static_cast<int>(term.args[0]) == claim.expectation.input &&
        ranks[term.args[1]] != proof::kNoRank) {
      times[ranks[term.args[1]]] = 1;
    }
  }
  return proof::doubt_about_counts(claim, output, times, false);
}

}  // namespace redfuzz
