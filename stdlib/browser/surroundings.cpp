// Built-in functions for emulation, cookies and the console.
#include <fmt/format.h>

#include "runtime/browser/logs.hpp"
#include "runtime/browser/setup/cookies.hpp"
#include "runtime/browser/setup/emulation.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib::browsing {
namespace {

Result<std::string> cookie_site(const Call& call) {
  std::string address = call.arguments[2]["url"].text_or_empty();
  if (address.empty()) address = HAG_TRY(call.page->url());
  if (!address.starts_with("http") && call.arguments[2]["url"].is_null()) address = call.options.base_url;
  const auto url = net::parse_typed_url(address);
  if (url && url->scheme.starts_with("http")) return url->origin() + "/";
  return usage_error("`set_cookie` does not know which site the cookie is for",
                     {R"(open the site first, or add {url: "https://example.com"})"});
}

Result<std::string> same_site_in(const std::string& given) {
  for (const std::string known : {"Strict", "Lax", "None"}) {
    if (lower_ascii(given) == lower_ascii(known)) return known;
  }
  return usage_error(R"(the `same_site` of a cookie is "Strict", "Lax" or "None")");
}

double seconds_since_1970(const Value& expiry) {
  if (expiry.is(Value::Type::number)) return expiry.as_number();
  const auto time = std::chrono::system_clock::now() + expiry.as_duration();
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

Result<Value> matches(const Call& call, std::string which) {
  return call.page->read({.kind = Query::Kind::all,
                          .target = call.arguments[0].as_locator(),
                          .argument = std::move(which),
                          .within = call.time_allowed});
}

}  // namespace

Result<Value> emulate(const Call& call) {
  HAG_TRY(check_options(call.arguments[0], browser::emulation_keys()));
  Emulation emulation;
  for (const auto& [key, value] : call.arguments[0].as_object()) {
    const Result<void> read = browser::read_emulation(key, value, emulation);
    if (!read) return usage_error(fmt::format("`{}` {}", key, read.error().message), read.error().hints);
  }
  HAG_TRY(browser::emulate(call.page->context(), emulation));
  HAG_TRY(catch_up(call));
  return Value();
}

Result<Value> cookies(const Call& call) {
  browser::Context& context = call.page->context();
  const Value::List jar = HAG_TRY(browser::read_cookies(context, context.deadline(call.time_allowed)));
  Value::List listed;
  for (const Value& cookie : jar) {
    listed.emplace_back(
        Value::Object{{"name", cookie["name"]},
                      {"value", cookie["value"]},
                      {"domain", cookie["domain"]},
                      {"path", cookie["path"]},
                      {"expires", cookie["expires"].number_or(-1) < 0 ? Value() : cookie["expires"]},
                      {"http_only", cookie["httpOnly"]},
                      {"secure", cookie["secure"]},
                      {"same_site", cookie["sameSite"]}});
  }
  return listed;
}

Result<Value> set_cookie(const Call& call) {
  using enum Value::Type;
  const Value& options = call.arguments[2];
  HAG_TRY(check_fields("set_cookie", options,
                       {{"url", {text}},
                        {"domain", {text}},
                        {"path", {text}},
                        {"expires", {duration, number}},
                        {"http_only", {boolean}},
                        {"secure", {boolean}},
                        {"same_site", {text}}}));
  const Value& given = call.arguments[1];
  const Value value = given.is(number) ? Value(spelling_of(given)) : given;
  Value::Object cookie = {
      {"name", call.arguments[0]},        {"value", value},
      {"domain", options["domain"]},      {"path", options["path"].is_null() ? Value("/") : options["path"]},
      {"httpOnly", options["http_only"]}, {"secure", options["secure"]}};
  if (options["domain"].is_null()) cookie.emplace_back("url", HAG_TRY(cookie_site(call)));
  if (const Value* policy = options.find("same_site"))
    cookie.emplace_back("sameSite", HAG_TRY(same_site_in(policy->as_text())));
  if (const Value* expiry = options.find("expires"))
    cookie.emplace_back("expires", seconds_since_1970(*expiry));

  // The browser drops some cookies without a word.
  browser::Context& context = call.page->context();
  const Deadline deadline = context.deadline(call.time_allowed);
  const Result<void> written = context.driver().set_cookies(context.state(), {Value(cookie)}, deadline);
  if (!written && written.error().kind != ErrorKind::failure) return tl::unexpected(written.error());
  const Value::List jar = HAG_TRY(browser::read_cookies(context, deadline));
  const auto is_it = [&](const Value& one) {
    return one["name"] == call.arguments[0] && one["value"] == value;
  };
  if (std::ranges::any_of(jar, is_it)) return Value();
  return usage_error(
      fmt::format("the browser refused the cookie {}", describe(call.arguments[0])),
      {"a cookie has 4096 bytes at most, no `;` or line break, and has not expired",
       R"(one whose `same_site` is "None", or whose name starts with __Secure- or __Host-, must be `secure`)"});
}

Result<Value> clear_cookies(const Call& call) {
  browser::Context& context = call.page->context();
  const auto name = call.arguments[0].is_null() ? std::nullopt : std::optional(call.arguments[0].as_text());
  HAG_TRY(browser::clear_cookies(context, name, context.deadline(call.time_allowed)));
  return Value();
}

Result<Value> all_matches(const Call& call) {
  return matches(call, "hidden");
}

Result<Value> drawn(const Call& call) {
  return matches(call, "drawn");
}

Result<Value> dialog_messages(const Call& call) {
  // As `page.dialog` does, it waits for what the last step set off.
  HAG_TRY(call.page->read({.kind = Query::Kind::dialog, .within = call.time_allowed}));
  browser::Context& context = call.page->context();
  return context.driver().locked([&] {
    const std::vector<std::string>& messages = context.state().dialog_messages;
    return Value::List(messages.begin(), messages.end());
  });
}

Result<Value> forget_dialog(const Call& call) {
  browser::Context& context = call.page->context();
  context.driver().locked([&] { context.state().dialog_messages.clear(); });
  return Value();
}

Result<Value> console_messages(const Call& call) {
  HAG_TRY(catch_up(call));
  Value::List messages;
  for (const browser::ConsoleEntry& entry : browser::console_log(*call.page)) {
    messages.emplace_back(Value::Object{
        {"level", entry.level}, {"text", entry.text}, {"url", entry.url}, {"line", entry.line}});
  }
  return messages;
}

Result<Value> console_errors(const Call& call) {
  const Value messages = HAG_TRY(console_messages(call));
  Value::List errors;
  for (const Value& message : messages.as_list()) {
    if (message["level"] == "error") errors.push_back(message["text"]);
  }
  return errors;
}

}  // namespace hag::stdlib::browsing
