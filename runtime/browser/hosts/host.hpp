// Where a browser runs: how it is reached, and what must be given back when the run is over.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/cdp/connection.hpp"
#include "runtime/net/process.hpp"

namespace hag::browser {

class Host {
 public:
  // `folder` is a temporary one, which goes with this object.
  Host(BrowserOptions options, std::filesystem::path folder);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host();

  virtual Result<std::unique_ptr<net::Channel>> connect() = 0;
  virtual void hang_up(cdp::Connection& connection) { connection.stop(); }
  // Null if the browser runs elsewhere.
  virtual net::Process* process() { return nullptr; }

  const BrowserOptions& options() const { return options_; }
  const std::filesystem::path& folder() const { return folder_; }
  // On the browser's machine.
  std::filesystem::path download_folder() const { return folder_ / "downloads"; }

 private:
  BrowserOptions options_;
  std::filesystem::path folder_;
};

Result<std::shared_ptr<Host>> choose_host(const BrowserOptions& options);

}  // namespace hag::browser
