// Spaces out the requests that several threads make of each host.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag::net {

class Pacer {
 public:
  explicit Pacer(double per_second);

  // Waits for the host's next turn. Fails only if cancelled.
  Result<void> wait_for_turn(const std::string& url, const Cancellation& cancellation);

  // The one that this thread's page loads and HTTP requests keep to, or null.
  static Pacer*& of_thread();

 private:
  Clock::duration interval_;
  std::mutex mutex_;
  std::map<std::string, Clock::time_point> next_turns_;
};

}  // namespace hag::net
