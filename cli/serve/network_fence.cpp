#include "cli/serve/network_fence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/agent/policy.hpp"
#include "runtime/net/private_network.hpp"

namespace hag::cli::serve {

Result<void> check_can_be_fenced(const BrowserOptions& browser) {
  const char* obstacle = !browser.cdp_url.empty()               ? "a browser at --cdp-url"
                         : !browser.grid_url.empty()            ? "a grid's browser"
                         : !browser.proxy.server.empty()        ? "a browser with a --proxy"
                         : browser.engine == Engine::lightpanda ? "Lightpanda"
                                                                : nullptr;
  if (obstacle == nullptr) return {};
  return usage_error(
      fmt::format("hag cannot keep {} off the private network", obstacle),
      {"if jobs may reach that, or a firewall keeps them off it, give --allow private-network"});
}

void exempt_named_hosts(const interpreter::RunOptions& settings) {
  std::vector<std::string> hosts = settings.agent.allowed_hosts;
  if (const std::optional<net::Url> base = net::parse_typed_url(settings.page.base_url);
      base && !base->host.empty()) {
    hosts.push_back(fmt::format("{}:{}", base->host, base->port));
    // A site on its usual port may send its visitors on to HTTPS.
    if (base->authority() == base->host) hosts.push_back(base->host + ":443");
  }
  net::exempt_private_hosts([hosts](const net::Url& url) { return agent::is_listed(url, hosts); });
}

Result<void> NetworkFence::surround(BrowserOptions& browser) {
  // That service's browsers are not on this network.
  if (browser.hyperbrowser) return {};
  proxy_ = HAG_TRY(net::SocksProxy::start([this](const Error& error) { note(error); }));
  browser.proxy = {.server = proxy_->address()};
  // WebRTC would go round a proxy. The headless shell takes the first switch, and Chrome the second.
  browser.arguments.insert(browser.arguments.end(),
                           {"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
                            "--webrtc-ip-handling-policy=disable_non_proxied_udp"});
  return {};
}

void NetworkFence::note(const Error& error) {
  constexpr size_t most_reasons = 5;
  const std::string reason =
      secrets_.mask(error.message + (error.hints.empty() ? "" : "; " + error.hints.front()));
  const std::lock_guard lock(mutex_);
  if (reasons_.size() == most_reasons || std::ranges::count(reasons_, reason) > 0) return;
  reasons_.push_back(reason);
  listener_(Note{reason});
}

Value NetworkFence::explained(Value problem) const {
  const std::lock_guard lock(mutex_);
  if (problem.is_null() || reasons_.empty()) return problem;
  Value::List hints = problem["hints"].list_or_empty();
  hints.insert(hints.end(), reasons_.begin(), reasons_.end());
  std::erase_if(problem.edit_object(), [](const auto& field) { return field.first == "hints"; });
  problem.edit_object().emplace_back("hints", std::move(hints));
  return problem;
}

}  // namespace hag::cli::serve
