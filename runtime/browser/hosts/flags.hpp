// Chromium's command line.
#pragma once

#include <hag/browser.hpp>

namespace hag::browser {

// Those that suit a Chromium wherever it runs, with the user's own last.
std::vector<std::string> chromium_flags(const BrowserOptions& options, bool is_on_this_machine);

// As Chromium takes it.
std::string bypass_list(const Proxy& proxy);

}  // namespace hag::browser
