// What HTTP and WebSocket share: the way to a URL's server, and the headers of a request to it.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <optional>

#include "runtime/net/http.hpp"
#include "runtime/net/socket.hpp"
#include "runtime/net/url.hpp"

namespace hag::net {

struct Route {
  Url url;
  std::optional<Url> proxy;
  std::string ca_file;
  bool is_for_script = false;  // See connect_for_script.

  // Plain HTTP is handed to a proxy request by request. All else goes through a tunnel.
  bool is_forwarded() const { return proxy && url.scheme == "http"; }
};

// `scheme` is "http" or "ws", and the URL may have that or its secure form.
Result<Route> route_to(const std::string& url, const std::string& scheme);

// Errors here and below are as in Socket.
Result<std::unique_ptr<Socket>> open_connection(const Route& route, const Deadline& deadline);

// Adds the program's name and the credentials of the URL and the proxy. Refuses what would break out of its
// line.
Result<Headers> complete_headers(const Route& route, Headers headers);

// Turns a bare cause into a whole message.
Error about(const Route& route, Error error);

}  // namespace hag::net
