// The one place that notices a step entering a password.
#pragma once

#include "runtime/browser/context/step_run.hpp"

namespace hag::browser {

// Comes after every step, done or failed. If its text or key was for a password field, gives the step with
// that operand marked as a secret, and tells the page's PasswordWatcher and its observer.
std::optional<Step> watch_for_password(StepRun& run, const Result<void>& outcome);

}  // namespace hag::browser
