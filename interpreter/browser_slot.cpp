#include "interpreter/browser_slot.hpp"

namespace hag::interpreter {

void BrowserSlot::start_early() {
  if (browser_) return;
  if (Result<Browser> started = Browser::start(options_)) browser_ = std::move(*started);
}

Result<Page> BrowserSlot::new_page(const PageOptions& options, bool prepare_another) {
  has_failed_ = true;
  if (has_worked_ && browser_ && !browser_->is_connected()) browser_.reset();
  if (!browser_) browser_ = HAG_TRY(Browser::start(options_));
  Page page = HAG_TRY(browser_->new_page(options));
  has_failed_ = false;
  has_worked_ = true;
  if (prepare_another) browser_->prepare_page();
  return page;
}

}  // namespace hag::interpreter
