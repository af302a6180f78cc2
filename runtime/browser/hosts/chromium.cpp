// A Chromium that hag finds on this machine, starts, and speaks to over a pipe.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <atomic>
#include <csignal>

#include "runtime/browser/hosts/discovery.hpp"
#include "runtime/browser/hosts/flags.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/hosts/remedies.hpp"
#include "runtime/browser/hosts/snap.hpp"
#include "runtime/core/temporary.hpp"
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

class LocalChromium : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    if (keeps_state()) claim_ = HAG_TRY(claim_profile(options().user_data_dir));
    std::unique_ptr<net::Process> started =
        HAG_TRY(net::Process::start({.program = options().executable,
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

// Its folder is one that the snap shares with hag, so the profile and the downloads need no more care.
class SnapChromium final : public LocalChromium {
 public:
  SnapChromium(BrowserOptions options, std::filesystem::path folder, Snap snap)
      : LocalChromium(std::move(options), std::move(folder)), snap_(std::move(snap)) {}

  Result<void> require_visible(const std::filesystem::path& file) const override {
    if (snap_.can_see(file)) return {};
    return failure(fmt::format("cannot open {}: {}", file.string(), snap_limit),
                   {"move it there, or serve its folder with --serve",
                    "or use another browser; " + how_to_install(Need::browser)});
  }

  // Always a copy, since a page would get an empty file in place of one that the snap may not read.
  Result<std::filesystem::path> hand_over(const std::filesystem::path& file) override {
    const std::filesystem::path named = file.has_filename() ? file : file.parent_path();
    const std::filesystem::path copy = folder() / fmt::format("upload-{}", ++uploads_) / named.filename();
    try {
      create_directory(copy.parent_path());
      std::filesystem::copy(file, copy, std::filesystem::copy_options::recursive);
      last_write_time(copy, last_write_time(file));
    } catch (const std::filesystem::filesystem_error& problem) {
      return failure(fmt::format("cannot copy {} to where the browser, a snap, can read it: {}",
                                 file.string(), problem.code().message()));
    }
    return copy;
  }

 private:
  Snap snap_;
  std::atomic<int> uploads_ = 0;
};

}  // namespace

Result<std::shared_ptr<Host>> chromium_host(BrowserOptions options) {
  options.executable = HAG_TRY(find_browsers(options)).front();
  const std::optional<Snap> snap = snap_behind(options.executable);
  if (!snap) {
    const std::filesystem::path folder = HAG_TRY(make_temporary_folder());
    return std::make_shared<LocalChromium>(options, folder);
  }
  std::error_code ignored;
  if (const auto& kept = options.user_data_dir; !kept.empty() && !snap->can_see(absolute(kept, ignored))) {
    return unavailable(
        fmt::format("cannot keep the browser's data in {}: {}", kept.string(), snap_limit),
        {"give --user-data-dir a folder there", "or use another browser; " + how_to_install(Need::browser)});
  }
  const std::filesystem::path folder = HAG_TRY(snap->shared_folder().and_then(make_temporary_folder_in));
  return std::make_shared<SnapChromium>(options, folder, *snap);
}

}  // namespace hag::browser
