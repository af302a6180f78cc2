// One connection to a browser, with the contexts that it has made.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/protocol/driver.hpp"

namespace hag::browser {

class Host;

class Instance : public std::enable_shared_from_this<Instance> {
 public:
  // Where there are several browsers to choose from, the first that starts. Its first context is being
  // prepared.
  static Result<std::shared_ptr<Instance>> start(const BrowserOptions& options);
  static Result<std::shared_ptr<Instance>> connect(const std::shared_ptr<Host>& host);

  Instance(std::shared_ptr<Host> host, std::unique_ptr<protocol::Driver> driver);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  // Whether this browser can have one more page, which it then counts.
  bool admit_page();
  size_t pages_admitted() const { return pages_admitted_; }
  void prepare_context();
  // A context that has its first tab.
  Result<protocol::ContextPtr> take_context();

  protocol::Driver& driver() { return *driver_; }
  const protocol::Capabilities& capabilities() const { return capabilities_; }
  const std::shared_ptr<Host>& host() const { return host_; }
  const BrowserOptions& options() const;
  std::filesystem::path download_folder() const;

 private:
  Result<protocol::ContextPtr> await_context();
  Error explain_end(bool has_spoken);

  std::shared_ptr<Host> host_;
  protocol::Capabilities capabilities_;
  std::atomic<bool> is_ending_ = false;
  std::atomic<size_t> pages_admitted_ = 0;
  std::unique_ptr<protocol::Driver> driver_;
  std::mutex prepared_mutex_;
  protocol::ContextPtr prepared_;
};

}  // namespace hag::browser
