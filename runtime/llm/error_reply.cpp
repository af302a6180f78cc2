#include "runtime/llm/error_reply.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::llm {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

// The error's object, wherever the provider puts it, or null.
const Value& error_in(const Value& body) {
  if (body.is(Value::Type::list)) return first_of(body)["error"];
  if (!body["error"].is_null()) return body["error"];
  return first_of(body["choices"])["error"];
}

// The words of a body that is not JSON, such as a proxy's page.
std::string words_in(std::string_view page) {
  std::string words;
  bool is_in_tag = false;
  for (const char byte : page.substr(0, size_t{64} << 10)) {
    if (byte == '<') is_in_tag = true;
    if (!is_in_tag && static_cast<unsigned char>(byte) > ' ') {
      words += byte;
    } else if (!words.empty() && words.back() != ' ') {
      words += ' ';
    }
    if (byte == '>') is_in_tag = false;
  }
  return words.substr(0, words.find_last_not_of(' ') + 1);
}

std::string message_in(const Value& error, const Value& body, const net::HttpResponse& response) {
  for (const Value* place : {&error["message"], &error, &body["message"], &body["detail"]}) {
    if (place->text_or_empty().empty()) continue;
    const std::string& upstream = error["metadata"]["raw"].text_or_empty();  // OpenRouter's
    return upstream.empty() ? place->as_text() : place->as_text() + ": " + upstream;
  }
  if (response.status / 100 == 3) return "it redirects elsewhere, and a key is never sent on";
  return body.is_null() ? words_in(response.body) : dump_value(body);
}

// A number at the start of `text`, in the given unit.
std::optional<Duration> leading_duration(std::string_view text, double milliseconds_each) {
  double number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc() || !(number >= 0)) return {};
  return Duration(std::llround(std::min(number * milliseconds_each, 1e12)));
}

std::optional<Duration> wait_asked(const net::Headers& headers, const Value& error) {
  if (auto wait = leading_duration(net::header_value(headers, "retry-after-ms"), 1)) return wait;
  const std::string after = net::header_value(headers, "retry-after");
  if (auto wait = leading_duration(after, 1000)) return wait;
  if (std::tm date{}; strptime(after.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) != nullptr) {
    return std::chrono::seconds(std::max<std::time_t>(0, timegm(&date) - std::time(nullptr)));
  }
  for (const Value& detail : error["details"].list_or_empty()) {
    if (auto wait = leading_duration(detail["retryDelay"].text_or_empty(), 1000)) return wait;
  }
  return {};
}

// For an error that came with status 200.
int implied_status(const Value& error, std::string_view said) {
  const double code = error["code"].number_or(0);
  if (code >= 400 && code < 600) return static_cast<int>(code);
  if (mentions(said, {"rate_limit"})) return 429;
  return mentions(said, {"server_error", "overloaded", "api_error"}) ? 500 : 400;
}

// `said` is the whole error in lower case: codes, details and message.
ErrorReply::Kind kind_of(int status, std::string_view said, const net::Headers& headers, bool is_googles) {
  if (status == 401 || mentions(said, {"api_key_invalid", "api key not valid", "api key expired"})) {
    return ErrorReply::Kind::bad_key;
  }
  const bool is_quota_spent = is_googles && status == 429 && mentions(said, {"perday", "limit: 0"});
  if (status == 402 || is_quota_spent ||
      mentions(said, {"insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded",
                      "credit balance is too low", "specified api usage limits"})) {
    return ErrorReply::Kind::no_money;
  }
  if (status == 413 ||
      mentions(said, {"context_length_exceeded", "exceed_context_size", "request too large for"}) ||
      (status != 429 &&
       mentions(said, {"prompt is too long", "context length", "context window", "context size",
                       "context limit", "exceeds the maximum number of tokens"}))) {
    return ErrorReply::Kind::too_long;
  }
  if (mentions(said, {"content_policy_violation", "\"content_filter\"", "\"invalid_prompt\"",
                      "\"flagged_input\""})) {
    return ErrorReply::Kind::refused;
  }
  const std::string advice = net::header_value(headers, "x-should-retry");
  const bool usually_passes =
      status == 408 || (status == 409 && !is_googles) || status == 429 || (status >= 500 && status != 501);
  return advice == "true" || (usually_passes && advice != "false") ? ErrorReply::Kind::passing
                                                                   : ErrorReply::Kind::other;
}

}  // namespace

std::optional<ErrorReply> find_error_reply(const net::HttpResponse& response, const Value& body) {
  const Value& error = error_in(body);
  if (response.is_ok() && error.is_null()) {
    if (body.is(Value::Type::object)) return {};
    // A reply that broke off may come whole next time. A web page will not.
    const size_t start = response.body.find_first_not_of(" \t\r\n");
    const bool broke_off = start == std::string::npos || response.body[start] == '{';
    return ErrorReply{broke_off ? ErrorReply::Kind::passing : ErrorReply::Kind::other, response.status,
                      "the answer is not a model's JSON"};
  }
  const std::string message = message_in(error, body, response);
  const std::string said = lower_ascii(error.is_null() ? message : dump_value(error));
  const int status = response.is_ok() ? implied_status(error, said) : response.status;
  return ErrorReply{kind_of(status, said, response.headers, error["status"].is(Value::Type::text)), status,
                    message, wait_asked(response.headers, error)};
}

Concessions concede(Concessions made, const ErrorReply& error_reply) {
  const bool is_about_request =
      error_reply.kind == ErrorReply::Kind::other || error_reply.kind == ErrorReply::Kind::too_long;
  if (!is_about_request || (error_reply.status != 400 && error_reply.status != 422)) return made;
  const std::string said = lower_ascii(error_reply.message);
  made.strict_schemas |= mentions(said, {"schema", "response_format", "strict", "grammar"});
  made.cache_marks |= mentions(said, {"prompt_cache", "cache_control"});
  made.output_limit |= mentions(
      said, {"max_tokens", "max_output_tokens", "maxoutputtokens", "in the completion", "output tokens"});
  return made;
}

}  // namespace hag::llm
