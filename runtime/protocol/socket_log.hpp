// The messages that a context's pages and workers have sent and received over WebSockets.
#pragma once

#include <deque>
#include <map>
#include <string>

namespace hag::protocol {

struct SocketMessage {
  std::string url;
  bool is_sent = false;
  bool is_binary = false;
  std::string data;  // In Base64 if it is binary.
  bool was_given = false;
};

// A driver fills it, under its lock. It has the limits of the other logs, past which the oldest messages go.
struct SocketLog {
  void add(SocketMessage message);

  std::map<std::string, std::string> urls;  // Of the open sockets, by id.
  std::deque<SocketMessage> messages;
  size_t bytes = 0;
  size_t dropped = 0;
};

}  // namespace hag::protocol
