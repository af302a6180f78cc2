// Cookies in HTTP, by RFC 6265. They have the form of Playwright's storage state.
#pragma once

#include <hag/value.hpp>
#include <optional>

#include "runtime/net/url.hpp"

namespace hag::net {

// The value of a request's Cookie header, with those of the jar that are for its URL.
std::string cookie_header(Value::List jar, const Url& url);

// What a Set-Cookie header from `url` sets, or nothing if it may not. One that removes a cookie has expired.
std::optional<Value> cookie_set_by(std::string_view header, const Url& url);

}  // namespace hag::net
