// Built-in functions that stub, block, watch and add to a page's requests.
#include "runtime/browser/setup/requests.hpp"

#include <fmt/format.h>

#include "runtime/browser/logs.hpp"
#include "runtime/browser/setup/emulation.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/http.hpp"
#include "runtime/net/media_types.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib::browsing {
namespace {

using Type = Value::Type;

constexpr size_t max_stub_bytes = size_t{50} << 20;

std::string method_in(const Value& given) {
  std::string method = given.text_or_empty();
  for (char& letter : method) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return method;
}

// Null gives an empty text.
Result<std::string> header_text(const std::string& name, const Value& value) {
  if (value.is_null() || value.is(Type::text) || value.is(Type::number)) return spelling_of(value);
  return usage_error(fmt::format("the header {} must be text, not {}", name, type_name(value.type())));
}

// Gives the body's media type.
Result<std::string> read_stub_body(const Call& call, protocol::Stub& stub) {
  const Value& response = call.arguments[1];
  const std::array sources = {response.find("body"), response.find("json"), response.find("file")};
  if (std::ranges::count(sources, nullptr) < 2)
    return usage_error("a stub takes only one of `body`, `json` and `file`");
  if (const Value* json = response.find("json")) {
    HAG_TRY(check_depth(*json));
    stub.body = dump_value(*json);
    return "application/json";
  }
  if (const Value* file = response.find("file")) {
    stub.body = HAG_TRY(read_file(call.folder / file->as_text()));
    return net::content_type(file->as_text());
  }
  stub.body = response["body"].text_or_empty();
  return includes(stub.body, Pattern{R"(^\s*<[a-z!])", "i"}) ? "text/html; charset=utf-8"
                                                             : "text/plain; charset=utf-8";
}

// Names are in lower case.
Result<net::Headers> headers_in(const Value& response) {
  net::Headers checked;
  const Value* headers = response.find("headers");
  if (headers == nullptr) return checked;
  for (const auto& [name, value] : headers->as_object()) {
    const std::string text = HAG_TRY(header_text(name, value));
    HAG_TRY(browser::check_header(name, text));
    checked.emplace_back(lower_ascii(name), text);
  }
  return checked;
}

// All that a stub and a patch have in common.
Result<protocol::Stub> stub_in(const Call& call, const std::string& noun) {
  const Value& response = call.arguments[1];
  protocol::Stub made{as_text_or_pattern(call.arguments[0]), method_in(response["method"])};
  if (const Value* status = response.find("status"))
    made.status = HAG_TRY(whole_number(*status, "the `status` of " + noun, 200, 599));
  if (const Value* times = response.find("times"))
    made.times_left = HAG_TRY(whole_number(*times, "the `times` of " + noun, 1, 1'000'000));
  made.headers = HAG_TRY(headers_in(response));
  return made;
}

Result<void> read_replacements(const Value& given, protocol::Patch& patch) {
  for (const auto& [old, fresh] : given.as_object()) {
    if (old.empty() || !fresh.is(Type::text))
      return usage_error("the `replace` of `patch_response` has a text for each text to be replaced",
                         {R"(as in: {replace: {"Free plan": "Pro plan"}})"});
    patch.replacements.emplace_back(old, fresh.as_text());
  }
  return {};
}

Value described(const browser::NetworkEntry& entry) {
  Value::Object headers;
  for (const auto& [name, value] : entry.request_headers) headers.emplace_back(lower_ascii(name), value);
  return Value::Object{{"method", entry.method},
                       {"url", entry.url},
                       {"type", lower_ascii(entry.type)},
                       {"headers", headers},
                       {"body", entry.request_body},
                       {"status", entry.status != 0 ? Value(entry.status) : Value()},
                       {"error", entry.error.empty() ? Value() : Value(entry.error)}};
}

}  // namespace

