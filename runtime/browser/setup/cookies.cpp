#include "runtime/browser/setup/cookies.hpp"

#include <algorithm>

namespace hag::browser {

Result<Value::List> read_cookies(Context& context, const Deadline& deadline) {
  Value::List cookies = HAG_TRY(context.driver().cookies(context.state(), deadline));
  const auto order = [](const Value& cookie) {
    return std::tie(cookie["name"].text_or_empty(), cookie["domain"].text_or_empty(),
                    cookie["path"].text_or_empty());
  };
  std::ranges::sort(cookies, {}, order);
  return cookies;
}

Result<void> clear_cookies(Context& context, const std::optional<std::string>& name,
                           const Deadline& deadline) {
  if (!name) return context.driver().clear_cookies(context.state(), deadline);
  const TabPtr tab = HAG_TRY(context.tab());
  const Value::List cookies = HAG_TRY(read_cookies(context, deadline));
  for (const Value& cookie : cookies) {
    if (cookie["name"] == *name) HAG_TRY(context.driver().delete_cookie(*tab, cookie, deadline));
  }
  return {};
}

}  // namespace hag::browser
