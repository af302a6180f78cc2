// Limits on where a page may go while someone untrusted is driving it.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <string>

namespace hag::browser {

struct Guard {
  // Asked before any tab or frame requests a document, redirects included. Runs on the driver's
  // thread, so it must not use the page. A refused request is not sent; the tab stays where it is, and the
  // step that caused it fails.
  std::function<bool(const std::string& url)> may_load;

  // Asked with the origin of the very document that is about to get text from `fill`, `type` or `select`.
  // An error stops the step.
  std::function<Result<void>(const std::string& origin, const std::string& text)> may_enter;
};

// Replaces the page's guard. An empty one allows everything, and cannot fail. A failure leaves an empty one.
Result<void> set_guard(Page& page, Guard guard);

}  // namespace hag::browser
