// hag export: the session so far as a script, and the reads that become lines of it.
#pragma once

#include "cli/session/live_session.hpp"

namespace hag::cli::shell {

Flag keep_flag();

// The read, with a locator in place of a reference. `found` is as for locator_to_read().
Result<ir::Term> lasting_read(LiveSession& session, const Query& query, const std::string& found = {});

}  // namespace hag::cli::shell
