// Cancels work when its time is up.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/core/deadline.hpp"

namespace hag::interpreter {

class TimeLimit {
 public:
  // With no limit, it costs nothing and is never up.
  TimeLimit(std::optional<Duration> limit, const Cancellation& outer);

  // Set when the time is up, or the outer one is set.
  const Cancellation& cancellation() const { return cancellation_; }
  bool is_up() const { return is_up_; }
  // As in "the test's time limit of 30s is up".
  std::string complaint(std::string_view whose) const;

  // The time between these does not count.
  void stop_clock();
  void restart_clock();

 private:
  void watch(const std::stop_token& stop);

  std::optional<Duration> limit_;
  Cancellation cancellation_;
  std::atomic<bool> is_up_ = false;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Clock::time_point end_;
  std::optional<Clock::time_point> stopped_at_;
  std::jthread watcher_;
};

// Follows a cancellation a while later, which is the time that clean-up gets.
class Overtime {
 public:
  // Less than what the program allows itself after a signal.
  static constexpr std::chrono::seconds length{7};

  explicit Overtime(const Cancellation& stop);

  const Cancellation& cancellation() const { return cancellation_; }

 private:
  Cancellation cancellation_;
  std::jthread watcher_;
};

}  // namespace hag::interpreter
