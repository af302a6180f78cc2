// The ways in which JSON-RPC messages reach an MCP server.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <memory>
#include <string>

#include "runtime/core/deadline.hpp"
#include "runtime/mcp/config.hpp"
#include "runtime/net/http.hpp"

namespace hag::mcp {

struct Message {
  Value body;
  net::Headers headers;  // Only streamable HTTP sends them.
};

struct Answer {
  Value body;       // The response, with its `result` or `error`; null for a notification.
  int refusal = 0;  // The HTTP status, if it was not a success.
  bool lost_session = false;
};

// May be used from several threads. An error's message continues "MCP server `name` …".
class Transport {
 public:
  virtual ~Transport() = default;

  // Sends a message and, if it has an id, waits for its response.
  virtual Result<Answer> exchange(const Message& message, const Deadline& deadline) = 0;
};

// A stream of messages in each direction, on which responses may come in any order.
class Link {
 public:
  virtual ~Link() = default;

  virtual Result<void> send(std::string message, const Deadline& deadline) = 0;
  // Blocks until there is a message, the server goes, or close() is called.
  virtual Result<std::string> receive() = 0;
  // `is_stuck` says that the server has failed to answer, and is not worth waiting for.
  virtual void close(bool is_stuck) = 0;
  // What the server last wrote to its log, if we can see that.
  virtual std::string last_words() { return {}; }
};

Result<std::unique_ptr<Link>> start_process_link(const Config& config);
Result<std::unique_ptr<Link>> open_websocket_link(const Config& config, const Deadline& deadline);
Result<std::unique_ptr<Link>> open_sse_link(const Config& config, const Deadline& deadline);

std::unique_ptr<Transport> make_link_transport(std::unique_ptr<Link> link);
std::unique_ptr<Transport> make_http_transport(const Config& config);

// What the transports share.

// The messages in a text, which may be a batch; none if it is not JSON-RPC.
Value::List messages_in(std::string_view text);

// Our response to a message that is a request from the server, or else null.
Value response_to_server(const Value& message);

// The error for an exchange that ran out of time or was interrupted.
tl::unexpected<Error> no_answer(const Deadline& deadline);

// An error of the network, reworded to follow the server's name.
Error as_lost(Error error);

// The same for an HTTP status that is not a success.
Error as_refused(int status);

// The time for a message that nobody waits on, such as a goodbye.
Deadline brief_deadline();

}  // namespace hag::mcp
