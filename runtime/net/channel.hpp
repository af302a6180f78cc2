// A two-way stream of whole messages: a WebSocket, or a child's pipes.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <string>

#include "runtime/core/deadline.hpp"
#include "runtime/net/http.hpp"

namespace hag::net {

inline constexpr size_t max_message_bytes = size_t{256} << 20;

// One thread receives, while any thread may send or close.
class Channel {
 public:
  virtual ~Channel() = default;

  // Queues the message, and never waits for the other side to read it.
  virtual Result<void> send(std::string message) = 0;

  // Blocks for the next message. Once either side has closed, gives an `unavailable` error.
  virtual Result<std::string> receive() = 0;

  // Wakes a blocked receive(). Messages already queued get a brief chance to leave.
  virtual void close() = 0;
};

// Connects to a ws: or wss: URL. Errors never show the URL's query, which may hold a key.
Result<std::unique_ptr<Channel>> connect_websocket(const std::string& url, const Headers& headers,
                                                   const Deadline& deadline);

}  // namespace hag::net
