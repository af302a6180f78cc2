// Built-in functions that make HTTP requests. They come from hag, and can share a page's cookies.
#include "runtime/net/http.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/setup/cookies.hpp"
#include "runtime/core/encoding.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/content_coding.hpp"
#include "runtime/net/cookies.hpp"
#include "runtime/net/pacer.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/functions/urls.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

constexpr int max_redirects = 10;

Result<const Value::Object*> object_option(const Value& options, const char* name) {
  static const Value::Object none;
  const Value& option = options[name];
  if (option.is_null()) return &none;
  if (!option.is(Value::Type::object)) return wrong_type(fmt::format("`{}`", name), "an object", option);
  return &option.as_object();
}

Result<net::Url> target_of(const Call& call, const Value& address) {
  const std::string& text = address.as_text();
  std::optional<net::Url> url = net::parse_typed_url(text);
  if (text.starts_with('/')) {
    std::string base = call.options.base_url;
    if (base.empty()) return usage_error(fmt::format("{} needs --base-url", describe(address)));
    if (base.ends_with('/')) base.pop_back();
    url = net::parse_typed_url(base + text);
  }
  if (url && (url->scheme == "http" || url->scheme == "https")) return std::move(*url);
  return failure(fmt::format("{} is not an http or https URL", describe(address)));
}

Result<net::HttpRequest> request_from(std::string method, const Value& options) {
  net::HttpRequest request{.method = std::move(method)};
  for (const auto& [name, value] : *HAG_TRY(object_option(options, "headers"))) {
    if (!value.is(Value::Type::text) && !value.is(Value::Type::number))
      return wrong_type(fmt::format("the header `{}`", name), "text", value);
    request.headers.emplace_back(name, spelling_of(value));
  }
  const auto has = [&](const char* name) { return options.find(name) != nullptr ? 1 : 0; };
  if (has("json") + has("form") + has("body") > 1)
    return usage_error("give only one of `json`, `form` and `body`");
  const char* type = nullptr;
  if (has("json") != 0) {
    HAG_TRY(check_depth(options["json"]));
    request.body = dump_value(options["json"]);
    type = "application/json";
  } else if (has("form") != 0) {
    const Value::Object* fields = HAG_TRY(object_option(options, "form"));
    request.body = HAG_TRY(encode_fields(*fields));
    type = "application/x-www-form-urlencoded";
  } else if (has("body") != 0) {
    if (!options["body"].is(Value::Type::text)) return wrong_type("`body`", "text", options["body"]);
    request.body = options["body"].as_text();
    type = "text/plain; charset=utf-8";
  }
  if (type != nullptr && net::header_value(request.headers, "Content-Type").empty())
    request.headers.emplace_back("Content-Type", type);
  return request;
}

Value joined_headers(const net::Headers& given) {
  Value::Object headers;
  for (const auto& [written, value] : given) {
    const std::string name = lower_ascii(written);
    const auto earlier = std::ranges::find(headers, name, &Value::Object::value_type::first);
    if (earlier == headers.end()) {
      headers.emplace_back(name, value);
    } else {
      earlier->second.edit_text() += (name == "set-cookie" ? "\n" : ", ") + value;
    }
  }
  return headers;
}

Result<Value> answer_from(const net::Url& url, net::HttpResponse response) {
  Value headers = joined_headers(response.headers);
  response.body =
      HAG_TRY(net::decoded_body(std::move(response.body), headers["content-encoding"].text_or_empty()));
  const std::string type = lower_ascii(net::header_value(response.headers, "Content-Type"));
  static const RE2 charset(R"(charset="?([\w-]+))");
  // As for a browser, Latin-1 means Windows-1252.
  if (std::string name; RE2::PartialMatch(type, charset, &name) && name != "utf-8")
    response.body =
        to_utf8(response.body, name == "iso-8859-1" ? "windows-1252" : name).value_or(response.body);
  const bool is_json = type.find("json") != std::string::npos;
  Value json = is_json ? parse_value(response.body).value_or(Value()) : Value();
  return Value::Object{{"url", url.text()},
                       {"status", response.status},
                       {"headers", std::move(headers)},
                       {"body", std::move(response.body)},
                       {"json", std::move(json)}};
}

// As a browser would, except that no header goes on to another origin.
void follow_redirect(net::HttpRequest& request, int status, bool leaves_origin) {
  const bool becomes_get =
      (status == 303 && request.method != "HEAD") || (status < 303 && request.method == "POST");
  if (becomes_get) {
    request.method = "GET";
    request.body.clear();
  }
  std::erase_if(request.headers, [&](const auto& header) {
    return lower_ascii(header.first) == "content-type" ? becomes_get : leaves_origin;
  });
}

