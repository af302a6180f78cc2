// What steps do in Lightpanda, which knows what a page holds and hides, but not where anything is.
#pragma once

#include "runtime/browser/input/pointer.hpp"

namespace hag::browser {

bool has_layout(Context& context);

// A usage error if the browser cannot do that step, or `download`.
Result<void> check_supported(Context& context, std::string_view verb);

// Tells the page script of each document that there is no layout.
Result<void> set_up_without_layout(Context& context);

// Like make_gesture(), with events that the page script sends to the element itself.
Result<bool> make_gesture_in_page(StepRun& run, Search& search, const Gesture& gesture);

}  // namespace hag::browser
