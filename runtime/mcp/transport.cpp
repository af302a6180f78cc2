#include "runtime/mcp/transport.hpp"

#include <fmt/format.h>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::mcp {

Value::List messages_in(std::string_view text) {
  const Value value = parse_value(text).value_or(Value());
  Value::List messages = value.is(Value::Type::list) ? value.as_list() : Value::List{value};
  std::erase_if(messages, [](const Value& message) { return message.find("jsonrpc") == nullptr; });
  return messages;
}

Value response_to_server(const Value& message) {
  if (message["method"].is_null() || message["id"].is_null()) return {};
  Value::Object response{{"jsonrpc", "2.0"}, {"id", message["id"]}};
  if (message["method"] == Value("ping")) {
    response.emplace_back("result", Value::Object{});
  } else {
    response.emplace_back("error", Value::Object{{"code", -32601}, {"message", "Method not found"}});
  }
  return response;
}

tl::unexpected<Error> no_answer(const Deadline& deadline) {
  if (deadline.is_cancelled()) return interrupted();
  const auto tenths = std::chrono::round<std::chrono::duration<int, std::deci>>(deadline.limit()).count();
  return unavailable(fmt::format("did not answer within {} s", format_number(tenths / 10.0)));
}

Error as_lost(Error error) {
  if (error.kind != ErrorKind::interrupted) error.message = "failed: " + error.message;
  return net::as_unavailable(std::move(error));
}

Error as_refused(int status) {
  Error error{ErrorKind::unavailable, fmt::format("answered with status {}", status)};
  if (status == 401 || status == 403) {
    error.hints.emplace_back(R"(give it credentials, as in headers: {"Authorization": "Bearer …"})");
  }
  return error;
}

Deadline brief_deadline() {
  return {std::chrono::seconds(1), {}};
}

}  // namespace hag::mcp
