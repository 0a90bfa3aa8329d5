// What the commands that judge cases print and write.
#pragma once

#include "campaign/campaign.hpp"
#include "cli/options.hpp"

namespace redfuzz {

// Text for people: on stdout, or on stderr when stdout is for JSON.
void say(const Options& options, std::string_view text);
Campaign::Announce announcer(const Options& options);

// A named case's verdict and notes.
Item item_of(std::string name, const Verdict& verdict, const Reported* reported);

// On the finding's input if it has one, and otherwise the case's.
void say_trace(const Options& options, Case traced, const Verdict& verdict);

// Prints the summary and writes the reports that were asked for.
ExitCode conclude(const Options& options, Summary summary);

}  // namespace redfuzz
