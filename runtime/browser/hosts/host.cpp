#include "runtime/browser/hosts/host.hpp"

#include <csignal>
#include <cstdlib>

#include "runtime/browser/launch.hpp"

namespace hag::browser {
namespace {

Result<std::filesystem::path> make_temporary_folder() {
  std::error_code problem;
  std::string pattern = std::filesystem::temp_directory_path(problem) / "hag-XXXXXX";
  if (!problem && ::mkdtemp(pattern.data()) != nullptr) return pattern;
  return unavailable("cannot make a temporary folder for the browser: " +
                         (problem ? problem.message() : std::generic_category().message(errno)),
                     {"set TMPDIR to a folder that has room"});
}

class LocalChromium : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<net::Channel>> connect() override {
    std::unique_ptr<net::Process> started = HAG_TRY(launch(options(), folder()));
    process_ = started.get();
    return started;
  }

  // Nothing of it is worth saving, so it gets no time to shut down.
  void hang_up(cdp::Connection& connection) override {
    process_->signal(SIGKILL);
    connection.stop();
    process_->wait(std::chrono::seconds(1));
  }

  net::Process* process() override { return process_; }

 private:
  net::Process* process_ = nullptr;  // The connection owns it.
};

class RunningBrowser : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<net::Channel>> connect() override { return browser::connect(options()); }
};

}  // namespace

Host::Host(BrowserOptions options, std::filesystem::path folder)
    : options_(std::move(options)), folder_(std::move(folder)) {}

// A process that is being killed may still add a file.
Host::~Host() {
  std::error_code problem;
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::filesystem::remove_all(folder_, problem);
    if (!problem) return;
    std::this_thread::sleep_for(Duration(5));
  }
}

Result<std::shared_ptr<Host>> choose_host(const BrowserOptions& options) {
  const std::filesystem::path folder = HAG_TRY(make_temporary_folder());
  if (!options.cdp_url.empty()) return std::make_shared<RunningBrowser>(options, folder);
  return std::make_shared<LocalChromium>(options, folder);
}

}  // namespace hag::browser
