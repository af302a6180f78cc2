// Where a browser runs: how it is reached, and what must be given back when the run is over.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/net/process.hpp"
#include "runtime/protocol/driver.hpp"

namespace hag::browser {

class Host {
 public:
  // `folder` is a temporary one, which goes with this object.
  Host(BrowserOptions options, std::filesystem::path folder);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host();

  // Starts the browser if need be, and gives a driver that has not been started.
  virtual Result<std::unique_ptr<protocol::Driver>> open_driver() = 0;
  virtual void hang_up(protocol::Driver& driver) { driver.disconnect(); }
  virtual protocol::Capabilities capabilities() const;
  // Null if the browser runs elsewhere.
  virtual net::Process* process() { return nullptr; }
  // Whether pages use the browser's own context, whose cookies and storage outlast the run.
  virtual bool keeps_state() const { return false; }
  // Whether a second page would share that context without anyone having asked for it, and so needs a new
  // browser.
  virtual bool serves_one_page() const { return false; }
  // An error if the browser is on this machine, but is kept from this file of ours.
  virtual Result<void> require_visible(const std::filesystem::path& /*file*/) const { return {}; }
  // A path at which a browser on this machine can read this file or folder.
  virtual Result<std::filesystem::path> hand_over(const std::filesystem::path& file) { return file; }

  const BrowserOptions& options() const { return options_; }
  const std::filesystem::path& folder() const { return folder_; }
  // On the browser's machine.
  std::filesystem::path download_folder() const;

 protected:
  // Speaks the DevTools protocol over the channel, if there is one.
  Result<std::unique_ptr<protocol::Driver>> driver_on(Result<std::unique_ptr<net::Channel>> channel) const;

 private:
  BrowserOptions options_;
  std::filesystem::path folder_;
};

// Whether the browser may be on another machine, with another disk.
bool is_remote(const BrowserOptions& options);

// A usage error for options that contradict each other, or that no browser could take.
Result<void> check_options(const BrowserOptions& options);

Result<std::shared_ptr<Host>> choose_host(const BrowserOptions& options);

// Each is defined in the file that bears its name.
Result<std::shared_ptr<Host>> chromium_host(BrowserOptions options);
std::shared_ptr<Host> running_host(const BrowserOptions& options, const std::filesystem::path& folder);
std::shared_ptr<Host> grid_host(const BrowserOptions& options, const std::filesystem::path& folder);
std::shared_ptr<Host> hyperbrowser_host(const BrowserOptions& options, const std::filesystem::path& folder);
std::shared_ptr<Host> lightpanda_host(const BrowserOptions& options, const std::filesystem::path& folder);

// To the browser at an http, https, ws or wss address.
Result<std::unique_ptr<net::Channel>> connect_to(const std::string& address,
                                                 const Cancellation& cancellation);

// Ours, without hag's secrets, and with a temporary folder that goes when the browser does.
std::vector<std::string> browser_environment(const std::filesystem::path& folder);

}  // namespace hag::browser
