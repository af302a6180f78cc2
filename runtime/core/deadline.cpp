#include "runtime/core/deadline.hpp"

#include <thread>

namespace hag {

Deadline::Deadline(Duration limit, Cancellation cancellation)
    : limit_(limit),
      cancellation_(std::move(cancellation)),
      end_(Clock::now() - cancellation_.time_paused() + limit) {}

Duration Deadline::remaining() const {
  const Clock::time_point now = Clock::now() - cancellation_.time_paused();
  return std::max(Duration::zero(), std::chrono::ceil<Duration>(end_ - now));
}

Result<void> Deadline::sleep() const {
  while (!is_over()) std::this_thread::sleep_for(slice());
  if (is_cancelled()) return interrupted();
  return {};
}

}  // namespace hag
