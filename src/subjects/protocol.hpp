// The lines that redfuzz and an adapter exchange. docs/adapters.md describes them.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/case.hpp"
#include "model/fields.hpp"

namespace redfuzz {

constexpr int kProtocolVersion = 1;

// An adapter's first line.
struct Declaration {
  std::string version;
  Domain domain;                 // a field that the adapter does not mention has only its default
  std::vector<Domain> excluded;  // a reduction that fits one of these is not supported
  int batch = 1;
  std::chrono::milliseconds timeout{0};  // for one request

  // What the reduction has that the adapter does not support, if anything.
  std::optional<std::string> why_unsupported(const Reduction& reduction) const;
};

// Throws CannotCheck.
Declaration parse_declaration(std::string_view line);

// One case, or a list if the adapter takes batches, and a newline.
std::string format_request(const Declaration& declaration, std::span<const Reduction> reductions);

using Reply = std::variant<ForeignKernel, Verdict>;

// One reply a reduction. Throws CannotCheck if the line is garbled.
std::vector<Reply> parse_replies(const Declaration& declaration,
                                 std::span<const Reduction> reductions, std::string_view line);

// For a signature: the start of a compiler's message, without its numbers.
std::string cause_from(std::string_view summary);

Verdict compiler_failure(FindingKind kind, std::string_view summary, std::string_view details);

}  // namespace redfuzz
