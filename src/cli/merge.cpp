#include "campaign/merge.hpp"

#include "campaign/log.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace redfuzz {

ExitCode run_merge(const Options& options) {
  OutputFolder folder(options.out, options.command);
  const Summary merged = merge_runs(options.paths, folder);
  log_info("wrote " + folder.path());
  for (const Reported& reported : merged.findings) announcer(options)(reported);
  return conclude(options, merged);
}

}  // namespace redfuzz
