#include "cli/mcp/connection.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <hag/json.hpp>

#include "runtime/core/text.hpp"

namespace hag::cli::mcp_server {
namespace {

constexpr size_t max_message_bytes = size_t{1} << 20;

platform::Descriptor private_copy_of(int descriptor) {
  return platform::Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

// False if it was stopped first. A signal may go to another thread, and so not end a wait.
bool await_ready(const platform::Descriptor& descriptor, short event, const Cancellation& stop) {
  constexpr int milliseconds = 100;
  for (pollfd waiting{descriptor.number(), event}; ::poll(&waiting, 1, milliseconds) <= 0;) {
    if (stop.is_cancelled() || !descriptor.is_open()) return false;
  }
  return true;
}

}  // namespace

Connection::Connection(Cancellation stop)
    : stop_(std::move(stop)), input_(private_copy_of(STDIN_FILENO)), output_(private_copy_of(STDOUT_FILENO)) {
  const platform::Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  ::dup2(nothing.number(), STDIN_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

Result<void> Connection::read_more() {
  if (!await_ready(input_, POLLIN, stop_) || stop_.is_cancelled()) return interrupted();
  std::array<char, 65536> block{};
  const ssize_t count = ::read(input_.number(), block.data(), block.size());
  if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
    return unavailable("the input has ended");
  if (count > 0) unread_.append(block.data(), static_cast<size_t>(count));
  return {};
}

Result<Value> Connection::receive() {
  while (true) {
    size_t dropped = 0;
    while (unread_.find('\n') == std::string::npos) {
      if (unread_.size() > max_message_bytes) dropped += std::exchange(unread_, {}).size();
      HAG_TRY(read_more());
    }
    const std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    if (dropped + line.size() > max_message_bytes)
      return failure(fmt::format("the message is over {} MiB", max_message_bytes >> 20));
    if (trimmed(line).empty()) continue;
    // The parser's own words would quote the message, which may hold a password.
    const Result<Value> message = parse_value(line);
    return message ? message : failure("the line is not JSON; send one JSON-RPC message on each line");
  }
}

void Connection::send(Value::Object message) {
  message.emplace(message.begin(), "jsonrpc", "2.0");
  const std::string line = dump_value(std::move(message)) + '\n';
  const std::lock_guard lock(sending_);
  for (std::string_view rest = line; !rest.empty();) {
    // A pipe that is ready takes this much without blocking.
    if (!await_ready(output_, POLLOUT, stop_)) return;
    const ssize_t count = ::write(output_.number(), rest.data(), std::min<size_t>(rest.size(), PIPE_BUF));
    if (count < 0 && errno != EINTR && errno != EAGAIN) return stop_.cancel();
    rest.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  }
}

}  // namespace hag::cli::mcp_server
