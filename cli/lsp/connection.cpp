#include "cli/lsp/connection.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <hag/json.hpp>
#include <utility>

#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"
#include "runtime/platform/descriptor.hpp"

namespace hag::cli::lsp {
namespace {

constexpr size_t max_header_bytes = 8192;

tl::unexpected<Error> bad_header(std::string message) {
  return usage_error(std::move(message),
                     {"`hag lsp` is for an editor to start; to check a script, run `hag check`"});
}

}  // namespace

Result<void> Connection::read_more() {
  // A signal may go to another thread, and so not end a read.
  constexpr int milliseconds = 200;
  for (pollfd input{STDIN_FILENO, POLLIN};
       ::poll(&input, 1, milliseconds) == 0 && !interruption_.is_cancelled();) {
  }
  if (interruption_.is_cancelled()) return interrupted();
  std::array<char, 65536> block{};
  const ssize_t count = ::read(STDIN_FILENO, block.data(), block.size());
  if (count == 0) return unavailable("the editor closed standard input");
  if (count < 0 && errno != EINTR)
    return unavailable("cannot read standard input: " + platform::system_message());
  if (count > 0) unread_.append(block.data(), static_cast<size_t>(count));
  return {};
}

Result<size_t> Connection::read_header() {
  constexpr std::string_view ending = "\r\n\r\n";
  constexpr std::string_view field = "\ncontent-length:";
  while (unread_.find(ending) == std::string::npos && unread_.size() <= max_header_bytes)
    HAG_TRY(read_more());
  const size_t size = unread_.find(ending);
  if (size > max_header_bytes)
    return bad_header(fmt::format("a header is over {} KiB", max_header_bytes >> 10));
  const std::string header = '\n' + lower_ascii(unread_.substr(0, size)) + '\r';
  unread_.erase(0, size + ending.size());

  const size_t found = header.find(field);
  if (found == std::string::npos) return bad_header("a header has no Content-Length");
  size_t length = 0;
  const auto [end, problem] =
      std::from_chars(&header[header.find_first_not_of(" \t", found + field.size())], &header.back(), length);
  if (problem != std::errc() || (*end != '\r' && *end != ' '))
    return bad_header("a header's Content-Length is not a number of bytes");
  return length;
}

Result<Value> Connection::receive() {
  size_t length = HAG_TRY(read_header());
  const bool is_too_large = length > max_message_bytes;
  while (unread_.size() < length) {
    if (is_too_large) length -= std::exchange(unread_, {}).size();
    HAG_TRY(read_more());
  }
  Result<Value> message = is_too_large ? failure(fmt::format("it is over {} MiB", max_message_bytes >> 20))
                                       : parse_value(std::string_view(unread_).substr(0, length));
  unread_.erase(0, length);
  if (!message) return failure("cannot read a message: " + message.error().message);
  return message;
}

bool Connection::has_input() const {
  pollfd input{STDIN_FILENO, POLLIN};
  return !unread_.empty() || (::poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

Result<void> Connection::send(Value::Object message) const {
  message.emplace(message.begin(), "jsonrpc", "2.0");
  const std::string body = dump_value(std::move(message));
  return interpreter::write_output(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body),
                                   interruption_);
}

}  // namespace hag::cli::lsp