// The context whose cookies the request shares, or null.
Result<browser::Context*> cookie_keeper(const Call& call, const Value& wanted,
                                        const net::HttpRequest& request) {
  if (!wanted.is_null() && !wanted.is(Value::Type::boolean))
    return wrong_type("`cookies`", "a boolean", wanted);
  if (!wanted.is_true()) return nullptr;
  if (!net::header_value(request.headers, "Cookie").empty())
    return usage_error("give only one of `cookies` and the header Cookie");
  Page* page = call.page != nullptr ? call.page : HAG_TRY(call.open_page());
  // The answer to the last step may yet set one.
  HAG_TRY(browser::await_effects(
      page->context(), {}, page->context().deadline(std::min(call.time_allowed, call.options.timeout))));
  return &page->context();
}

Result<net::HttpResponse> send_hop(const Call& call, net::HttpRequest request, const net::Url& url,
                                   bool has_secret, browser::Context* keeper, const Deadline& deadline) {
  request.url = url.text();
  const std::string cookies =
      keeper != nullptr ? net::cookie_header(HAG_TRY(browser::read_cookies(*keeper, deadline)), url) : "";
  if (!cookies.empty()) request.headers.emplace_back("Cookie", cookies);
  const Secrets& secrets = call.options.secrets;
  HAG_TRY(call.may_request(
      request.url, has_secret || holds_secret(secrets, request.url) || holds_secret(secrets, cookies)));
  Result<net::HttpResponse> response = net::fetch(request, deadline);
  // A server that is down is like a page that will not load.
  if (!response && response.error().kind == ErrorKind::unavailable)
    return failure(response.error().message, response.error().hints);
  if (response && keeper != nullptr)
    HAG_TRY(browser::accept_cookies(*keeper, url, response->headers, deadline));
  return response;
}

Result<Value> send_request(const Call& call, std::string method, const Value& address, const Value& options) {
  HAG_TRY(check_options(options, {"headers", "query", "json", "form", "body", "cookies"}));
  net::Url url = HAG_TRY(target_of(call, address));
  const Value::Object* query = HAG_TRY(object_option(options, "query"));
  if (!query->empty()) HAG_TRY(set_query(url, *query));
  net::HttpRequest request = HAG_TRY(request_from(std::move(method), options));
  request.is_for_script = true;
  browser::Context* keeper = HAG_TRY(cookie_keeper(call, options["cookies"], request));

  const Secrets& secrets = call.options.secrets;
  const bool has_secret_body = options.is_secret() || holds_secret(options["json"]) ||
                               holds_secret(options["form"]) || holds_secret(secrets, request.body);
  bool has_secret = address.is_secret() || holds_secret(options) || has_secret_body;
  if (net::Pacer* pacer = net::Pacer::of_thread())
    HAG_TRY(pacer->wait_for_turn(url.text(), call.options.cancellation));
  const Deadline deadline(call.time_allowed, call.options.cancellation);
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    net::HttpResponse response = HAG_TRY(send_hop(call, request, url, has_secret, keeper, deadline));
    const int status = response.status;
    const std::string location = net::header_value(response.headers, "Location");
    const bool is_redirect =
        ((status >= 301 && status <= 303) || status == 307 || status == 308) && !location.empty();
    const auto next = is_redirect ? net::resolve_url(url, location) : std::nullopt;
    if (!next || (next->scheme != "http" && next->scheme != "https"))
      return answer_from(url, std::move(response));
    const bool leaves_origin = next->origin() != url.origin();
    follow_redirect(request, status, leaves_origin);
    if (leaves_origin) has_secret = has_secret_body && !request.body.empty();
    url = *next;
  }
  return failure(fmt::format("{} redirects more than {} times", url.shown(), max_redirects));
}

}  // namespace

Result<Value> http_get(const Call& call) {
  return send_request(call, "GET", call.arguments[0], call.arguments[1]);
}

Result<Value> http_post(const Call& call) {
  return send_request(call, "POST", call.arguments[0], call.arguments[1]);
}

Result<Value> http_request(const Call& call) {
  std::string method = call.arguments[0].as_text();
  std::ranges::transform(method, method.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  if (method.empty() ||
      !std::ranges::all_of(method, [](char letter) { return letter >= 'A' && letter <= 'Z'; }))
    return usage_error(fmt::format("{} is not an HTTP method", describe(call.arguments[0])));
  return send_request(call, std::move(method), call.arguments[1], call.arguments[2]);
}

}  // namespace hag::stdlib
