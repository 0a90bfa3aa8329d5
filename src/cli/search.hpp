// What `fuzz` and `sweep` share: a run over numbered cases that can be sharded and resumed.
#pragma once

#include "campaign/campaign.hpp"
#include "cli/options.hpp"

namespace redfuzz {

struct SearchStart {
  Summary summary;
  OutputFolder folder;
};

// The run to be resumed, or a new one with the settings `usual` changed by the options.
SearchStart start_search(const Options& options, const Settings& usual);

// Shrinks towards the kind of failure that the signature names, where the space allows.
void shrink_found(Evidence& evidence, const RootCause& root, const CaseSpace& space,
                  Judges& judges);

// Gives a generated case the run's subject and fault.
Case for_subject(Case generated, const Settings& settings);

}  // namespace redfuzz
