// Gets a new context ready for its first step.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Applies the options of the browser and of the page to a new context.
Result<void> set_up(Context& context);

}  // namespace hag::browser
