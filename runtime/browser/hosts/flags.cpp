#include "runtime/browser/hosts/flags.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include "runtime/core/environment.hpp"

namespace hag::browser {
namespace {

// Chromium heeds only the last of each switch, so a list of features or of V8's flags is added to the one
// before.
void add_flag(std::vector<std::string>& flags, const std::string& flag) {
  const std::string name = flag.substr(0, flag.find('=') + 1);
  const auto earlier = std::ranges::find_if(flags, [&](const auto& one) { return one.starts_with(name); });
  if ((name.ends_with("-features=") || name == "--js-flags=") && earlier != flags.end()) {
    *earlier += "," + flag.substr(name.size());
  } else {
    flags.push_back(flag);
  }
}

}  // namespace

std::vector<std::string> chromium_flags(const BrowserOptions& options, bool is_on_this_machine) {
  std::vector<std::string> flags = {
      // No prompt, service or traffic that a script did not ask for.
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
      ("--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate,"
       "DeferRendererTasksAfterInput,UrgentMainFrameForInput,RenderDocument"),
      "--enable-features=NetworkServiceInProcess2",
      // Most pages here live for seconds, and end before optimising all but their hottest code pays.
      "--js-flags=--invocation-count-for-maglev=5000,--invocation-count-for-turbofan=20000",
      // Containers have little shared memory.
      "--disable-dev-shm-usage",
      "--force-color-profile=srgb",
  };
  if (!options.headed) {
    flags.insert(flags.end(),
                 {"--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio",
                  // Pages are told that there is a mouse, or they would hide their hover menus.
                  ("--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,"
                   "availablePointerTypes=4")});
  }
  // Chromium refuses to start as root with its sandbox on.
  if ((is_on_this_machine && ::geteuid() == 0) || environment_variable("HAG_NO_SANDBOX") == "1")
    flags.emplace_back("--no-sandbox");
  if (options.stealth) flags.emplace_back("--disable-blink-features=AutomationControlled");
  if (const auto& size = options.window_size)
    flags.push_back(fmt::format("--window-size={},{}", size->width, size->height));
  for (const std::string& flag : options.arguments) add_flag(flags, flag);
  return flags;
}

// Chromium would reach loopback addresses directly, unless told otherwise.
std::string bypass_list(const Proxy& proxy) {
  std::string list = "<-loopback>";
  for (const std::string& host : proxy.bypass) list += ";" + host;
  return list;
}

}  // namespace hag::browser
