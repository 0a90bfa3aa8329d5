#include "subjects/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <ranges>

#include "model/error.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"
#include "subjects/protocol.hpp"

namespace redfuzz {
namespace {

Command with_temporary_files_in(Command command, const ScratchFolder& folder) {
  command.environment.push_back("TMPDIR=" + folder.path());
  return command;
}

// An adapter ends by being killed, so it cannot remove its own temporary files.
struct Running {
  explicit Running(const Command& command) : process(with_temporary_files_in(command, folder)) {}

  ScratchFolder folder;
  ChildProcess process;
};
using Child = std::unique_ptr<Running>;

constexpr std::chrono::minutes kAdapterStartLimit{5};  // importing a compiler can be slow
constexpr std::chrono::seconds kAdapterExitLimit{10};
constexpr std::size_t kMostErrorText = 4000;

std::string last_errors(ChildProcess& child) {
  const std::string errors = child.take_errors();
  return std::string(
      trimmed(errors.substr(errors.size() - std::min(errors.size(), kMostErrorText))));
}

// A failed assertion names a crash better than its signal does, or than "a pass failed".
std::optional<std::string_view> assertion_in(std::string_view errors) {
  for (const std::string_view line : split(errors, "\n")) {
    for (const char* mark : {"Assertion", "LLVM ERROR", "UNREACHABLE", "terminate called"}) {
      if (const auto at = line.find(mark); at != std::string_view::npos) return line.substr(at);
    }
  }
  return std::nullopt;
}

// Compilers print why a pass failed, and tell their caller only that it did.
void add_diagnostics(std::span<Reply> replies, std::string_view errors) {
  for (Reply& reply : replies) {
    auto* verdict = std::get_if<Verdict>(&reply);
    if (verdict == nullptr || !verdict->finding || errors.empty()) continue;
    Finding& finding = *verdict->finding;
    if (const auto assertion = assertion_in(errors)) finding.cause = cause_from(*assertion);
    finding.explanation +=
        fmt::format("\nIt printed:\n{}", trimmed(errors.substr(0, kMostErrorText)));
  }
}

// Most adapters take only [rows, extent], which a lone row also is.
Reduction as_one_row(Reduction reduction) {
  reduction.shape.insert(reduction.shape.begin(), 1);
  reduction.axes = {1};
  if (!reduction.strides.empty()) reduction.strides.insert(reduction.strides.begin(), 1);
  return reduction;
}

// The mangled name that the line declares, if it is a plain variable that refers to no other.
std::string_view variable_in(std::string_view line) {
  const std::size_t start = line.find(" _Z");
  if (!line.starts_with(".global ") || !line.ends_with(';') || start == std::string_view::npos)
    return {};
  const std::size_t end = line.find_first_of(" [;", start + 1);
  if (line.find('_', end) != std::string_view::npos) return {};
  return line.substr(start + 1, end - start - 1);
}

// libcu++ leaves a thousand constants in a module, which would be most of a case file.
std::string without_unused_variables(std::string_view ptx) {
  std::vector<std::string_view> lines;
  std::string uses;
  for (const auto piece : std::views::split(ptx, '\n')) {
    const std::string_view line = lines.emplace_back(piece.begin(), piece.end());
    if (variable_in(line).empty() && line.find("_Z") != std::string_view::npos) uses += line;
  }
  std::erase_if(lines, [&](std::string_view line) {
    return uses.find(variable_in(line)) == std::string::npos;
  });
  return fmt::to_string(fmt::join(lines, "\n"));
}

// Stopped from outside, by the user or for lack of memory, or done with no reply.
bool is_compilers_fault(const Exit& exit) {
  return !exit.succeeded() && !exit.timed_out && exit.signal != SIGKILL && exit.signal != SIGTERM &&
         exit.signal != SIGINT;
}

class Adapter final : public Subject {
 public:
  Adapter(std::string name, Command command)
      : name_(std::move(name)), command_(std::move(command)) {
    idle_.push_back(start(declaration_));
  }

  std::string version() override { return declaration_.version; }
  Domain domain() override { return declaration_.domain; }
  bool accepts(const Reduction& reduction) override {
    return !declaration_.why_unsupported(with_every_knob(reduction));
  }
  int batch_size() override { return declaration_.batch; }

  std::vector<Built> build(std::span<const Case> cases) override {
    std::vector<Built> results(cases.size());
    std::vector<Reduction> asked;
    std::vector<Built*> places;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Reduction reduction = reduction_to_build(cases[i]);
      if (const auto why = declaration_.why_unsupported(reduction)) {
        results[i].outcome =
            Verdict{.status = Status::Declined,
                    .reason = fmt::format("{} does not support it: {}", name_, *why)};
      } else {
        asked.push_back(std::move(reduction));
        places.push_back(&results[i]);
      }
    }
    for (std::size_t done = 0; done < asked.size();) {
      const std::size_t count = std::min<std::size_t>(declaration_.batch, asked.size() - done);
      for (Reply& reply : ask(std::span(asked).subspan(done, count))) {
        *places[done++] = built_from(std::move(reply));
      }
    }
    return results;
  }

 private:
  Reduction with_every_knob(Reduction reduction) const {
    for (const auto& [key, values] : declaration_.domain) {
      if (key.starts_with(kKnobPrefix)) {
        reduction.knobs.try_emplace(key.substr(kKnobPrefix.size()), values.front());
      }
    }
    return reduction;
  }

