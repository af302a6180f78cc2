// Clicks in a browser that knows what a page holds and hides, but not where anything is.
#pragma once

#include "runtime/browser/input/pointer.hpp"

namespace hag::browser {

// Like make_gesture(), with events that the page script sends to the element itself.
Result<bool> make_gesture_in_page(StepRun& run, Search& search, const Gesture& gesture);

}  // namespace hag::browser
