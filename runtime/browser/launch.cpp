#include "runtime/browser/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/http.hpp"

namespace hag::browser {
namespace {

Result<std::string> find_browser(const BrowserOptions& options) {
  const std::string wanted =
      options.executable.empty() ? environment_variable("HAG_BROWSER") : options.executable;
  if (!wanted.empty()) {
    if (auto path = net::find_program(wanted)) return *path;
    return unavailable(fmt::format("cannot find the browser {}", quote(wanted)),
                       {"give --browser or HAG_BROWSER the path of a Chromium, or its name on PATH"});
  }
  for (const std::string name : {"chromium-headless-shell", "chrome-headless-shell", "chromium",
                                 "chromium-browser", "google-chrome", "google-chrome-stable"}) {
    if (options.headed && name.ends_with("shell")) continue;
    if (auto path = net::find_program(name)) return *path;
  }
  return unavailable("cannot find a browser on PATH",
                     {fmt::format("install Chromium; on Debian: apt-get install {}",
                                  options.headed ? "chromium" : "chromium-headless-shell"),
                      "or name one with --browser or HAG_BROWSER"});
}

std::vector<std::string> browser_flags(const BrowserOptions& options, const std::filesystem::path& folder) {
  std::vector<std::string> flags = {
      "--remote-debugging-pipe",
      "--user-data-dir=" + (folder / "profile").string(),
      // No window, prompt, service or traffic that a script did not ask for.
      "--no-startup-window",
      "--no-first-run",
      "--no-default-browser-check",
      "--disable-background-networking",
      "--disable-breakpad",
      "--disable-component-update",
      "--disable-component-extensions-with-background-pages",
      "--disable-default-apps",
      "--disable-extensions",
      "--disable-field-trial-config",
      "--disable-hang-monitor",
      "--disable-popup-blocking",
      "--disable-prompt-on-repost",
      "--disable-search-engine-choice-screen",
      "--disable-sync",
      "--password-store=basic",
      "--use-mock-keychain",
      // Every tab runs at full speed, and takes input as soon as it has a document.
      "--allow-pre-commit-input",
      "--disable-back-forward-cache",
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-ipc-flooding-protection",
      "--disable-renderer-backgrounding",
      // The last three spare a frame drawn for each input, and a new frame object for each document.
      "--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate,"
      "DeferRendererTasksAfterInput,UrgentMainFrameForInput,RenderDocument",
      "--enable-features=NetworkServiceInProcess2",
      // Containers have little shared memory.
      "--disable-dev-shm-usage",
      "--force-color-profile=srgb",
  };
  if (!options.headed) {
    flags.insert(flags.end(),
                 {"--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio",
                  // Pages are told that there is a mouse, or they would hide their hover menus.
                  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,"
                  "availablePointerTypes=4"});
  }
  // Chromium refuses to start as root with its sandbox on.
  if (::geteuid() == 0 || environment_variable("HAG_NO_SANDBOX") == "1") flags.emplace_back("--no-sandbox");
  return flags;
}

// Ours, without hag's secrets, and with a temporary folder that goes when the browser does.
std::vector<std::string> browser_environment(const std::filesystem::path& folder) {
  std::vector<std::string> variables = {"TMPDIR=" + folder.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("TMPDIR=") && !variable.starts_with("HAG_")) variables.emplace_back(variable);
  }
  return variables;
}

Result<std::string> websocket_address(const std::string& url, const Deadline& deadline) {
  const size_t query = std::min(url.find('?'), url.size());
  std::string root = url.substr(0, query);
  if (root.ends_with('/')) root.pop_back();
  const std::string path = root.ends_with("/json/version") ? root : root + "/json/version";
  const net::HttpResponse response = HAG_TRY(net::fetch({.url = path + url.substr(query)}, deadline));
  const std::string address =
      parse_value(response.body).value_or(Value())["webSocketDebuggerUrl"].text_or_empty();
  if (!address.empty()) return address;
  return unavailable(fmt::format("{} answered with status {}, and names no browser", path, response.status),
                     {"start Chromium with --remote-debugging-port, and give that port's address"});
}

}  // namespace

Result<std::unique_ptr<net::Process>> launch(const BrowserOptions& options,
                                             const std::filesystem::path& folder) {
  return net::Process::start({.program = HAG_TRY(find_browser(options)),
                              .arguments = browser_flags(options, folder),
                              .environment = browser_environment(folder),
                              .reads_from = 3,
                              .writes_to = 4,
                              .delimiter = '\0'});
}

Result<std::unique_ptr<net::Channel>> connect(const BrowserOptions& options) {
  const Deadline deadline(std::chrono::seconds(30), options.cancellation);
  const std::string scheme = lower_ascii(options.cdp_url.substr(0, options.cdp_url.find("://")));
  if (scheme == "ws" || scheme == "wss") return net::connect_websocket(options.cdp_url, {}, deadline);
  if (scheme != "http" && scheme != "https") {
    return usage_error("a browser's address must start with http://, https://, ws:// or wss://");
  }
  return net::connect_websocket(HAG_TRY(websocket_address(options.cdp_url, deadline)), {}, deadline);
}

}  // namespace hag::browser