  Reduction reduction_to_build(const Case& wanted) const {
    if (!wanted.reduction) throw UserError("the case has neither a reduction nor a kernel");
    if (!wanted.fault.empty()) {
      throw UserError(
          fmt::format("a fault can be planted only in the built-in lowering, not in {}", name_));
    }
    for (const auto& [knob, value] : wanted.reduction->knobs) {
      if (!declaration_.domain.contains(std::string(kKnobPrefix) + knob)) {
        throw UserError(fmt::format("{} has no knob '{}'", name_, knob));
      }
    }
    Reduction reduction = with_every_knob(*wanted.reduction);
    if (reduction.shape.size() != 1 || !declaration_.why_unsupported(reduction)) return reduction;
    return as_one_row(reduction);
  }

  Child start(Declaration& declared) const {
    auto child = std::make_unique<Running>(command_);
    std::string line;
    const Transfer read = child->process.read_line(line, deadline_after(kAdapterStartLimit));
    try {
      if (read != Transfer::Done) {
        throw CannotCheck("it " +
                          child->process.wait(deadline_after(kAdapterExitLimit)).describe());
      }
      declared = parse_declaration(line);
    } catch (const CannotCheck& error) {
      const std::string message = fmt::format("the adapter {} did not start: {}\n{}", name_,
                                              error.what(), last_errors(child->process));
      throw CannotCheck(std::string(trimmed(message)));
    }
    return child;
  }

  Child take_child() {
    {
      const std::scoped_lock lock(mutex_);
      if (!idle_.empty()) {
        Child child = std::move(idle_.back());
        idle_.pop_back();
        return child;
      }
    }
    Declaration again;
    return start(again);
  }

  // The replies, or what became of the child. Only one that answered properly is used again.
  std::variant<std::vector<Reply>, Verdict> exchange(std::span<const Reduction> reductions) {
    try {
      Child child = take_child();
      const Deadline deadline = deadline_after(declaration_.timeout);
      std::string line;
      Transfer transfer = child->process.write(format_request(declaration_, reductions), deadline);
      if (transfer == Transfer::Done) transfer = child->process.read_line(line, deadline);
      if (transfer != Transfer::Done) return verdict_on_silence(child->process, transfer);

      std::vector<Reply> replies = parse_replies(declaration_, reductions, line);
      // A line too many would be taken for the next case's reply.
      if (!child->process.take_output().empty()) throw CannotCheck("it wrote more than one line");
      add_diagnostics(replies, child->process.take_errors());
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(child));
      return replies;
    } catch (const CannotCheck& error) {
      return tool_failure(error.what());
    }
  }

  Verdict verdict_on_silence(ChildProcess& child, Transfer transfer) const {
    if (transfer == Transfer::TimedOut) {
      const double seconds = std::chrono::duration<double>(declaration_.timeout).count();
      return compiler_failure(
          FindingKind::CompilerHang, "no reply",
          fmt::format("It was stopped after {} s.\n{}", seconds, last_errors(child)));
    }
    const Exit exit = child.wait(deadline_after(kAdapterExitLimit));
    const std::string errors = last_errors(child);
    if (!is_compilers_fault(exit)) return tool_failure("with no reply, it " + exit.describe());
    const std::string ending = "it " + exit.describe();
    return compiler_failure(FindingKind::CompilerCrash, assertion_in(errors).value_or(ending),
                            errors);
  }

  // A batch that fails as a whole is halved until the failure belongs to one case.
  std::vector<Reply> ask(std::span<const Reduction> reductions) {
    auto outcome = exchange(reductions);
    if (auto* replies = std::get_if<std::vector<Reply>>(&outcome)) return std::move(*replies);
    if (reductions.size() == 1) return {std::get<Verdict>(std::move(outcome))};
    const std::size_t half = reductions.size() / 2;
    std::vector<Reply> replies = ask(reductions.first(half));
    std::ranges::move(ask(reductions.subspan(half)), std::back_inserter(replies));
    return replies;
  }

  Built built_from(Reply reply) const {
    if (auto* verdict = std::get_if<Verdict>(&reply)) return {std::move(*verdict)};
    auto& kernel = std::get<ForeignKernel>(reply);
    Source& source = kernel.source;
    if (source.language == Language::Ptx) source.text = without_unused_variables(source.text);
    try {
      Workload workload = workload_of(kernel);
      // Source that needs the compiler's own headers would not replay without them.
      const auto is_folder = [](const std::string& option) { return option.starts_with("-I"); };
      if (workload.device_code && std::ranges::any_of(source.options, is_folder)) {
        source = *workload.device_code;
      }
      return {std::move(workload), std::move(kernel)};
    } catch (const UserError& error) {
      return {tool_failure(error.what()), std::move(kernel)};
    } catch (const CannotCheck& error) {
      return {Verdict{.status = Status::Unchecked, .reason = error.what()}, std::move(kernel)};
    }
  }

  Verdict tool_failure(std::string_view why) const {
    return {.status = Status::Unchecked,
            .reason = fmt::format("no usable reply from {}: {}", name_, why)};
  }

  std::string name_;
  Command command_;
  Declaration declaration_;
  std::mutex mutex_;
  std::vector<Child> idle_;
};

}  // namespace

std::unique_ptr<Subject> start_adapter(const std::string& name, const Command& command) {
  return std::make_unique<Adapter>(name, command);
}

}  // namespace redfuzz
