// A session's references, such as @e2: the snapshots that give them out, and the locators that outlast them.
#pragma once

#include "cli/session/live_session.hpp"
#include "runtime/agent/snapshot.hpp"

namespace hag::cli::shell {

// Of the page, or of one element. The session knows its references from then on.
Result<agent::Snapshot> snapshot_with_references(LiveSession& session, const std::optional<Locator>& scope);

// Where the element has an id or a role of its own, this does not go by `found`, its text, which may be
// another in another run.
Result<Locator> locator_to_read(LiveSession& session, const Locator& element, const std::string& found);

}  // namespace hag::cli::shell
