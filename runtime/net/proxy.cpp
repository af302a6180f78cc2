#include "runtime/net/proxy.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <array>
#include <charconv>

#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"

namespace hag::net {
namespace {

std::string proxy_variable(const std::string& name) {
  const std::string lower = environment_variable(lower_ascii(name));
  return lower.empty() ? environment_variable(name) : lower;
}

bool covers(std::string_view entry, const Url& url) {
  if (entry == "*" || is_in_range(url.bare_host(), entry)) return true;
  const std::string port = fmt::format(":{}", url.port);
  if (entry.ends_with(port)) entry.remove_suffix(port.size());
  entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
  return !entry.empty() && (url.host == entry || url.host.ends_with(fmt::format(".{}", entry)));
}

}  // namespace

bool is_in_range(const std::string& host, std::string_view range) {
  const int family = host.find(':') == std::string::npos ? AF_INET : AF_INET6;
  const size_t slash = std::min(range.find('/'), range.size());
  std::array<unsigned char, sizeof(in6_addr)> address{};
  std::array<unsigned char, sizeof(in6_addr)> network{};
  if (inet_pton(family, host.c_str(), address.data()) != 1) return false;
  if (inet_pton(family, std::string(range.substr(0, slash)).c_str(), network.data()) != 1) return false;
  size_t bits = address.size() * 8;
  if (slash < range.size()) std::from_chars(range.begin() + slash + 1, range.end(), bits);
  for (size_t bit = 0; bit < std::min(bits, address.size() * 8); ++bit) {
    if (((address[bit / 8] ^ network[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool is_exempt(const Url& url, std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find_first_of(", "));
    if (covers(lower_ascii(entry), url)) return true;
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
  }
  return false;
}

Result<std::optional<Url>> proxy_for(const Url& url) {
  const std::string name = url.scheme == "https" || url.scheme == "wss" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const std::string value = proxy_variable(name);
  if (value.empty() || url.is_loopback() || is_exempt(url, proxy_variable("NO_PROXY"))) return std::nullopt;
  auto proxy = parse_url(value.find("://") == std::string::npos ? "http://" + value : value);
  if (!proxy || proxy->scheme != "http") {
    return unavailable(name + " is not the URL of an HTTP proxy",
                       {"write it as http://[USER:PASSWORD@]HOST:PORT"});
  }
  return proxy;
}

}  // namespace hag::net
