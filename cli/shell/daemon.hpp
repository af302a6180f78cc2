// The process that keeps one session between verbs, and does them one at a time.
#pragma once

#include "cli/session/verb.hpp"

namespace hag::cli::shell {

// `hag-main --session-daemon NAME`, with the listening socket as standard input. It is for hag's own use.
inline constexpr std::string_view daemon_flag = "--session-daemon";

// Returns when the session is closed or has been idle, when its socket is removed, or on `stop`.
int run_daemon(const std::string& session, const Cancellation& stop);

// The line that --json prints.
std::string as_json(const Result<Value>& outcome);

}  // namespace hag::cli::shell
