// Which proxy, if any, the environment names for a URL.
#pragma once

#include <hag/error.hpp>
#include <optional>
#include <string_view>

#include "runtime/net/url.hpp"

namespace hag::net {

// From HTTPS_PROXY or HTTP_PROXY, and NO_PROXY; the lower-case names win. Loopback is never proxied.
Result<std::optional<Url>> proxy_for(const Url& url);

// Whether a NO_PROXY list covers the URL. Entries are "*", domains, addresses and ranges, with or without a
// port.
bool is_exempt(const Url& url, std::string_view list);

}  // namespace hag::net
