#include "runtime/net/private_network.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "runtime/core/confinement.hpp"
#include "runtime/net/proxy.hpp"

namespace hag::net {
namespace {

// Besides the private ranges: shared, link-local, reserved and multicast ones, and Azure's address for its
// hosts.
constexpr auto private_ipv4_ranges = std::to_array<std::string_view>(
    {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "168.63.129.16/32", "169.254.0.0/16",
     "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"});

// The IPv6 ranges whose addresses stand for an IPv4 one, with the byte at which that starts.
constexpr auto ipv4_carriers = std::to_array<std::pair<std::string_view, size_t>>(
    {{"::ffff:0:0/96", 12}, {"64:ff9b::/96", 12}, {"2002::/16", 2}});

std::function<bool(const Url&)>& exemption() {
  static std::function<bool(const Url&)> is_exempt;
  return is_exempt;
}

tl::unexpected<Error> out_of_bounds() {
  return tl::unexpected(require_privilege(Privilege::private_network).error());
}

}  // namespace

bool is_private_address(const std::string& address) {
  const auto has_it = [&](std::string_view range) { return is_in_range(address, range); };
  if (has_it("0.0.0.0/0")) return std::ranges::any_of(private_ipv4_ranges, has_it);
  for (const auto& [range, start] : ipv4_carriers) {
    if (!has_it(range)) continue;
    std::array<unsigned char, sizeof(in6_addr)> bytes{};
    std::array<char, INET_ADDRSTRLEN> carried{};
    inet_pton(AF_INET6, address.c_str(), bytes.data());
    return is_private_address(inet_ntop(AF_INET, &bytes.at(start), carried.data(), carried.size()));
  }
  return !has_it("2000::/3");
}

void exempt_private_hosts(std::function<bool(const Url&)> is_exempt) {
  exemption() = std::move(is_exempt);
}

Result<std::unique_ptr<Socket>> connect_for_script(const Url& url, const std::optional<Url>& proxy,
                                                   const Deadline& deadline) {
  const Url& first = proxy ? *proxy : url;
  if (require_privilege(Privilege::private_network) || (exemption() && exemption()(url)))
    return Socket::connect(first.bare_host(), first.port, deadline);

  const std::vector<std::string> addresses = HAG_TRY(addresses_of(url.bare_host(), deadline));
  if (std::ranges::any_of(addresses, is_private_address)) return out_of_bounds();
  if (proxy) return Socket::connect(proxy->bare_host(), proxy->port, deadline);
  // By number, since a second look-up might give another answer.
  std::unique_ptr<Socket> socket = HAG_TRY(Socket::connect(addresses, url.port, deadline));
  if (socket->is_to_this_machine()) return out_of_bounds();
  return socket;
}

}  // namespace hag::net
