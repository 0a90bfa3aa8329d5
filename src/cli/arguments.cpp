// The only file that includes CLI11. It fills Options with text, and the commands read that.
#include <CLI/CLI.hpp>

#include "campaign/log.hpp"
#include "cli/commands.hpp"
#include "model/text.hpp"

namespace redfuzz {
namespace {

// Declares one command's options, by groups that several commands share.
class Flags {
 public:
  Flags(CLI::App& command, Options& options) : options(options), command_(command) {}

  Flags& group(const char* name) {
    group_ = name;
    return *this;
  }

  CLI::Option* each(const std::string& name, const char* value, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    const auto take_all = [take](const CLI::results_t& texts) {
      for (const std::string& text : texts) take(text);
      return true;
    };
    // The last of a repeated option counts, so that a script's own can be overridden.
    return command_.add_option(name, take_all, help)->type_name(value)->group(group_)->take_last();
  }

  // An empty value is most likely a shell variable that was not set.
  CLI::Option* text(const std::string& name, const char* value, const std::string& help,
                    std::string& target) {
    return each(name, value, help, [name, &target](const std::string& text) {
      if (text.empty()) throw UserError(name + " needs a value");
      target = text;
    });
  }

  CLI::Option* list(const std::string& name, const char* value, const std::string& help,
                    Words& target) {
    return each(name, value, help, [&target](const std::string& text) { target.push_back(text); })
        ->take_all();
  }

  void toggle(const std::string& name, const std::string& help, bool& target) {
    command_.add_flag(name, target, help)->group(group_);
  }

  void paths(const char* name, const char* help, int least, int most) {
    group("Arguments")
        .list(name, "", help, options.paths)
        ->expected(1, most)
        ->allow_extra_args(most != 1)
        ->required(least > 0);
  }

  void field(const std::string& name, const std::string& help) {
    each("--" + name, "VALUE", help,
         [&fields = options.fields, name](const std::string& text) { fields[name] = text; });
  }

  void subject() {
    text("--subject", "NAME",
         "Who compiles: builtin (default), builtin-source, an adapter or cmd:PROGRAM",
         options.subject);
    each("--fault", "NAME", "Plant a fault in the built-in lowering: see `redfuzz faults`",
         [&fault = options.fault](const std::string& text) {
           fault = text.empty() ? "none" : text;
         });
  }

  void reduction(const char* heading) {
    group(heading).subject();
    for (const Field& one : reduction_fields()) field(std::string(one.name), std::string(one.help));
    each("--knob", "NAME=VALUE", "A setting of the subject's own, such as num_warps=4",
         [&fields = options.fields](const std::string& text) {
           const std::size_t sign = text.find('=');
           if (sign == std::string::npos) throw UserError("--knob takes NAME=VALUE");
           fields[std::string(kKnobPrefix) + text.substr(0, sign)] = text.substr(sign + 1);
         })
        ->take_all();
  }

  void input() {
    text("--input", "INPUT", "Tried first: a pattern (one-hot:0, random) or values (0,1)",
         options.input);
    text("--seed", "N", "Of the other inputs", options.seed);
  }

  void one_case(int most_paths = 1) {
    paths("CASE", "A case file or a finding's folder, which the flags then change", 0, most_paths);
    reduction("The case");
    input();
  }

  void executors() {
    group("Running");
    text("--on", "WHERE", "sim, gpu, both or auto (default: both where there is a GPU)",
         options.on);
    text("--gpu-timeout", "TIME", "For one case's launches (default: 10s)", options.gpu_timeout);
  }

  void jobs() { text("-j,--jobs", "N", "Threads (default: one a core)", options.jobs); }

  void baseline() {
    list("--baseline", "PATH", "Known findings, which do not fail the run: case files or folders",
         options.baseline);
  }

  void search() {
    executors();
    jobs();
    text("--seed", "N", "Decides every case (default: random for fuzz, 0 for sweep)", options.seed);
    text("--time", "TIME", "Stop after 90s, 10m or 1h30m (default for fuzz without --cases: 60s)",
         options.time);
    text("--cases", "N", "Stop after N cases, counted over all shards", options.cases);
    text("--shard", "I/N", "Run one of N equal parts; I counts from 0 or from 1", options.shard);
    toggle("--keep-going", "Go on after a finding, as a sweep always does", options.keep_going);
    each("--resume", "[DIR]", "Go on with the run in DIR, or with the one in --out if there is one",
         [&resume = options.resume](const std::string& text) { resume = text; })
        ->expected(0, 1);
    baseline();
    text("--corpus", "DIR", "Replay these cases first, and add new findings to them",
         options.corpus);
    output();
    reports();
    reduction("Pinned for every case");
  }

  void output() {
    group("Output").text("-o,--out", "DIR",
                         "A new or empty folder (default: one under redfuzz-out)", options.out);
  }

  void json() { group("Output").toggle("--json", "Print one JSON object", options.json); }

