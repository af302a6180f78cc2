// A browser that someone else has started, and will end.
#include <fmt/format.h>

#include "runtime/browser/hosts/host.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

Result<std::string> websocket_address(const std::string& url, const Deadline& deadline) {
  const size_t query = std::min(url.find('?'), url.size());
  std::string root = url.substr(0, query);
  if (root.ends_with('/')) root.pop_back();
  const std::string path = root.ends_with("/json/version") ? root : root + "/json/version";
  const net::HttpResponse response = HAG_TRY(net::fetch({.url = path + url.substr(query)}, deadline));
  const std::string address =
      parse_value(response.body).value_or(Value())["webSocketDebuggerUrl"].text_or_empty();
  if (!address.empty()) return address;
  return unavailable(fmt::format("{} answered with status {}, and names no browser",
                                 net::parse_url(path).value_or(net::Url()).shown(), response.status),
                     {"start Chromium with --remote-debugging-port, and give that port's address"});
}

class RunningBrowser final : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    return connect_to(options().cdp_url, options().cancellation);
  }
};

}  // namespace

Result<std::unique_ptr<net::Channel>> connect_to(const std::string& address,
                                                 const Cancellation& cancellation) {
  const Deadline deadline(std::chrono::seconds(30), cancellation);
  const std::string scheme = lower_ascii(address.substr(0, address.find("://")));
  if (scheme == "ws" || scheme == "wss") return net::connect_websocket(address, {}, deadline);
  if (scheme != "http" && scheme != "https") {
    return usage_error("a browser's address must start with http://, https://, ws:// or wss://");
  }
  return net::connect_websocket(HAG_TRY(websocket_address(address, deadline)), {}, deadline);
}

std::shared_ptr<Host> running_host(const BrowserOptions& options, const std::filesystem::path& folder) {
  return std::make_shared<RunningBrowser>(options, folder);
}

}  // namespace hag::browser
