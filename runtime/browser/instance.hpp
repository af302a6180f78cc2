// One browser, with its connection and its temporary folder.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/cdp/connection.hpp"
#include "runtime/cdp/targets.hpp"
#include "runtime/net/process.hpp"

namespace hag::browser {

class Instance {
 public:
  // `process` is the channel itself if the browser is ours, and null if it runs elsewhere.
  Instance(std::unique_ptr<net::Channel> channel, net::Process* process, std::filesystem::path folder,
           Cancellation cancellation);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  void prepare_profile();
  // A context that has its first tab.
  Result<std::shared_ptr<cdp::Profile>> take_profile();

  cdp::Connection& connection() { return connection_; }
  cdp::Targets& targets() { return targets_; }
  std::filesystem::path download_folder() const { return folder_ / "downloads"; }

 private:
  Result<std::shared_ptr<cdp::Profile>> await_profile();
  Error explain_end();

  net::Process* process_;
  std::filesystem::path folder_;
  Cancellation cancellation_;
  std::atomic<bool> has_spoken_ = false;
  std::atomic<bool> is_ending_ = false;
  cdp::Connection connection_;
  cdp::Targets targets_;
  std::shared_ptr<cdp::Profile> prepared_;  // Under the connection's lock.
};

}  // namespace hag::browser
