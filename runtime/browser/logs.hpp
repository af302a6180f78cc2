// What a context's pages wrote to their consoles and asked of the network. Nothing is kept unless asked for.
#pragma once

#include <chrono>
#include <hag/page.hpp>
#include <string>
#include <vector>

namespace hag::browser {

using WallTime = std::chrono::system_clock::time_point;

struct ConsoleEntry {
  WallTime time;
  std::string level;  // "error", "warning", "info", "log" or "debug".
  std::string text;
  bool is_uncaught = false;  // An exception, rather than a call of `console`.
  std::string url;           // Of the script, if it is known.
  int line = 0;
};

// One request and its answer. Each hop of a redirect is an entry.
struct NetworkEntry {
  using Headers = std::vector<std::pair<std::string, std::string>>;

  WallTime time;
  std::string tab;   // Its id.
  std::string type;  // The protocol's resource type: "Document", "Fetch", "Image"…
  std::string method;
  std::string url;
  Headers request_headers;
  std::string request_body;

  int status = 0;  // 0 until the response's head has come.
  std::string status_text;
  Headers response_headers;
  std::string mime_type;
  std::string protocol;  // Such as "http/1.1" or "h2".
  std::string server_address;
  Value timing;  // The protocol's ResourceTiming, or null.

  bool is_finished = false;
  std::string error;  // Such as "net::ERR_CONNECTION_REFUSED".
  // Seconds on the clock of `timing.requestTime`.
  double started = 0;
  double ended = 0;
  size_t transferred_bytes = 0;  // Head and body, as they came.
  size_t body_bytes = 0;         // Decoded.
  std::optional<std::string> body;
};

// Past any of these limits the oldest entries go. A longer text is cut, and a longer body is left out.
inline constexpr size_t max_log_entries = 10'000;
inline constexpr size_t max_log_bytes = size_t{64} << 20;
inline constexpr size_t max_console_text_bytes = size_t{16} << 10;
inline constexpr size_t max_logged_body_bytes = size_t{4} << 20;

struct LogChoice {
  bool console = false;
  bool network = false;
  bool bodies = false;  // Of responses, at a protocol call each.
};

// Adds to what is being kept. It does not wait.
void keep_logs(Page& page, LogChoice choice);
// Stops keeping the network's, and drops it.
void drop_network_log(Page& page);

// Oldest first, with secrets masked and the values of credential headers hidden. Neither calls the browser,
// so they work after it has died.
std::vector<ConsoleEntry> console_log(Page& page);
std::vector<NetworkEntry> network_log(Page& page);

// For a script's own use, so not masked.
std::vector<NetworkEntry> requests_to(Page& page, const Text& url);
// The first that no earlier call has given, or nothing if none is sent in time. An empty method is any.
Result<std::optional<NetworkEntry>> next_request(Page& page, const Text& url, const std::string& method,
                                                 Duration within);

}  // namespace hag::browser
