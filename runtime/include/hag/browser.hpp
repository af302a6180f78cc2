// A running browser.
#pragma once

#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/page.hpp>
#include <memory>
#include <string>

namespace hag {

namespace browser {
class Instance;
}

struct BrowserOptions {
  // A path, or a name on PATH. If empty: HAG_BROWSER, else the first Chromium found.
  std::string executable;
  // Connect to this http, ws or wss address instead of launching.
  std::string cdp_url;
  bool headed = false;
  Cancellation cancellation;
};

// Copies share one browser. It ends, leaving nothing behind, when the last copy and its pages have gone.
class Browser {
 public:
  // Returns as soon as the process exists, so a browser that cannot start may only fail in new_page().
  static Result<Browser> start(const BrowserOptions& options = {});

  // A tab in a fresh context, which shares no cookies or storage with any other.
  Result<Page> new_page(PageOptions options = {}) const;

  // Has a context made in the background, for a later new_page() to take.
  void prepare_page() const;

  bool is_connected() const;

 private:
  explicit Browser(std::shared_ptr<browser::Instance> instance);

  std::shared_ptr<browser::Instance> instance_;
};

}  // namespace hag
