// Which browser the settings ask for, and how its pages are to be set up.
#pragma once

#include <hag/browser.hpp>

#include "cli/settings/choices.hpp"

namespace hag::cli {

// Both add the passwords and tokens that they find to the secrets.
Result<BrowserOptions> choose_browser(const Choices& choices, const Arguments& arguments,
                                      const Secrets& secrets);
Result<void> choose_page_setup(const Choices& choices, PageOptions& page);

}  // namespace hag::cli
