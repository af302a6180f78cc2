#include "runtime/protocol/socket_log.hpp"

#include "runtime/protocol/logs.hpp"

namespace hag::protocol {

void SocketLog::add(SocketMessage message) {
  bytes += message.url.size() + message.data.size();
  messages.push_back(std::move(message));
  for (; messages.size() > max_log_entries || bytes > max_log_bytes; ++dropped) {
    bytes -= messages.front().url.size() + messages.front().data.size();
    messages.pop_front();
  }
}

}  // namespace hag::protocol
