// Takes a tab to an address.
#pragma once

#include <string>

#include "runtime/browser/context/step_run.hpp"

namespace hag::browser {

// The URL that a script means by a URL, a path under the base URL, a file beside it, or a bare host.
Result<std::string> address_of(const StepRun& run, const std::string& given);

Result<void> navigate(Context& context, const TabPtr& tab, const std::string& url, const Deadline& deadline);

// Lets a crashed or stuck tab be navigated again.
void revive(Context& context, protocol::Tab& tab);

}  // namespace hag::browser
