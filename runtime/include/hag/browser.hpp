// A running browser.
#pragma once

#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/page.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hag {

namespace browser {
class Instance;
}

enum class Engine {
  chromium,
  lightpanda,  // It has no layout, so steps that need one fail.
};

struct Proxy {
  std::string server;  // Such as "http://proxy.example:3128" or "socks5://127.0.0.1:1080". Empty for none.
  std::string user;
  std::string password;
  std::vector<std::string> bypass;  // Hosts that are reached directly, such as "*.example.com".
};

struct HyperbrowserOptions {
  std::string api_key;    // If empty: HYPERBROWSER_API_KEY.
  std::string base_url;   // If empty: HYPERBROWSER_BASE_URL, else the service's own.
  Value::Object session;  // As the service names them: useProxy, solveCaptchas, profile…
};

// Give at most one of cdp_url, grid_url and hyperbrowser. With none, a browser is launched.
struct BrowserOptions {
  // A path, or a name on PATH. If empty: HAG_BROWSER, else the first Chromium found.
  std::string executable;
  // Connect to this http, ws or wss address instead of launching.
  std::string cdp_url;
  bool headed = false;
  Cancellation cancellation;

  std::string grid_url;             // A Selenium Grid 4.
  Value::Object grid_capabilities;  // Added to those that hag asks for.
  std::optional<HyperbrowserOptions> hyperbrowser;
  Engine engine = Engine::chromium;

  std::vector<std::string> arguments;  // Added to the browser's command line.
  // Keeps cookies and storage here from run to run. All pages then share them.
  std::filesystem::path user_data_dir;
  std::optional<Size> window_size;  // Also the viewport, unless a page is given another.
  Proxy proxy;
  bool stealth = false;  // Turns off the usual signs of automation.
};

// Copies share one browser. It ends, leaving nothing behind, when the last copy and its pages have gone.
class Browser {
 public:
  // Returns as soon as the process exists, so a browser that cannot start may only fail in new_page().
  static Result<Browser> start(const BrowserOptions& options = {});

  // A tab in a fresh context, which shares no cookies or storage with any other.
  Result<Page> new_page(PageOptions options = {}) const;

  bool is_connected() const;

  // For the runtime's own use: has a context made in the background, for a later new_page() to take.
  void prepare_page() const;
  // For the runtime's own use.
  explicit Browser(std::shared_ptr<browser::Instance> instance);

 private:
  std::shared_ptr<browser::Instance> instance_;
};

}  // namespace hag
