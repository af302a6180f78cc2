// Which Chromium hag would start on this machine.
#pragma once

#include <hag/browser.hpp>

namespace hag::browser {

// Its full path. Starts nothing.
Result<std::string> find_browser(const BrowserOptions& options);

}  // namespace hag::browser
