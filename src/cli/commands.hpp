// They throw UserError and CannotCheck.
#pragma once

#include "cli/options.hpp"

namespace redfuzz {

ExitCode run_check(const Options& options);
ExitCode run_doctor(const Options& options);
ExitCode run_emit(const Options& options);
ExitCode run_faults(const Options& options);
ExitCode run_fuzz(const Options& options);
ExitCode run_merge(const Options& options);
ExitCode run_minimize(const Options& options);
ExitCode run_replay(const Options& options);
ExitCode run_report(const Options& options);
ExitCode run_repro(const Options& options);
ExitCode run_shrink(const Options& options);
ExitCode run_sweep(const Options& options);

}  // namespace redfuzz
