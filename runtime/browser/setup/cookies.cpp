#include "runtime/browser/setup/cookies.hpp"

#include <algorithm>

#include "runtime/core/text.hpp"
#include "runtime/net/cookies.hpp"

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

Result<void> accept_cookies(Context& context, const net::Url& url, const net::Headers& headers,
                            const Deadline& deadline) {
  for (const auto& [name, value] : headers) {
    const std::optional<Value> cookie =
        lower_ascii(name) == "set-cookie" ? net::cookie_set_by(value, url) : std::nullopt;
    if (!cookie) continue;
    const Result<void> set = context.driver().set_cookies(context.state(), {*cookie}, deadline);
    if (!set && set.error().code != ErrorCode::refused) return tl::unexpected(set.error());
  }
  return {};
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
