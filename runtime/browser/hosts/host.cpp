#include "runtime/browser/hosts/host.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/browser/hosts/flags.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/temporary.hpp"
#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/cdp.hpp"

namespace hag::browser {
namespace {

Result<void> check_proxy(const BrowserOptions& options) {
  const Proxy& proxy = options.proxy;
  if (proxy.server.empty()) return {};
  if (!includes(proxy.server, Pattern{R"(^(https?|socks[45])://[\w.:\[\]-]+$)", ""})) {
    return usage_error("a proxy's address is written http://HOST:PORT",
                       {"it may also start with https://, socks4:// or socks5://"});
  }
  if (proxy.server.starts_with("socks") && !proxy.user.empty())
    return usage_error("Chromium cannot give a password to a SOCKS proxy");
  if (options.hyperbrowser) {
    return usage_error("Hyperbrowser sets its browsers' proxy itself",
                       {"give it the session options useProxy and proxyServer"});
  }
  return {};
}

Result<void> check_arguments(const BrowserOptions& options) {
  for (const std::string& argument : options.arguments) {
    if (includes(argument, Pattern{"^--?(user-data-dir|remote-debugging-pipe)", ""})) {
      return usage_error(
          fmt::format("hag sets the browser's {} itself", argument.substr(0, argument.find('='))),
          {"to keep a profile, give --user-data-dir to hag"});
    }
  }
  const char* launching = !options.user_data_dir.empty() ? "--user-data-dir" : "--browser-arg";
  const bool is_launched = options.arguments.empty() || options.cdp_url.empty();
  if (is_launched && (options.user_data_dir.empty() || !is_remote(options))) return {};
  return usage_error(fmt::format("{} is for a browser that hag launches", launching));
}

}  // namespace

Host::Host(BrowserOptions options, std::filesystem::path folder)
    : options_(std::move(options)), folder_(std::move(folder)) {}

// A process that is being killed may still add a file.
Host::~Host() {
  if (is_remote(options_)) remove_folder(download_folder());  // It may be here after all.
  remove_folder(folder_);
}

std::filesystem::path Host::download_folder() const {
  if (!is_remote(options_)) return folder_ / "downloads";
  return "/tmp/" + folder_.filename().string() + "-downloads";
}

// Lightpanda may also be behind an address.
protocol::Capabilities Host::capabilities() const {
  if (options_.engine != Engine::lightpanda) return {};
  return {.name = "Lightpanda", .has_layout = false, .has_tabs = false, .has_downloads = false};
}

Result<std::unique_ptr<protocol::Driver>> Host::driver_on(
    Result<std::unique_ptr<net::Channel>> channel) const {
  if (!channel) return tl::unexpected(channel.error());
  return cdp::make_driver(std::move(*channel),
                          {.capabilities = capabilities(),
                           .download_folder = download_folder().string(),
                           .proxy_server = options_.proxy.server,
                           .proxy_bypass = bypass_list(options_.proxy),
                           .viewport = options_.window_size.value_or(protocol::Screen().viewport),
                           .shares_context = keeps_state(),
                           .is_stealthy = options_.stealth});
}

bool is_remote(const BrowserOptions& options) {
  return !options.cdp_url.empty() || !options.grid_url.empty() || options.hyperbrowser;
}

Result<void> check_options(const BrowserOptions& options) {
  const std::array places = {!options.cdp_url.empty(), !options.grid_url.empty(),
                             options.hyperbrowser.has_value()};
  if (std::ranges::count(places, true) > 1)
    return usage_error("--cdp-url, --grid and --hyperbrowser each name a browser", {"give only one of them"});
  if (!options.grid_url.empty() && !includes(options.grid_url, Pattern{"^https?://[^/]", "i"}))
    return usage_error("a grid's address must start with http:// or https://");
  if (options.engine == Engine::lightpanda &&
      (places[1] || places[2] || options.headed || options.stealth || !options.user_data_dir.empty())) {
    return usage_error(
        "Lightpanda goes with none of --grid, --hyperbrowser, --headed, --stealth and --user-data-dir");
  }
  HAG_TRY(check_proxy(options));
  return check_arguments(options);
}

Result<std::shared_ptr<Host>> choose_host(const BrowserOptions& options) {
  HAG_TRY(check_options(options));
  if (!is_remote(options) && options.engine == Engine::chromium) return chromium_host(options);
  const std::filesystem::path folder = HAG_TRY(make_temporary_folder());
  if (options.hyperbrowser) return hyperbrowser_host(options, folder);
  if (!options.grid_url.empty()) return grid_host(options, folder);
  if (!options.cdp_url.empty()) return running_host(options, folder);
  return lightpanda_host(options, folder);
}

std::vector<std::string> browser_environment(const std::filesystem::path& folder) {
  std::vector<std::string> variables = {"TMPDIR=" + folder.string()};
  for (const std::string& entry : current_environment()) {
    const std::string_view variable = entry;
    if (!variable.starts_with("TMPDIR=") && !variable.starts_with("HAG_")) variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace hag::browser
