#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/fields.hpp"

namespace redfuzz {

// What a subject takes beyond its declared domain. It must be thread-safe, and is asked only about
// possible reductions.
using Accepts = std::function<bool(const Reduction&)>;

// The reductions that generating and shrinking may produce.
class CaseSpace {
 public:
  // Throws UserError for an unknown field or a value that cannot be read.
  explicit CaseSpace(const Domain& domain, Accepts accepts = nullptr);
  // What the built-in lowering takes, within `domain`; an open strategy ranges over all of its own.
  static CaseSpace of_lowering(const Domain& domain);
  // of_lowering() for "builtin" and "builtin-source", and the plain domain for any other subject.
  static CaseSpace of_subject(std::string_view subject, const Domain& domain);

  bool contains(const Reduction& reduction) const;
  // Why contains() says no.
  std::string why_outside(const Reduction& reduction) const;

  // With names and values in their usual spelling.
  const Domain& domain() const { return domain_; }
  bool is_lowering() const { return is_lowering_; }

  // One restricted field.
  struct Limit {
    const Field* field = nullptr;
    std::vector<std::string> values;  // sorted
    bool relative = false;            // a value's meaning depends on earlier fields

    bool allows(const Reduction& reduction) const;
  };
  // Null for a free field.
  const Limit* limit_of(std::string_view field) const;

 private:
  // The first field, knob or "rank" that the domain forbids; empty if there is none.
  std::string_view key_outside(const Reduction& reduction) const;

  Domain domain_;
  std::vector<Limit> limits_;
  Accepts accepts_;
  bool is_lowering_ = false;
};

}  // namespace redfuzz
