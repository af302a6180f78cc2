// What a context's pages wrote to their consoles and asked of the network, within limits.
#pragma once

#include <chrono>
#include <deque>
#include <hag/secrets.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hag::protocol {

using WallTime = std::chrono::system_clock::time_point;

struct ConsoleEntry {
  WallTime time;
  std::string level;  // "error", "warning", "info", "log" or "debug".
  std::string text;
  bool is_uncaught = false;  // An exception, rather than a call of `console`.
  std::string url;           // Of the script, if it is known.
  int line = 0;
};

// Milliseconds from `origin`, which is in seconds on the browser's clock. A phase that did not happen has -1.
struct Timing {
  struct Phase {
    double start = -1;
    double end = -1;
  };

  double origin = 0;
  Phase dns;
  Phase connect;
  Phase tls;
  Phase send;
  double head_received = -1;
};

// One request and its answer. Each hop of a redirect is an entry.
struct NetworkEntry {
  using Headers = std::vector<std::pair<std::string, std::string>>;

  WallTime time;
  std::string id;    // The hops of a redirect share it.
  std::string tab;   // Its id.
  std::string type;  // "Document", "Fetch", "Image"…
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
  std::optional<Timing> timing;

  bool is_finished = false;
  std::string error;  // Such as "net::ERR_CONNECTION_REFUSED".
  // Seconds on the browser's clock.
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
  bool bodies = false;   // Of responses, at a protocol call each.
  bool insists = false;  // On the console, which a stealthy browser otherwise leaves alone: a page can tell.
};

// A driver fills it, under its lock.
struct Logs {
  struct Request : NetworkEntry {
    size_t number = 0;
    bool was_given = false;
  };
  using Entry = std::shared_ptr<Request>;

  void add(ConsoleEntry entry);
  void add(const std::string& id, NetworkEntry request);
  void add_body(NetworkEntry& request, std::string body);

  Secrets secrets;
  LogChoice choice;
  std::deque<ConsoleEntry> console;
  size_t console_bytes = 0;
  std::deque<Entry> network;
  size_t network_bytes = 0;
  size_t requests_seen = 0;
  std::map<std::string, std::weak_ptr<Request>> in_flight;  // By id.
};

}  // namespace hag::protocol
