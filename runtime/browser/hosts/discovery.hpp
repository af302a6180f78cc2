// Which Chromiums hag would try on this machine.
#pragma once

#include <hag/browser.hpp>

namespace hag::browser {

// Full paths, in the order in which they are tried: at least one, and only one if it was named. Starts
// nothing.
Result<std::vector<std::string>> find_browsers(const BrowserOptions& options);

// Such a build cannot show a window.
bool is_headless_shell(std::string_view program);

}  // namespace hag::browser
