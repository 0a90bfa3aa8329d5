#include <malloc.h>

#include <csignal>
#include <exception>
#include <new>

#include "campaign/log.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "gpu/devices.hpp"
#include "model/error.hpp"

int main(int argc, char** argv) try {
  using namespace redfuzz;
  if (const auto code = run_if_gpu_worker(argc, argv)) return *code;
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  // Each case frees what the next one needs; giving that back to the system costs page faults.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);

  const auto parsed = parse_arguments(argc, argv);
  if (const auto* code = std::get_if<ExitCode>(&parsed)) return *code;
  const auto& [run, options] = std::get<Invocation>(parsed);
  if (options.quiet) set_verbosity(Verbosity::Quiet);
  if (options.verbose) set_verbosity(Verbosity::Verbose);
  try {
    return run(options);
  } catch (const CannotCheck& error) {
    // Whoever waits for a report gets one, which says why nothing ran.
    if (!options.json && (options.junit + options.sarif + options.markdown).empty()) throw;
    log_error(error.what());
    Summary nothing{.settings = {.command = options.command}, .ending = Ending::Incomplete};
    nothing.add_reason(error.what(), 1);
    return conclude(options, nothing);
  }
} catch (const redfuzz::UserError& error) {
  redfuzz::log_error(error.what());
  return redfuzz::BadUsage;
} catch (const std::bad_alloc&) {
  redfuzz::log_error("out of memory");
  return redfuzz::NotChecked;
} catch (const std::exception& error) {
  redfuzz::log_error(error.what());
  return redfuzz::NotChecked;
}
