// One connection to a browser, with the contexts that it has made.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/net/process.hpp"
#include "runtime/protocol/cdp/connection.hpp"
#include "runtime/protocol/cdp/targets.hpp"

namespace hag::browser {

class Host;

class Instance : public std::enable_shared_from_this<Instance> {
 public:
  Instance(std::shared_ptr<Host> host, std::unique_ptr<net::Channel> channel);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  void prepare_profile();
  // A context that has its first tab.
  Result<std::shared_ptr<cdp::BrowserContext>> take_profile();

  cdp::Connection& connection() { return connection_; }
  cdp::Targets& targets() { return targets_; }
  const std::shared_ptr<Host>& host() const { return host_; }
  const BrowserOptions& options() const;
  std::filesystem::path download_folder() const;

 private:
  Result<std::shared_ptr<cdp::BrowserContext>> await_profile();
  Error explain_end();

  std::shared_ptr<Host> host_;
  std::atomic<bool> has_spoken_ = false;
  std::atomic<bool> is_ending_ = false;
  cdp::Connection connection_;
  cdp::Targets targets_;
  std::shared_ptr<cdp::BrowserContext> prepared_;  // Under the connection's lock.
};

}  // namespace hag::browser
