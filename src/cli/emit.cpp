#include <fmt/core.h>

#include "campaign/describe.hpp"
#include "campaign/exhibit.hpp"
#include "campaign/files.hpp"
#include "campaign/log.hpp"
#include "cli/commands.hpp"
#include "cli/reading.hpp"
#include "judge/standalone.hpp"
#include "model/text.hpp"
#include "subjects/builtin.hpp"
#include "toolchain/compile.hpp"

namespace redfuzz {
namespace {

// The first four are those of TextForm.
enum class EmittedForm : std::uint8_t { Ir, Ptx, Cuda, Hip, Standalone, Program, Case };
constexpr auto enum_names(EmittedForm /*tag*/) {
  return name_list("ir", "ptx", "cuda", "hip", "standalone", "program", "case");
}

ForeignKernel kernel_of(const Case& shown) {
  if (shown.kernel) return *shown.kernel;
  Built built = std::move(build_cases({&shown, 1}).front());
  if (built.kernel) return *built.kernel;
  throw CannotCheck("the case has no kernel: " + verdict_text(std::get<Verdict>(built.outcome)));
}

std::string foreign_text(const ForeignKernel& kernel, EmittedForm form) {
  const Source& source = kernel.source;
  if (form == EmittedForm::Program) return kernel.program.empty() ? source.text : kernel.program;
  if (form == (is_amd(kernel.target) ? EmittedForm::Ir : EmittedForm::Ptx)) {
    return compile_to_readable(source, kernel.target, kernel.launches.front().entry).text;
  }
  if (form == EmittedForm::Ir) {
    std::string text;
    for (const Program& program : workload_of(kernel).programs) text += instructions_of(program);
    return text;
  }
  if (name_of(form) == name_of(source.language)) return source.text;
  if (form != EmittedForm::Ptx &&
      kernel.program_file.ends_with(form == EmittedForm::Cuda ? ".cu" : ".hip")) {
    return kernel.program;
  }
  throw UserError(fmt::format("the case's kernel is {}, which cannot be shown as {}",
                              name_of(source.language), name_of(form)));
}

std::string emitted_text(const Case& shown, EmittedForm form) {
  if (form == EmittedForm::Case) return format_case(shown);
  if (form == EmittedForm::Standalone) return standalone_program(shown);
  if (!shown.reduction || !is_lowering(shown.subject)) return foreign_text(kernel_of(shown), form);
  if (form == EmittedForm::Program) return builtin_source(shown).text;
  return builtin_text(shown, static_cast<TextForm>(form));
}

}  // namespace

ExitCode run_emit(const Options& options) {
  Options rest = options;
  const bool may_be_form =
      !rest.paths.empty() && rest.paths.front().find_first_of("./") == std::string::npos;
  if (rest.format.empty() && (may_be_form || rest.paths.size() > 1)) {
    rest.format = rest.paths.front();
    rest.paths.erase(rest.paths.begin());
  }
  if (rest.paths.size() > 1) throw UserError("one case at a time");
  const auto form =
      rest.format.empty() ? EmittedForm::Program : parse_name<EmittedForm>(rest.format, "form");
  if (form == EmittedForm::Hip && rest.paths.empty())
    rest.fields.emplace("target", name_of(Target::Gfx942));
  const std::string text = emitted_text(one_case_of(rest).content, form);
  if (options.out.empty()) {
    print_result(text);
  } else {
    write_file(options.out, text);
  }
  return Clean;
}

}  // namespace redfuzz
