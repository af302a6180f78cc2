// The side of a verb that runs where it was typed: finds or starts the session's daemon, and relays.
#pragma once

#include "cli/session/wire.hpp"

namespace hag::cli::shell {

// Gives the exit status.
int send_to_session(const Words& words);

}  // namespace hag::cli::shell
