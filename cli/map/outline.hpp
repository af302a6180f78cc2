// A page's headings and controls, a line each, as a map's `snapshot` spells them: - button "Save" [ref=e3]
#pragma once

#include <string>

#include "runtime/agent/snapshot.hpp"

namespace hag::cli::map {

// Leaves out what fields hold.
std::string outline_of(const agent::Snapshot& snapshot);

}  // namespace hag::cli::map
