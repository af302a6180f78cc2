// What a context's pages wrote to their consoles and asked of the network. Nothing is kept unless asked for.
#pragma once

#include <chrono>
#include <hag/page.hpp>
#include <string>
#include <vector>

#include "runtime/protocol/logs.hpp"

namespace hag::browser {

using protocol::ConsoleEntry;
using protocol::LogChoice;
using protocol::NetworkEntry;
using protocol::WallTime;

// Adds to what is being kept. It does not wait.
void keep_logs(Page& page, LogChoice choice);
// Stops keeping the network's, and drops it.
void drop_network_log(Page& page);

// Oldest first, with secrets masked and the values of credential headers hidden. Neither calls the browser,
// so they work after it has died.
std::vector<ConsoleEntry> console_log(Page& page);
std::vector<NetworkEntry> network_log(Page& page);

// For a script's own use, so not masked. A failure once the log has dropped any request.
Result<std::vector<NetworkEntry>> requests_to(Page& page, const Text& url);
// The first that no earlier call has given, or nothing if none is sent in time. An empty method is any.
Result<std::optional<NetworkEntry>> next_request(Page& page, const Text& url, const std::string& method,
                                                 Duration within);

}  // namespace hag::browser
