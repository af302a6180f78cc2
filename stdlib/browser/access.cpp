// Built-in functions for what a page is given: the clipboard, permissions, and scripts that run before its
// own.
#include <fmt/format.h>

#include <hag/json.hpp>

#include "runtime/browser/clipboard.hpp"
#include "runtime/browser/context/bindings.hpp"
#include "runtime/browser/setup/preludes.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib::browsing {
namespace {

bool carries_secret(const Call& call, const Value& value) {
  return holds_secret(value) || holds_secret(call.options.secrets, dump_value(value));
}

}  // namespace

Result<Value> clipboard(const Call& call) {
  browser::Context& context = call.page->context();
  return HAG_TRY(browser::read_clipboard(context, context.deadline(call.time_allowed)));
}

Result<Value> set_clipboard(const Call& call) {
  browser::Context& context = call.page->context();
  if (context.clipboard.is_public() && carries_secret(call, call.arguments[0])) {
    return usage_error("a secret may not go on a clipboard that other programs can read",
                       {"run this script without --headed and --cdp-url"});
  }
  HAG_TRY(
      browser::write_clipboard(context, call.arguments[0].as_text(), context.deadline(call.time_allowed)));
  return Value();
}

Result<Value> set_permissions(const Call& call) {
  browser::Context& context = call.page->context();
  const std::string origin = HAG_TRY(browser::origin_given(call.arguments[1].text_or_empty()));
  for (const auto& [name, answer] : call.arguments[0].as_object()) {
    if (!answer.is_null() && !answer.is(Value::Type::boolean))
      return usage_error(fmt::format("the permission {} must be true, false or null, not {}", quote(name),
                                     type_name(answer.type())));
    const protocol::Permission permission{
        name, answer.is_null() ? std::nullopt : std::optional(answer.is_true()), origin};
    const Result<void> set =
        context.driver().set_permission(context.state(), permission, context.deadline(call.time_allowed));
    if (!set && set.error().code == ErrorCode::refused) {
      return usage_error(
          fmt::format("the browser has no permission {}", quote(name)),
          {"it knows such names as camera, clipboard-read, geolocation, microphone and notifications"});
    }
    HAG_TRY(set);
  }
  HAG_TRY(catch_up(call));
  return Value();
}

Result<Value> init_script(const Call& call) {
  const Value& values = call.arguments[1];
  HAG_TRY(check_depth(values));
  if (browser::holds_locator(values))
    return usage_error("`init_script` cannot be given a locator, since it runs before there are elements");
  browser::InitScript script{call.arguments[0].as_text(),
                             values.is_null() ? Value::Object() : values.as_object(),
                             call.arguments[2].text_or_empty()};
  // Otherwise every frame of every site would get the secret.
  if (script.origin.empty() && (carries_secret(call, call.arguments[0]) || carries_secret(call, values))) {
    script.origin = call.options.base_url;
    if (script.origin.empty()) {
      return usage_error("`init_script` does not know which site its secret is for",
                         {R"(try: init_script(code, values, "https://example.com"))"});
    }
  }
  browser::Context& context = call.page->context();
  HAG_TRY(browser::add_init_script(context, script, context.deadline(call.time_allowed)));
  return Value();
}

}  // namespace hag::stdlib::browsing
