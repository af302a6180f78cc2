// When a wait must end: at a time, or on cancellation.
#pragma once

#include <algorithm>
#include <chrono>
#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/value.hpp>

namespace hag {

class Deadline {
 public:
  Deadline(Duration limit, Cancellation cancellation);

  // The time that was allowed, for messages.
  Duration limit() const { return limit_; }
  Duration remaining() const;
  bool is_cancelled() const { return cancellation_.is_cancelled(); }
  bool is_over() const { return remaining() == Duration::zero() || is_cancelled(); }
  const Cancellation& cancellation() const { return cancellation_; }

  // Sleeps until the deadline. Fails only if cancelled.
  Result<void> sleep() const;

  // For the runtime's own use. A slice is how long to block before looking at is_over() again.
  Duration slice() const { return std::min(remaining(), Duration(25)); }
  Deadline at_most(Duration limit) const { return {std::min(limit, remaining()), cancellation_}; }
  Deadline at_least(Duration limit) const { return {std::max(limit, remaining()), cancellation_}; }

 private:
  Duration limit_;
  Cancellation cancellation_;
  std::chrono::steady_clock::time_point end_;  // On a clock that stands still during pauses.
};

}  // namespace hag
