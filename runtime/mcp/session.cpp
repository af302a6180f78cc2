#include "runtime/mcp/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/versions.hpp"

namespace hag::mcp {
namespace {

Value client_info() {
  return Value::Object{{"name", "hag"}, {"version", HAG_VERSION}};
}

std::string as_header(const std::string& text) {
  const bool is_plain = std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }) &&
                        !text.empty() && !text.starts_with(' ') && !text.ends_with(' ') &&
                        !text.starts_with("=?");
  return is_plain ? text : "=?base64?" + to_base64(text) + "?=";
}

// The stateless family has no handshake, so each message says what one would have.
void introduce(const std::string& method, Value::Object& parameters, net::Headers& headers) {
  headers.emplace_back("Mcp-Method", method);
  for (const auto& [name, value] : parameters) {
    if (name == "name") headers.emplace_back("Mcp-Name", as_header(value.text_or_empty()));
  }
  parameters.emplace_back("_meta",
                          Value::Object{{"io.modelcontextprotocol/protocolVersion", stateless_version},
                                        {"io.modelcontextprotocol/clientCapabilities", Value::Object{}},
                                        {"io.modelcontextprotocol/clientInfo", client_info()}});
}

bool wants_stateless(const Answer& answer) {
  const Value& error = answer.body["error"];
  return error["code"] == Value(unsupported_version) &&
         std::ranges::count(error["data"]["supported"].list_or_empty(), Value(stateless_version)) > 0;
}

Result<Value> result_of(const Answer& answer) {
  const Value& error = answer.body["error"];
  const std::string& words = error["message"].text_or_empty();
  // The stateless family answers a request that it has read but cannot serve with 400 or 404.
  const bool was_read = !answer.body["id"].is_null() && !answer.lost_session &&
                        (answer.refusal == 400 || answer.refusal == 404);
  if (answer.refusal != 0 && !was_read) {
    Error refusal = as_refused(answer.refusal);
    if (!words.empty()) refusal.message += ": " + words;
    return tl::unexpected(std::move(refusal));
  }
  if (!error.is_null()) return failure(words.empty() ? dump_value(error) : words);
  return answer.body["result"];
}

}  // namespace

// `initialize` always goes first, since some servers exit on anything else.
Result<void> ClientSession::open(const Deadline& deadline) {
  transport_ = HAG_TRY(open_transport(config_.kind, deadline));
  Answer answer = HAG_TRY(initialize(deadline));
  const bool may_be_legacy = answer.refusal == 400 || answer.refusal == 404 || answer.refusal == 405;
  if (may_be_legacy && answer.body["error"]["code"] != Value(unsupported_version)) {
    if (auto legacy = open_transport(Config::Kind::sse, deadline)) {
      transport_ = std::move(*legacy);
      answer = HAG_TRY(initialize(deadline));
    }
  }
  return settle_version(answer, deadline);
}

// A result with only `requestState` means "ask again with this". The pauses are those of the official SDKs.
Result<Value> ClientSession::request(const std::string& method, const Value::Object& parameters,
                                     const Deadline& deadline, const net::Headers& mirrored) {
  constexpr int max_rounds = 10;
  Value::Object sent = parameters;
  for (int round = 0;; ++round) {
    const Value result = HAG_TRY(request_once(method, sent, deadline, mirrored));
    if (result["resultType"] != "input_required") return result;
    const Value& wanted = result["inputRequests"];
    if (!result["requestState"].is(Value::Type::text) ||
        !(wanted.is_null() || wanted == Value(Value::Object{})))
      return failure("it asks for more input, which hag cannot give");
    if (round == max_rounds)
      return failure(fmt::format("it was not done after {} more requests", max_rounds));
    HAG_TRY(deadline.at_most(Duration(std::min(50 << round, 250))).sleep());
    sent = parameters;
    sent.emplace_back("requestState", result["requestState"]);
  }
}

Result<Value> ClientSession::request_once(const std::string& method, const Value::Object& parameters,
                                          const Deadline& deadline, const net::Headers& mirrored) {
  const Answer answer = HAG_TRY(exchange(method, parameters, deadline, mirrored));
  if (!answer.lost_session) return result_of(answer);
  // The server never took the request, so it is safe to send again.
  const Answer greeting = HAG_TRY(initialize(deadline));
  HAG_TRY(settle_version(greeting, deadline));
  return exchange(method, parameters, deadline, mirrored).and_then(result_of);
}

Result<std::unique_ptr<Transport>> ClientSession::open_transport(Config::Kind kind,
                                                                 const Deadline& deadline) const {
  switch (kind) {
    case Config::Kind::stdio:
      return start_process_link(config_).map(make_link_transport);
    case Config::Kind::sse:
      return open_sse_link(config_, deadline.at_most(config_.timeout)).map(make_link_transport);
    case Config::Kind::websocket:
      return open_websocket_link(config_, deadline.at_most(config_.timeout)).map(make_link_transport);
    case Config::Kind::http:
      break;
  }
  return make_http_transport(config_);
}

Result<Answer> ClientSession::initialize(const Deadline& deadline) {
  return exchange("initialize",
                  {{"protocolVersion", handshake_versions[0]},
                   {"capabilities", Value::Object{}},
                   {"clientInfo", client_info()}},
                  deadline);
}

Result<void> ClientSession::settle_version(const Answer& answer, const Deadline& deadline) {
  std::string agreed(stateless_version);
  if (!wants_stateless(answer)) {
    const auto result = result_of(answer);
    if (!result)
      return tl::unexpected(result.error().kind == ErrorKind::failure ? as_lost(result.error())
                                                                      : result.error());
    agreed = (*result)["protocolVersion"].text_or_empty();
    if (std::ranges::count(handshake_versions, agreed) == 0) {
      return unavailable(
          fmt::format("speaks version {} of the protocol, which hag does not know", quote(agreed)));
    }
  }
  {
    const std::lock_guard lock(mutex_);
    version_ = agreed;
  }
  if (agreed != stateless_version) HAG_TRY(exchange("notifications/initialized", {}, deadline));
  return {};
}

Result<Answer> ClientSession::exchange(const std::string& method, Value::Object parameters,
                                       const Deadline& deadline, const net::Headers& mirrored) {
  const bool is_greeting = method == "initialize";
  const std::string spoken = is_greeting ? "" : version();
  net::Headers headers;
  if (!spoken.empty()) headers.emplace_back("MCP-Protocol-Version", spoken);
  if (spoken == stateless_version) {
    introduce(method, parameters, headers);
    for (const auto& [name, value] : mirrored) headers.emplace_back("Mcp-Param-" + name, as_header(value));
  }
  Value::Object body{{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}};
  const int id = method.starts_with("notifications/") ? 0 : ++last_id_;
  if (id != 0) body.emplace_back("id", id);

  const Deadline limit = deadline.at_most(config_.timeout);
  auto answer = transport_->exchange({std::move(body), std::move(headers)}, limit);
  if (!answer && limit.is_over() && id != 0 && !is_greeting) {
    exchange("notifications/cancelled", {{"requestId", id}, {"reason", "the client stopped waiting"}},
             brief_deadline());
  }
  return answer;
}

std::string ClientSession::version() {
  const std::lock_guard lock(mutex_);
  return version_;
}

}  // namespace hag::mcp