  void reports() {
    json();
    text("--junit", "FILE", "Also write JUnit XML", options.junit);
    text("--sarif", "FILE", "Also write SARIF", options.sarif);
    text("--markdown", "FILE", "Also write a Markdown summary", options.markdown);
    toggle("-q,--quiet", "No progress", options.quiet);
    toggle("-v,--verbose",
           "Name each stored, failed, declined or unchecked case, and the steps of shrinking",
           options.verbose);
  }

  void trace() { toggle("--trace", "Show the lanes' data step by step", options.trace); }

  Options& options;

 private:
  CLI::App& command_;
  const char* group_ = "Options";
};

constexpr int kMany = -1;

void check_flags(Flags& flags) {
  KernelOptions& kernel = flags.options.kernel;
  flags.paths("FILE", "A .cu, .ptx, .hip or .ll file; after `--`, options for its compiler", 1,
              kMany);
  flags.group("The launch");
  flags
      .text("--block", "X,Y,Z", "Threads; each may be a range: 1..64, 32..256:32, 32..1024:*2",
            kernel.block)
      ->required();
  flags.text("--grid", "X,Y,Z", "Blocks (default: 1)", kernel.grid);
  flags.text("--cluster", "N", "Blocks a cluster", kernel.cluster);
  flags.text("--shared", "BYTES", "Dynamic shared memory", kernel.shared);
  flags.text("--entry", "NAME", "The kernel, if there are several: a symbol or a C++ name",
             kernel.entry);
  flags.list("--arg", "ARG", "One a parameter: in:f32[16,26], out:f32[16]=0, i32=26 or null",
             kernel.arguments);
  flags.list("--expect", "RULE", "What an output must hold: out=sum(in,axis=1)",
             kernel.expectations);
  flags.text("--nan", "RULE", "Try NaN under min and max: ignore or propagate", kernel.nan);
  flags.list("--vary", "NAME=VALUES", "Sweep over a list or range; write {NAME} in other options",
             kernel.varied);
  flags.input();
  flags.group("Compiling");
  flags.field("target", "sm_90 (default), or for .hip and .ll an AMD target such as gfx942");
  flags.list("-D", "NAME=VALUE", "Define a macro; a range or a list of values is swept",
             kernel.defines);
  flags.list("-I", "DIR", "Look for headers here too", kernel.includes);
  flags.toggle("-G", "Compile for debugging, without optimising", kernel.debug);
  flags.list("-X,--compiler-option", "OPTION", "Any other option, such as --use_fast_math",
             kernel.compiler_options);
  flags.executors();
  flags.jobs();
  flags.baseline();
  flags.output();
  flags.trace();
  flags.reports();
}

void repro_flags(Flags& flags) {
  flags.one_case();
  flags.executors();
  flags.output();
  flags.trace();
  flags.reports();
}

void shrink_flags(Flags& flags) {
  flags.one_case();
  flags.executors();
  flags.output();
  flags.reports();
}

void replay_flags(Flags& flags) {
  flags.paths("PATH", "Case files, and folders to search for them", 1, kMany);
  flags.group("Building the cases again, in place of their stored kernels").subject();
  flags.executors();
  flags.jobs();
  flags.group("Output").text("-o,--out", "DIR", "Write the reports to this new folder",
                             flags.options.out);
  flags.reports();
}

void emit_flags(Flags& flags) {
  flags.one_case(kMany);
  flags.group("Output");
  flags.text("--as,--format", "FORM",
             "ir, ptx, cuda, hip, standalone, program or case; may also come before CASE",
             flags.options.format);
  flags.text("-o,--out", "FILE", "Write to this file", flags.options.out);
}

void merge_flags(Flags& flags) {
  flags.paths("DIR", "Output folders", 1, kMany);
  flags.output();
  flags.reports();
}

void minimize_flags(Flags& flags) {
  flags.paths("PATH", "Case files, and folders to search for them", 1, kMany);
  flags.output();
}

void report_flags(Flags& flags) {
  flags.paths("DIR", "An output folder", 1, 1);
  flags.group("Output");
  flags.text("--format,--as", "FORM", "html (default), json, junit, sarif, markdown or text",
             flags.options.format);
  flags.text("-o,--out", "FILE",
             "Default: DIR/report.html, and standard output for the other forms",
             flags.options.out);
}

struct Subcommand {
  const char* name;
  ExitCode (*run)(const Options&);
  void (*declare)(Flags&);
  const char* summary;
  const char* examples;
};

constexpr std::array kSubcommands{
    Subcommand{"check", run_check, check_flags, "Prove or refute your own kernel", R"(
  redfuzz check rows.cu --block 26,16 --arg 'in:f32[16,26]' --arg 'out:f32[16]' \
      --expect 'out=sum(in,axis=1)'
  redfuzz check sum.cu --block 1..128 --entry 'sum<{x}>' --arg 'in:i32[{x}]' \
      --arg 'out:i32[1]' --expect 'out=sum(in)')"},
    Subcommand{"fuzz", run_fuzz, [](Flags& flags) { flags.search(); }, "Try random reductions", R"(
  redfuzz fuzz --time 10s
  redfuzz fuzz --fault tail-without-barrier
  redfuzz fuzz --subject triton --seed 7 --cases 100000 --shard 0/4 --keep-going --out shard0)"},
    Subcommand{"sweep", run_sweep, [](Flags& flags) { flags.search(); },
               "Try every legal block shape", R"(
  redfuzz sweep --strategy shared-tree --reduce x)"},
    Subcommand{"repro", run_repro, repro_flags,
               "Run one case and explain it; exits 1 while the bug lives", R"(
  redfuzz repro --op sum --type f32 --block 26,16 --reduce x --strategy shared-tree
  redfuzz repro case.json --trace)"},
    Subcommand{"replay", run_replay, replay_flags,
               "Run stored cases; exits 1 when a verdict changes", R"(
  redfuzz replay corpus --junit replay.xml
  redfuzz replay findings --subject triton)"},
    Subcommand{"shrink", run_shrink, shrink_flags, "Make a failing case as small as it gets", R"(
  redfuzz shrink --block 26,16 --strategy shared-tree --fault tail-without-barrier)"},
    Subcommand{"emit", run_emit, emit_flags, "Print a case as code", R"(
  redfuzz emit ptx --block 26,16 --strategy shared-tree
  redfuzz emit standalone case.json --out repro.cu)"},
    Subcommand{"merge", run_merge, merge_flags, "Join the output folders of shards", R"(
  redfuzz merge shard0 shard1 shard2 shard3 --out all)"},
    Subcommand{"report", run_report, report_flags, "Write a run's HTML page", R"(
  redfuzz report all
  redfuzz report all --format markdown)"},
    Subcommand{"minimize", run_minimize, minimize_flags,
               "Copy a corpus without its redundant cases", R"(
  redfuzz minimize kept --out kept-small)"},
    Subcommand{"faults", run_faults, [](Flags& flags) { flags.json(); },
               "List the faults that --fault can plant", R"(
  redfuzz faults)"},
    Subcommand{"doctor", run_doctor, [](Flags& flags) { flags.json(); },
               "Say which GPUs, compilers and adapters are usable", R"(
  redfuzz doctor)"},
};

[[noreturn]] void refuse_name(std::string_view text, const Words& names, std::string_view what) {
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw UserError("the " + std::string(what) + " is spelt " +
                  names[index_of_name(text, known, what)]);
}

constexpr const char* kExitCodes = R"(

Exit codes: 0 checked and clean, 1 a finding, 2 bad usage or input, 3 could not check)";

// A misspelt option causes other errors too, so it is the one to report.
void refuse_unknown_option(const CLI::App& command) {
  Words known;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const std::string& word : command.remaining()) {
    if (word.size() > 2 && word.starts_with("--"))
      refuse_name(word.substr(0, word.find('=')), known, "option");
  }
}

}  // namespace

