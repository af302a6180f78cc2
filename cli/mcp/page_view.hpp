// A snapshot in few words: a part of it, or how it differs from the one that was last shown.
#pragma once

#include "runtime/agent/snapshot.hpp"

namespace hag::cli::mcp_server {

// Parts count from 1.
Result<std::string> page_text(const agent::Snapshot& page, size_t part = 1);

// If it is shorter, the page's first part, with one line for each header, menu or footer that is as it was.
std::string changes_text(const agent::Snapshot& before, const agent::Snapshot& after);

}  // namespace hag::cli::mcp_server
