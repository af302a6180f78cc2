#include "interpreter/eval/time_limit.hpp"

#include <fmt/format.h>

namespace hag::interpreter {

TimeLimit::TimeLimit(std::optional<Duration> limit, const Cancellation& outer)
    : limit_(limit),
      cancellation_(limit ? outer.child() : outer),
      end_(Clock::now() + limit.value_or(Duration::zero())) {
  if (limit) watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

std::string TimeLimit::complaint(std::string_view whose) const {
  return fmt::format("the {}'s time limit of {} is up", whose, to_string(Value(*limit_)));
}

void TimeLimit::stop_clock() {
  const std::lock_guard lock(mutex_);
  stopped_at_ = Clock::now();
}

void TimeLimit::restart_clock() {
  const std::lock_guard lock(mutex_);
  end_ += Clock::now() - *std::exchange(stopped_at_, std::nullopt);
  changed_.notify_all();
}

void TimeLimit::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto end = [&] { return end_ + cancellation_.time_paused(); };
  while (changed_.wait(lock, stop, [&] { return !stopped_at_; }) && !stop.stop_requested()) {
    if (Clock::now() >= end()) {
      is_up_ = !cancellation_.is_cancelled();
      cancellation_.cancel();
      return;
    }
    changed_.wait_until(lock, stop, end(), [] { return false; });
  }
}

Overtime::Overtime(const Cancellation& stop)
    : watcher_([stop, late = cancellation_](const std::stop_token& ended) {
        std::mutex mutex;
        std::condition_variable_any sleeper;
        std::unique_lock lock(mutex);
        const auto sleep = [&](Duration time) { sleeper.wait_for(lock, ended, time, [] { return false; }); };
        while (!stop.is_cancelled() && !ended.stop_requested()) sleep(Duration(100));
        sleep(length);
        late.cancel();
      }) {}

}  // namespace hag::interpreter