std::variant<Invocation, ExitCode> parse_arguments(int argc, const char* const* argv) {
  if (argc > 1 && argv[1] == std::string_view("help")) {
    std::array<const char*, 3> words{argv[0], argc > 2 ? argv[2] : "--help", "--help"};
    return parse_arguments(words.size(), words.data());
  }
  CLI::App app("A correctness fuzzer and differential tester for GPU reductions", "redfuzz");
  app.get_formatter()->column_width(28);
  app.set_version_flag("--version", "redfuzz " + std::string(program_version()));
  app.require_subcommand(0, 1);
  Invocation invocation{};
  const std::string_view first = argc > 1 ? argv[1] : "";
  Words names;
  for (const Subcommand& subcommand : kSubcommands) {
    CLI::App& command = *app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands");
    names.emplace_back(subcommand.name);
    if (first != subcommand.name) continue;  // declaring options is most of the start-up time
    Flags flags(command, invocation.options);
    subcommand.declare(flags);
    command.footer(std::string("Examples:") + subcommand.examples + kExitCodes);
    invocation.run = subcommand.run;
    invocation.options.command = subcommand.name;
  }
  app.footer(std::string("Examples:\n  redfuzz fuzz --time 10s\n  redfuzz check --help") +
             kExitCodes);
  if (invocation.run == nullptr && !first.empty() && !first.starts_with('-')) {
    refuse_name(first, names, "command");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Clean;
  } catch (const CLI::ParseError& error) {
    if (invocation.run != nullptr)
      refuse_unknown_option(*app.get_subcommand(invocation.options.command));
    throw UserError(std::string(error.what()) + "\nSee `redfuzz " + invocation.options.command +
                    (invocation.run == nullptr ? "" : " ") + "--help`.");
  }
  if (invocation.run != nullptr) return invocation;
  log_error("name a command\n" + app.help());
  return BadUsage;
}

}  // namespace redfuzz
