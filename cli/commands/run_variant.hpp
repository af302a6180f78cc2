// Tells a rerun of a shard from a run of the same tests under other conditions.
#pragma once

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"

namespace hag::cli {

// A digest of the flags, the settings files, the scripts and the variables that they read, without secrets.
// Empty for a run that is given secrets: they bear on results, and a digest would let anyone test guesses at
// them.
std::string variant_of(const Arguments& arguments, const std::vector<Batch>& batches);

}  // namespace hag::cli
