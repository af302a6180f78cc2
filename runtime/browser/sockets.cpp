#include "runtime/browser/sockets.hpp"

#include "runtime/core/globs.hpp"

namespace hag::browser {
namespace {

// Under the lock.
protocol::SocketLog& socket_log_of(Context& context) {
  std::optional<protocol::SocketLog>& log = context.state().sockets;
  return log ? *log : log.emplace();
}

}  // namespace

void keep_socket_log(Context& context) {
  context.driver().locked([&] { socket_log_of(context); });
}

Result<std::vector<SocketMessage>> socket_messages(Context& context, const Text& url) {
  return context.driver().locked([&]() -> Result<std::vector<SocketMessage>> {
    const protocol::SocketLog& log = socket_log_of(context);
    if (log.dropped > 0) {
      return failure("this test has had more messages than its log keeps, so the list would not be whole",
                     {"split the test, or use wait_for_socket_message(…)"});
    }
    std::vector<SocketMessage> found;
    std::ranges::copy_if(log.messages, std::back_inserter(found),
                         [&](const SocketMessage& one) { return url_matches(one.url, url); });
    return found;
  });
}

Result<std::optional<SocketMessage>> next_socket_message(
    Context& context, const std::function<bool(const SocketMessage&)>& fits, const Deadline& deadline) {
  std::optional<SocketMessage> found;
  size_t next = 0;  // Counts those that were dropped too.
  const auto has_come = [&] {
    protocol::SocketLog& log = socket_log_of(context);
    for (next = std::max(next, log.dropped); !found && next < log.dropped + log.messages.size(); ++next) {
      SocketMessage& message = log.messages[next - log.dropped];
      if (fits(message) && !std::exchange(message.was_given, true)) found = message;
    }
    return found.has_value();
  };
  const Result<void> waited = context.driver().wait_until(has_come, deadline);
  if (!waited && waited.error().code != ErrorCode::timed_out) return tl::unexpected(waited.error());
  return found;
}

}  // namespace hag::browser
