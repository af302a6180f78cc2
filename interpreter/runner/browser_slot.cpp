#include "interpreter/runner/browser_slot.hpp"

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/hosts/host.hpp"

namespace hag::interpreter {
namespace {

// A page that was made ahead of time says nothing of how its browser is now.
Result<void> check_pulse(Page& page) {
  const Deadline deadline(std::chrono::seconds(10), page.options().cancellation);
  const Result<void> pulse = page.context().check_pulse(deadline);
  if (pulse) return {};
  return deadline.is_cancelled() ? interrupted() : unavailable(pulse.error().message);
}

}  // namespace

void BrowserSlot::start_early() {
  // A remote one may be billed, or be wanted by others.
  if (browser_ || browser::is_remote(options_)) return;
  if (Result<Browser> started = Browser::start(options_)) browser_ = std::move(*started);
}

Result<Page> BrowserSlot::new_page(const PageOptions& options, bool prepare_another) {
  // If it has died or hung since its last page, that is no fault of the test which comes next.
  const bool deserves_replacing = has_served_;
  Result<Page> page = take_page(options);
  if (!page && deserves_replacing && page.error().kind == ErrorKind::unavailable) page = take_page(options);
  // Such a browser may be billed, so it ends with its page.
  if (page && page->context().instance().host()->serves_one_page()) close();
  if (page && prepare_another && browser_) browser_->prepare_page();
  return page;
}

Result<Page> BrowserSlot::take_page(const PageOptions& options) {
  // Clean-up may need a page after an interruption, when the run's browser no longer waits for a new one.
  if (options_.cancellation.is_cancelled() && !options.cancellation.is_cancelled()) {
    options_.cancellation = options.cancellation;
    close();
  }
  if (!browser_) browser_ = HAG_TRY(Browser::start(options_));
  Result<Page> page = browser_->new_page(options);
  if (page && has_served_) {
    if (const Result<void> alive = check_pulse(*page); !alive) page = tl::unexpected(alive.error());
  }
  has_served_ = page.has_value();
  if (!page) close();
  return page;
}

}  // namespace hag::interpreter
