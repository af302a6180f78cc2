// Holds steps to the rate of their thread's pacer, if it has one.
#pragma once

#include <functional>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// A step that names its address waits for that host's turn first, before its own time starts. Where any other
// step leads is known only afterwards, so it waits then.
Result<void> paced(Context& context, const Step& step, const std::function<Result<void>()>& run);

}  // namespace hag::browser
