// One thread's browser, which starts when it is first wanted and is replaced if it dies.
#pragma once

#include <hag/browser.hpp>
#include <optional>

namespace hag::interpreter {

class BrowserSlot {
 public:
  explicit BrowserSlot(BrowserOptions options) : options_(std::move(options)) {}

  // Waits only where there are several browsers to try. If the browser cannot start, new_page() says so.
  void start_early();

  // With `prepare_another`, the next page is made while this one is in use.
  Result<Page> new_page(const PageOptions& options, bool prepare_another);

  void close() { browser_.reset(); }

 private:
  Result<Page> take_page(const PageOptions& options);

  BrowserOptions options_;
  std::optional<Browser> browser_;
  bool has_served_ = false;
};

}  // namespace hag::interpreter
