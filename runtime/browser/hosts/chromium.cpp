// A Chromium that hag finds on this machine, starts, and speaks to over a pipe.
#include "runtime/browser/hosts/chromium.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <csignal>

#include "runtime/browser/hosts/flags.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/platform/descriptor.hpp"

namespace hag::browser {
namespace {

// Two browsers would spoil one profile, and the headless shell does not look for another.
Result<platform::Descriptor> claim_profile(const std::filesystem::path& folder) {
  std::error_code problem;
  if (create_directories(folder, problem)) permissions(folder, std::filesystem::perms::owner_all, problem);
  platform::Descriptor claim(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!claim.is_open()) {
    return unavailable(fmt::format("cannot keep the browser's data in {}: {}", folder.string(),
                                   problem ? problem.message() : platform::system_message()));
  }
  if (::flock(claim.number(), LOCK_EX | LOCK_NB) == 0) return claim;
  return unavailable(fmt::format("another browser is using {}", folder.string()),
                     {"give each run a --user-data-dir of its own, or share a session file"});
}

class LocalChromium final : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    const std::string program = HAG_TRY(find_browsers(options())).front();
    if (keeps_state()) claim_ = HAG_TRY(claim_profile(options().user_data_dir));
    std::unique_ptr<net::Process> started =
        HAG_TRY(net::Process::start({.program = program,
                                     .arguments = flags(),
                                     .environment = browser_environment(folder()),
                                     .reads_from = 3,
                                     .writes_to = 4,
                                     .delimiter = '\0'}));
    process_ = started.get();
    return started;
  }

  // It gets time to shut down only if it has cookies to write.
  void hang_up(protocol::Driver& driver) override {
    if (keeps_state()) {
      driver.ask_to_quit();
      process_->wait(std::chrono::seconds(8));
    }
    process_->signal(SIGKILL);
    driver.disconnect();
    process_->wait(std::chrono::seconds(1));
  }

  net::Process* process() override { return process_; }
  bool keeps_state() const override { return !options().user_data_dir.empty(); }

 private:
  std::vector<std::string> flags() const {
    std::error_code ignored;
    const auto profile = keeps_state() ? absolute(options().user_data_dir, ignored) : folder() / "profile";
    std::vector<std::string> own = {"--remote-debugging-pipe", "--user-data-dir=" + profile.string(),
                                    "--no-startup-window"};
    // Any other context is given its proxy when it is made.
    if (const Proxy& proxy = options().proxy; keeps_state() && !proxy.server.empty())
      own.insert(own.end(), {"--proxy-server=" + proxy.server, "--proxy-bypass-list=" + bypass_list(proxy)});
    std::ranges::move(chromium_flags(options(), true), std::back_inserter(own));
    return own;
  }

  net::Process* process_ = nullptr;  // The driver owns it.
  platform::Descriptor claim_;
};

}  // namespace

Result<std::vector<std::string>> find_browsers(const BrowserOptions& options) {
  const std::string wanted =
      options.executable.empty() ? environment_variable("HAG_BROWSER") : options.executable;
  if (!wanted.empty()) {
    if (auto path = net::find_program(wanted)) return std::vector{*path};
    return unavailable(fmt::format("cannot find the browser {}", quote(wanted)),
                       {"give --browser or HAG_BROWSER the path of a Chromium, or its name on PATH"});
  }
  std::vector<std::string> names = {
      "chromium-headless-shell", "chrome-headless-shell", "chromium",       "chromium-browser",
      "google-chrome",           "google-chrome-stable",  "microsoft-edge", "microsoft-edge-stable"};
  // The shells lack plug-ins and `window.chrome`, which pages look for.
  if (options.stealth) std::rotate(names.begin(), names.begin() + 2, names.end());
  std::vector<std::string> found;
  for (const std::string& name : names) {
    if (options.headed && name.ends_with("shell")) continue;
    if (auto path = net::find_program(name)) found.push_back(std::move(*path));
  }
  if (!found.empty()) return found;
  return unavailable("cannot find a browser on PATH",
                     {fmt::format("install Chromium; on Debian: apt-get install {}",
                                  options.headed ? "chromium" : "chromium-headless-shell"),
                      "or name one with --browser or HAG_BROWSER"});
}

std::shared_ptr<Host> chromium_host(const BrowserOptions& options, const std::filesystem::path& folder) {
  return std::make_shared<LocalChromium>(options, folder);
}

}  // namespace hag::browser
