#include "generators/space.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lower/lower.hpp"
#include "model/error.hpp"

namespace redfuzz {
namespace {

// Whether the field already has the value that this text gives it.
bool has_relative_value(const Reduction& reduction, const Field& field, const std::string& text) {
  Reduction probe{.type = reduction.type, .accumulator = reduction.accumulator};
  if (field.name == "axes") probe.shape = reduction.shape;
  try {
    field.parse(probe, text);
  } catch (const UserError&) {
    return false;  // the text has no meaning for this type or rank
  }
  return field.format(probe) == field.format(reduction);
}

}  // namespace

bool CaseSpace::Limit::allows(const Reduction& reduction) const {
  if (std::ranges::binary_search(values, field->format(reduction))) return true;
  return relative && std::ranges::any_of(values, [&](const std::string& text) {
           return has_relative_value(reduction, *field, text);
         });
}

CaseSpace::CaseSpace(const Domain& domain, Accepts accepts)
    : domain_(canonical(domain)), accepts_(std::move(accepts)) {
  for (const auto& [key, values] : domain_) {
    if (key.starts_with(kKnobPrefix) || key == "rank") continue;
    limits_.push_back({&field_named(key), values, is_relative(key)});
    std::ranges::sort(limits_.back().values);
  }
}

CaseSpace CaseSpace::of_lowering(const Domain& domain) {
  CaseSpace space(domain, [](const Reduction& reduction) { return !why_not_lowerable(reduction); });
  space.is_lowering_ = true;
  if (const Limit* strategies = space.limit_of("strategy")) {
    std::vector<std::string_view> known = strategy_names();
    known.emplace_back("auto");
    for (const std::string& name : strategies->values) index_of_name(name, known, "strategy");
  }
  return space;
}

CaseSpace CaseSpace::of_subject(std::string_view subject, const Domain& domain) {
  return subject == "builtin" || subject == "builtin-source" ? of_lowering(domain)
                                                             : CaseSpace(domain);
}

const CaseSpace::Limit* CaseSpace::limit_of(std::string_view field) const {
  const auto limit =
      std::ranges::find(limits_, field, [](const Limit& l) { return l.field->name; });
  return limit == limits_.end() ? nullptr : &*limit;
}

std::string_view CaseSpace::key_outside(const Reduction& reduction) const {
  for (const Limit& limit : limits_) {
    if (!limit.allows(reduction)) return limit.field->name;
  }
  for (const auto& [key, values] : domain_) {
    if (key == "rank") {
      if (std::ranges::count(values, std::to_string(reduction.shape.size())) == 0) return key;
    } else if (key.starts_with(kKnobPrefix)) {
      // A knob that is left out has the subject's default.
      const auto knob = reduction.knobs.find(key.substr(kKnobPrefix.size()));
      if (knob != reduction.knobs.end() && std::ranges::count(values, knob->second) == 0)
        return key;
    }
  }
  return {};
}

bool CaseSpace::contains(const Reduction& reduction) const {
  return !why_impossible(reduction) && (!accepts_ || accepts_(reduction)) &&
         key_outside(reduction).empty();
}

std::string CaseSpace::why_outside(const Reduction& reduction) const {
  if (const auto why = why_impossible(reduction)) return *why;
  if (const std::string key(key_outside(reduction)); !key.empty()) {
    return fmt::format("{} must be {}", key, fmt::join(domain_.at(key), " or "));
  }
  if (const auto why = is_lowering_ ? why_not_lowerable(reduction) : std::nullopt) {
    return fmt::format("strategy {} does not apply: {}", reduction.strategy, *why);
  }
  return "the subject does not take it";
}

}  // namespace redfuzz
