// Built-in functions that watch a page's WebSockets.
#include "runtime/browser/sockets.hpp"

#include <fmt/format.h>

#include <hag/json.hpp>

#include "runtime/core/globs.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib::browsing {
namespace {

const char* direction_of(const browser::SocketMessage& message) {
  return message.is_sent ? "sent" : "received";
}

Value message_value(const browser::SocketMessage& message) {
  return Value::Object{{"url", message.url},
                       {"direction", direction_of(message)},
                       {"text", message.is_binary ? Value() : Value(message.data)},
                       {"json", message.is_binary ? Value() : parse_value(message.data).value_or(Value())},
                       {"base64", message.is_binary ? Value(message.data) : Value()}};
}

Text url_or_any(const Value& url) {
  return url.is_null() ? Text("") : as_text_or_pattern(url);
}

}  // namespace

Result<Value> socket_messages(const Call& call) {
  HAG_TRY(catch_up(call));
  const auto messages =
      HAG_TRY(browser::socket_messages(call.page->context(), url_or_any(call.arguments[0])));
  Value::List found;
  std::ranges::transform(messages, std::back_inserter(found), message_value);
  return found;
}

Result<Value> wait_for_socket_message(const Call& call) {
  const Value& options = call.arguments[1];
  // A server may echo, so what the page sent must not pass for the answer.
  const std::string direction = options["direction"].is_null() ? "received" : options["direction"].as_text();
  if (direction != "sent" && direction != "received")
    return usage_error(R"(the `direction` of a message is "sent" or "received")");
  const Text url = url_or_any(options["url"]);
  const Text wanted = as_text_or_pattern(call.arguments[0]);
  const auto fits = [&](const browser::SocketMessage& message) {
    return direction == direction_of(message) && url_matches(message.url, url) &&
           includes(message.is_binary ? "" : message.data, wanted);
  };
  browser::Context& context = call.page->context();
  const auto found =
      HAG_TRY(browser::next_socket_message(context, fits, context.deadline(call.time_allowed)));
  if (found) return message_value(*found);
  return failure(fmt::format("no message with {} was {} within {}", describe(call.arguments[0]), direction,
                             to_string(Value(call.time_allowed))));
}

}  // namespace hag::stdlib::browsing