Result<Value> stub(const Call& call) {
  const Value& response = call.arguments[1];
  HAG_TRY(check_fields("stub", response,
                       {{"status", {Type::number}},
                        {"headers", {Type::object}},
                        {"body", {Type::text}},
                        {"json"},
                        {"file", {Type::text}},
                        {"method", {Type::text}},
                        {"times", {Type::number}}}));
  protocol::Stub made = HAG_TRY(stub_in(call, "a stub"));
  const std::string type = HAG_TRY(read_stub_body(call, made));
  if (made.body.size() > max_stub_bytes)
    return usage_error(fmt::format("a stub's body may have {} MiB at most", max_stub_bytes >> 20));
  if (net::header_value(made.headers, "content-type").empty())
    made.headers.emplace_back("content-type", type);
  HAG_TRY(browser::add_stub(call.page->context(), std::move(made)));
  return Value();
}

Result<Value> patch_response(const Call& call) {
  const Value& changes = call.arguments[1];
  HAG_TRY(check_depth(changes));
  protocol::Stub made = HAG_TRY(stub_in(call, "a patch"));
  protocol::Patch& patch = made.patch.emplace();
  patch.headers = made.headers;
  if (changes.find("status") != nullptr) patch.status = made.status;
  // A copy that shares nothing, since the driver's thread reads it.
  if (const Value* json = changes.find("json")) patch.json = HAG_TRY(parse_value(dump_value(*json)));
  if (const Value* texts = changes.find("replace")) HAG_TRY(read_replacements(*texts, patch));
  HAG_TRY(browser::add_stub(call.page->context(), std::move(made)));
  return Value();
}

Result<Value> block(const Call& call) {
  HAG_TRY(browser::add_stub(call.page->context(),
                            {.url = as_text_or_pattern(call.arguments[0]), .blocks = true}));
  return Value();
}

Result<Value> unstub(const Call& call) {
  const Value& url = call.arguments[0];
  const auto wanted = url.is_null() ? std::nullopt : std::optional(as_text_or_pattern(url));
  if (HAG_TRY(browser::remove_stubs(call.page->context(), wanted)) > 0 || !wanted) return Value();
  return usage_error(fmt::format("nothing is stubbed or blocked with {}", describe(url)));
}

Result<Value> requests(const Call& call) {
  HAG_TRY(catch_up(call));
  const Text url = call.arguments[0].is_null() ? Text("") : as_text_or_pattern(call.arguments[0]);
  Value::List found;
  const std::vector<browser::NetworkEntry> entries = HAG_TRY(browser::requests_to(*call.page, url));
  std::ranges::transform(entries, std::back_inserter(found), described);
  return found;
}

Result<Value> wait_for_request(const Call& call) {
  const std::string method = method_in(call.arguments[1]);
  const auto found = HAG_TRY(
      browser::next_request(*call.page, as_text_or_pattern(call.arguments[0]), method, call.time_allowed));
  if (found) return described(*found);
  return failure(fmt::format("no {}request for {} was sent within {}", method.empty() ? "" : method + " ",
                             describe(call.arguments[0]), to_string(Value(call.time_allowed))));
}

Result<Value> ignore_requests(const Call& call) {
  browser::ignore_requests(call.page->context(), as_text_or_pattern(call.arguments[0]));
  return Value();
}

Result<Value> throttle(const Call& call) {
  const Value& given = call.arguments[0];
  HAG_TRY(check_fields("throttle", given,
                       {{"offline", {Type::boolean}},
                        {"latency", {Type::duration}},
                        {"download", {Type::number}},
                        {"upload", {Type::number}}}));
  const Duration latency = given["latency"].is_null() ? Duration() : given["latency"].as_duration();
  HAG_TRY(browser::emulate_network(
      call.page->context(),
      {given["offline"].is_true(), latency, given["download"].number_or(-1), given["upload"].number_or(-1)}));
  return Value();
}

Result<Value> set_headers(const Call& call) {
  std::vector<ExtraHeader> headers;
  for (const auto& [name, value] : call.arguments[0].as_object()) {
    const std::string text = HAG_TRY(header_text(name, value));
    headers.push_back({name, text, call.arguments[1].text_or_empty()});
  }
  HAG_TRY(browser::set_headers(call.page->context(), headers));
  return Value();
}

Result<Value> http_auth(const Call& call) {
  const HttpCredentials credentials{call.arguments[0].as_text(), call.arguments[1].as_text(),
                                    call.arguments[2].text_or_empty()};
  HAG_TRY(browser::add_credentials(call.page->context(), credentials));
  return Value();
}

}  // namespace hag::stdlib::browsing
