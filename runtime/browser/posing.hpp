// Takes pictures that can be compared: with no animation under way, no caret, and masks and secrets blank.
#pragma once

#include <hag/screenshots.hpp>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// A PNG file's bytes. Waits for the target, fonts and images.
Result<std::string> posed_picture(Context& context, const LookOptions& options, const Deadline& deadline);

}  // namespace hag::browser
