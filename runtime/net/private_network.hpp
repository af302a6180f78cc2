// Keeps other people's scripts away from this machine's own services, and from those of its network.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/net/socket.hpp"
#include "runtime/net/url.hpp"

namespace hag::net {

// Whether a numeric IPv4 or IPv6 address is anything but one of the public internet.
bool is_private_address(const std::string& address);

// For a confined process: the hosts that stay within reach wherever they are. Call it before any thread
// starts.
void exempt_private_hosts(std::function<bool(const Url&)> is_exempt);

// Connects on a script's behalf to the URL's host, or to `proxy` on the way there. If the process has given
// up the private network, a host that is there is a usage error. What counts is the address that is connected
// to.
Result<std::unique_ptr<Socket>> connect_for_script(const Url& url, const std::optional<Url>& proxy,
                                                   const Deadline& deadline);

}  // namespace hag::net
