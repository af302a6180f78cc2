// What a context's pages have sent and received over WebSockets. Nothing is kept unless asked for, or masked.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

using protocol::SocketMessage;

void keep_socket_log(Context& context);

// Oldest first. A failure once the log has dropped any message.
Result<std::vector<SocketMessage>> socket_messages(Context& context, const Text& url);

// The first that fits and that no earlier call has given, or nothing if none comes in time.
Result<std::optional<SocketMessage>> next_socket_message(
    Context& context, const std::function<bool(const SocketMessage&)>& fits, const Deadline& deadline);

}  // namespace hag::browser
