// From the text of options to values. Each throws UserError, naming the option.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "campaign/stored_cases.hpp"
#include "cli/options.hpp"

namespace redfuzz {

// "90", "500ms", "1h30m"
double parse_seconds(std::string_view text);
// I may be N, which means 0. So shards may be counted from 0 or from 1.
Shard parse_shard(std::string_view text);

int jobs_of(const Options& options);
JudgeOptions judging_of(const Options& options, const Settings& settings, Effort effort);

// `settings`, changed by the options that were given.
Settings settings_of(const Options& options, Settings settings = {});

// So that a fault of AMD's alone is not "clean" for want of a --target.
void default_to_target_of(const std::string& fault, FieldValues& values);

// The lowering would ignore a knob, and merely decline a strategy that it does not know.
void require_known_to_lowering(const std::string& subject, const FieldValues& fields);

// Gives the case what --subject and --fault say; then its subject has to build it again.
void apply_subject(const Options& options, Case& changed);
// Gives it what --seed and --input say.
void apply_input(const Options& options, Case& changed);

// From the file, changed by the flags, or from the flags alone. It has a path only if it is
// exactly what that file holds.
StoredCase one_case_of(const Options& options);

}  // namespace redfuzz
