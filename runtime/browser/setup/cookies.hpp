// A context's cookies, in the form that Playwright's storage state has them.
#pragma once

#include "runtime/browser/context/context.hpp"
#include "runtime/net/http.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {

Result<Value::List> read_cookies(Context& context, const Deadline& deadline);

// Takes in what the headers of a response from `url` set. As ever, the browser drops what it does not like.
Result<void> accept_cookies(Context& context, const net::Url& url, const net::Headers& headers,
                            const Deadline& deadline);

// Those of that name, or all.
Result<void> clear_cookies(Context& context, const std::optional<std::string>& name,
                           const Deadline& deadline);

}  // namespace hag::browser
