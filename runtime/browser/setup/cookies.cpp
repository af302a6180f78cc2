#include "runtime/browser/setup/cookies.hpp"

namespace hag::browser {
namespace {

Params common_fields(const Value& cookie) {
  Params kept;
  for (const char* field :
       {"name", "value", "url", "domain", "path", "expires", "httpOnly", "secure", "sameSite"}) {
    if (!cookie[field].is_null()) kept.emplace_back(field, cookie[field]);
  }
  return kept;
}

Value portable_cookie(const Value& cookie) {
  Params kept = common_fields(cookie);
  if (cookie["sameSite"].is_null()) kept.emplace_back("sameSite", "Lax");
  if (const Value* partition = cookie.find("partitionKey")) {
    kept.emplace_back("partitionKey", (*partition)["topLevelSite"]);
    kept.emplace_back("_crHasCrossSiteAncestor", (*partition)["hasCrossSiteAncestor"]);
  }
  return kept;
}

Value protocol_cookie(const Value& cookie) {
  Params kept = common_fields(cookie);
  if (cookie["partitionKey"].is(Value::Type::text)) {
    kept.emplace_back("partitionKey",
                      Params{{"topLevelSite", cookie["partitionKey"]},
                             {"hasCrossSiteAncestor", cookie["_crHasCrossSiteAncestor"] != Value(false)}});
  }
  return kept;
}

}  // namespace

Result<Value::List> read_cookies(Context& context, const Deadline& deadline) {
  const Value jar =
      HAG_TRY(context.connection().call("", "Storage.getCookies", context.profile().within(), deadline));
  Value::List cookies;
  std::ranges::transform(jar["cookies"].list_or_empty(), std::back_inserter(cookies), portable_cookie);
  const auto order = [](const Value& cookie) {
    return std::tie(cookie["name"].text_or_empty(), cookie["domain"].text_or_empty(),
                    cookie["path"].text_or_empty());
  };
  std::ranges::sort(cookies, {}, order);
  return cookies;
}

Result<void> write_cookies(Context& context, const Value::List& cookies, const Deadline& deadline) {
  Value::List sent;
  std::ranges::transform(cookies, std::back_inserter(sent), protocol_cookie);
  HAG_TRY(context.connection().call("", "Storage.setCookies", context.profile().within({{"cookies", sent}}),
                                    deadline));
  return {};
}

Result<void> clear_cookies(Context& context, const std::optional<std::string>& name,
                           const Deadline& deadline) {
  if (!name) {
    HAG_TRY(context.connection().call("", "Storage.clearCookies", context.profile().within(), deadline));
    return {};
  }
  const TabPtr tab = HAG_TRY(context.tab());
  const Value::List cookies = HAG_TRY(read_cookies(context, deadline));
  for (const Value& cookie : cookies) {
    if (cookie["name"] != *name) continue;
    HAG_TRY(context.connection().call(tab->session, "Network.deleteCookies",
                                      protocol_cookie(cookie).as_object(), deadline));
  }
  return {};
}

}  // namespace hag::browser
