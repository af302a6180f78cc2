#include "runtime/browser/hosts/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "runtime/browser/hosts/remedies.hpp"
#include "runtime/browser/hosts/snap.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/net/process.hpp"

namespace hag::browser {
namespace {

namespace fs = std::filesystem;

// Names on PATH, then the places of packages that may not be on it.
constexpr std::array installed_browsers = {
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/usr/lib64/chromium-browser/headless_shell",
    "google-chrome-beta",
    "/opt/google/chrome-beta/chrome",
    "google-chrome-unstable",
    "/opt/google/chrome-unstable/chrome",
    "google-chrome-canary",
    "/opt/google/chrome-canary/chrome",
    "microsoft-edge-beta",
    "/opt/microsoft/msedge-beta/msedge",
    "microsoft-edge-dev",
    "/opt/microsoft/msedge-dev/msedge",
    "/snap/bin/chromium",
};

// Where the program is in each kind of archive that Playwright and Puppeteer unpack.
constexpr std::array archived_programs = {
    "chrome-headless-shell-linux64/chrome-headless-shell",
    "chrome-headless-shell-linux-arm64/chrome-headless-shell",
    "chrome-linux/headless_shell",
    "chrome-linux64/chrome",
    "chrome-linux-arm64/chrome",
    "chrome-linux/chrome",
};

struct CachedBrowser {
  // Snapshots of Chromium's main branch are numbered apart from releases, and come after them.
  bool is_release;
  std::vector<unsigned long> version;
  fs::path program;
};

// The numbers after the last dash, as in chromium-1140 or linux-131.0.6778.85. None if anything else is
// there.
std::vector<unsigned long> version_in(std::string_view name) {
  std::vector<unsigned long> numbers;
  const char* const end = name.data() + name.size();
  for (const char* next = name.data() + (name.rfind('-') + 1);;) {
    const auto [after, problem] = std::from_chars(next, end, numbers.emplace_back());
    if (problem != std::errc() || (after != end && *after != '.')) return {};
    if (after == end) return numbers;
    next = after + 1;
  }
}

// Calls `visit` with the name, the version and the program of each build that is unpacked in the folder.
template <typename Visit>
void visit_builds(const fs::path& folder, const Visit& visit) {
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    const std::string name = entry->path().filename();
    const std::vector<unsigned long> version = version_in(name);
    if (version.empty()) continue;
    for (const char* program : archived_programs) visit(name, version, entry->path() / program);
  }
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

// Empty if there is no home either.
fs::path variable_or_in_home(const std::string& variable, const char* usual) {
  if (const std::string given = environment_variable(variable); !given.empty()) return absolute_path(given);
  const fs::path home = environment_variable("HOME");
  return home.empty() ? home : home / usual;
}

fs::path playwright_cache() {
  const std::string given = environment_variable("PLAYWRIGHT_BROWSERS_PATH");
  if (given.empty()) {
    const fs::path caches = variable_or_in_home("XDG_CACHE_HOME", ".cache");
    return caches.empty() ? caches : caches / "ms-playwright";
  }
  if (given != "0") return absolute_path(given);
  // That means inside the package, which Node would look for here and above.
  for (fs::path folder = absolute_path("."); folder.has_relative_path(); folder = folder.parent_path()) {
    const fs::path package = folder / "node_modules/playwright-core";
    if (is_there(package)) return package / ".local-browsers";
  }
  return {};
}

std::vector<CachedBrowser> playwright_browsers() {
  std::vector<CachedBrowser> found;
  const fs::path cache = playwright_cache();
  visit_builds(cache, [&](const std::string& name, const auto& version, const fs::path& program) {
    if (name.starts_with("chromium") && is_there(cache / name / "INSTALLATION_COMPLETE"))
      found.push_back({name.find("tip_of_tree") == std::string::npos, version, program});
  });
  return found;
}

std::vector<CachedBrowser> puppeteer_browsers() {
  std::vector<CachedBrowser> found;
  const fs::path cache = variable_or_in_home("PUPPETEER_CACHE_DIR", ".cache/puppeteer");
  if (cache.empty()) return found;
  for (const char* product : {"chrome-headless-shell", "chrome", "chromium"}) {
    visit_builds(cache / product, [&](const std::string& name, const auto& version, const fs::path& program) {
      // Puppeteer deletes the archive once all of it is unpacked.
      const std::string archive = fmt::format("{}-{}.zip", name.substr(name.rfind('-') + 1),
                                              program.parent_path().filename().string());
      if (name.starts_with("linux") && !is_there(cache / product / archive))
        found.push_back({version.size() > 1, version, program});
    });
  }
  return found;
}

void add_newest_first(std::vector<CachedBrowser> cached, std::vector<std::string>& places) {
  std::ranges::sort(cached, std::greater(), [](const CachedBrowser& one) {
    return std::tuple(one.is_release, one.version, is_headless_shell(one.program.native()), one.program);
  });
  for (const CachedBrowser& one : cached) places.push_back(one.program);
}

// Names and paths, most of which lead to nothing. The system's come first, since it keeps them up to date.
std::vector<std::string> places_of_browsers() {
  std::vector<std::string> places(installed_browsers.begin(), installed_browsers.end());
  const std::string puppeteers = environment_variable("PUPPETEER_EXECUTABLE_PATH");
  if (!puppeteers.empty() && !fs::path(puppeteers).filename().native().starts_with("firefox"))
    places.push_back(puppeteers);
  add_newest_first(playwright_browsers(), places);
  add_newest_first(puppeteer_browsers(), places);
  return places;
}

}  // namespace

bool is_headless_shell(std::string_view program) {
  return program.ends_with("shell");
}

Result<std::vector<std::string>> find_browsers(const BrowserOptions& options) {
  const std::string wanted =
      options.executable.empty() ? environment_variable("HAG_BROWSER") : options.executable;
  if (!wanted.empty()) {
    if (auto path = net::find_program(wanted)) return std::vector{*path};
    return unavailable(fmt::format("cannot find the browser {}", quote(wanted)),
                       {"give --browser or HAG_BROWSER the path of a Chromium, or its name on PATH"});
  }
  std::vector<std::string> found;
  std::vector<std::string> snaps;
  std::set<fs::path> seen;
  for (const std::string& place : places_of_browsers()) {
    const std::optional<std::string> program = net::find_program(place);
    if (!program || (options.headed && is_headless_shell(*program))) continue;
    const std::optional<Snap> snap = snap_behind(*program);
    // Ubuntu's wrapper may be there without its snap.
    if (snap && !is_there(snap->command)) continue;
    std::error_code ignored;
    if (seen.insert(snap ? snap->command : fs::weakly_canonical(*program, ignored)).second)
      (snap ? snaps : found).push_back(*program);
  }
  std::ranges::move(snaps, std::back_inserter(found));
  // The shells lack plug-ins and `window.chrome`, which pages look for.
  if (options.stealth) std::ranges::stable_partition(found, std::not_fn(is_headless_shell));
  if (!found.empty()) return found;
  return unavailable(
      options.headed ? "cannot find a browser that can show a window" : "cannot find a browser",
      {how_to_install(options.headed ? Need::window : Need::browser),
       "or name one with --browser or HAG_BROWSER"});
}

}  // namespace hag::browser
