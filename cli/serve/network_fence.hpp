// Keeps a job, and its browser, off loopback and the private network.
#pragma once

#include <mutex>

#include "interpreter/runner/runner.hpp"
#include "runtime/net/socks_proxy.hpp"

namespace hag::cli::serve {

// A usage error for a browser whose connections hag cannot see.
Result<void> check_can_be_fenced(const BrowserOptions& browser);

// Leaves the hosts that the operator's settings name within reach. Call it before any thread starts.
void exempt_named_hosts(const interpreter::RunOptions& settings);

// It must outlive the browser.
class NetworkFence {
 public:
  NetworkFence(Listener listener, Secrets secrets)
      : listener_(std::move(listener)), secrets_(std::move(secrets)) {}

  // Changes the options so that the browser connects only by way of this.
  Result<void> surround(BrowserOptions& browser);
  // The problem of a job, with hints at the connections that were not made. The browser cannot say why.
  Value explained(Value problem) const;

 private:
  void note(const Error& error);

  Listener listener_;
  Secrets secrets_;
  mutable std::mutex mutex_;
  std::vector<std::string> reasons_;
  std::unique_ptr<net::SocksProxy> proxy_;
};

}  // namespace hag::cli::serve
