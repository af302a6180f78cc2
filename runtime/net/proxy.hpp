// Which proxy, if any, the environment names for a URL.
#pragma once

#include <hag/error.hpp>
#include <optional>
#include <string_view>

#include "runtime/net/url.hpp"

namespace hag::net {

// `range` is an address, with or without a prefix length as in "10.0.0.0/8".
bool is_in_range(const std::string& host, std::string_view range);

// From HTTPS_PROXY or HTTP_PROXY, and NO_PROXY; the lower-case names win. Loopback is never proxied.
Result<std::optional<Url>> proxy_for(const Url& url);

// Whether a NO_PROXY list covers the URL. Entries are "*", domains, addresses and ranges, with or without a
// port.
bool is_exempt(const Url& url, std::string_view list);

}  // namespace hag::net
