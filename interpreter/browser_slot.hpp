// One thread's browser, which starts when it is first wanted and is replaced if it dies.
#pragma once

#include <hag/browser.hpp>
#include <optional>

namespace hag::interpreter {

class BrowserSlot {
 public:
  explicit BrowserSlot(BrowserOptions options) : options_(std::move(options)) {}

  // Does not wait. If the browser cannot start, new_page() says so.
  void start_early();

  // With `prepare_another`, the next page is made while this one is in use.
  Result<Page> new_page(const PageOptions& options, bool prepare_another);

  // Whether a page was wanted and no browser has ever given one, so that trying again is pointless.
  bool is_hopeless() const { return has_failed_ && !has_worked_; }

 private:
  BrowserOptions options_;
  std::optional<Browser> browser_;
  bool has_worked_ = false;
  bool has_failed_ = false;
};

}  // namespace hag::interpreter
