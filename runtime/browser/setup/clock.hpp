// The clock of a context's pages. runtime/injected/clock is the other half.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Before a page opens, so that the timers which it sets are known. The clock tells the true time until it is
// changed.
Result<void> install_clock(Context& context);

// What is left out stays as it is.
struct ClockChange {
  std::optional<Duration> time;  // Since 1970. No timer fires for that.
  std::optional<bool> is_fixed;
  std::optional<bool> is_paused;
  std::optional<Duration> advance;
  bool jumps = false;  // Each timer that comes due fires once, at the end.
};

// In every tab and frame, and in those to come.
Result<void> change_clock(Context& context, const ClockChange& change, const Deadline& deadline);

}  // namespace hag::browser
