// The part of a page that a `screenshot` step takes.
#pragma once

#include "runtime/browser/context/step_run.hpp"

namespace hag::browser {

// The options that widen or narrow a screenshot from the viewport. Scrolls the step's target into view.
Result<protocol::ScreenshotOptions> region_to_capture(StepRun& run);

}  // namespace hag::browser
