// The clock that deadlines and timings use.
#pragma once

#include <chrono>
#include <hag/deadline.hpp>

namespace hag {

using Clock = std::chrono::steady_clock;

inline Duration elapsed_since(Clock::time_point start) {
  return std::chrono::round<Duration>(Clock::now() - start);
}

}  // namespace hag
