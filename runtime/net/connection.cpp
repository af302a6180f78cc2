#include "runtime/net/connection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/text.hpp"
#include "runtime/net/private_network.hpp"
#include "runtime/net/proxy.hpp"
#include "runtime/net/response_reader.hpp"

namespace hag::net {
namespace {

std::string basic_authorization(const Url& url) {
  const bool has_password = url.credentials.find(':') != std::string::npos;
  return "Basic " + to_base64(percent_decode(url.credentials) + (has_password ? "" : ":"));
}

Result<void> dig_tunnel(Socket& socket, const Url& proxy, const Url& url, const Deadline& deadline) {
  std::string request = fmt::format("CONNECT {0}:{1} HTTP/1.1\r\nHost: {0}:{1}\r\n", url.host, url.port);
  if (!proxy.credentials.empty()) request += "Proxy-Authorization: " + basic_authorization(proxy) + "\r\n";
  HAG_TRY(socket.write(request + "\r\n", deadline));
  const int status = HAG_TRY(ResponseReader(socket, ResponseReader::Body::none).read_head(deadline)).status;
  if (status / 100 == 2) return {};
  const std::string message = fmt::format("the proxy answered with status {}", status);
  if (status == 407) return unavailable(message, {"give it credentials as http://USER:PASSWORD@HOST:PORT"});
  return status >= 500 ? failure(message) : unavailable(message);
}

Result<void> check_header(const std::string& name, const std::string& value) {
  const auto is_control = [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; };
  if (name.empty() || percent_encode(name, "!#$%&'*+^`|") != name) {
    return unavailable(fmt::format("{} is not a header's name", quote(name)));
  }
  if (std::ranges::any_of(value, is_control)) {
    return unavailable(fmt::format("the header {} holds a line break or control character", name));
  }
  const std::string lower = lower_ascii(name);
  if (lower == "content-length" || lower == "transfer-encoding") {
    return unavailable(fmt::format("the header {} cannot be set", name));
  }
  return {};
}

}  // namespace

Result<Route> route_to(const std::string& url, const std::string& scheme) {
  auto parsed = parse_url(url);
  if (!parsed) return unavailable(fmt::format("expected a URL such as {}s://HOST/PATH", scheme));
  if (parsed->scheme != scheme && parsed->scheme != scheme + "s") {
    return unavailable(
        fmt::format("expected a URL that starts with {0}: or {0}s:, not {1}:", scheme, parsed->scheme));
  }
  auto proxy = HAG_TRY(proxy_for(*parsed));
  return Route{std::move(*parsed), std::move(proxy)};
}

Result<std::unique_ptr<Socket>> open_connection(const Route& route, const Deadline& deadline) {
  const Url& first = route.proxy ? *route.proxy : route.url;
  auto socket = HAG_TRY(route.is_for_script ? connect_for_script(route.url, route.proxy, deadline)
                                            : Socket::connect(first.bare_host(), first.port, deadline));
  if (route.proxy && !route.is_forwarded()) HAG_TRY(dig_tunnel(*socket, *route.proxy, route.url, deadline));
  if (route.url.scheme == "https" || route.url.scheme == "wss") {
    HAG_TRY(socket->start_tls(route.url.bare_host(), route.ca_file, deadline));
  }
  return socket;
}

Result<Headers> complete_headers(const Route& route, Headers headers) {
  for (const auto& [name, value] : headers) HAG_TRY(check_header(name, value));
  const auto supply = [&](const std::string& name, const std::string& value) {
    if (header_value(headers, name).empty()) headers.emplace_back(name, value);
  };
  supply("Host", route.url.authority());
  supply("User-Agent", "hag/" HAG_VERSION);
  if (!route.url.credentials.empty()) supply("Authorization", basic_authorization(route.url));
  if (route.proxy && route.is_forwarded() && !route.proxy->credentials.empty()) {
    supply("Proxy-Authorization", basic_authorization(*route.proxy));
  }
  return headers;
}

Error about(const Route& route, Error error) {
  if (error.kind == ErrorKind::interrupted) return error;
  const std::string by_way_of = route.proxy ? " through the proxy " + route.proxy->authority() : "";
  error.message = fmt::format("cannot reach {}{}: {}", route.url.shown(), by_way_of, error.message);
  return error;
}

}  // namespace hag::net
