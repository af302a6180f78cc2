#include <algorithm>
#include <atomic>
#include <hag/cancellation.hpp>
#include <mutex>
#include <thread>

#include "runtime/core/deadline.hpp"

namespace hag {

struct Cancellation::State {
  std::shared_ptr<const State> parent;
  std::atomic<bool> is_cancelled = false;
  std::atomic<bool> is_paused = false;
  std::atomic<std::chrono::nanoseconds::rep> time_paused = 0;

  // So that threads which wait together count their time once.
  std::mutex mutex;
  Clock::time_point counted_until;

  bool has(std::atomic<bool> State::*flag) const { return this->*flag || (parent && parent->has(flag)); }
};

Cancellation::Cancellation() : state_(std::make_shared<State>()) {}

Cancellation Cancellation::child() const {
  Cancellation made;
  made.state_->parent = state_;
  return made;
}

void Cancellation::cancel() const {
  state_->is_cancelled = true;
}

bool Cancellation::is_cancelled() const {
  return state_->has(&State::is_cancelled);
}

void Cancellation::pause() const {
  state_->is_paused = true;
}

void Cancellation::resume() const {
  state_->is_paused = false;
}

bool Cancellation::is_paused() const {
  return state_->has(&State::is_paused);
}

Result<void> Cancellation::wait_while_paused() const {
  while (is_paused() && !is_cancelled()) {
    const Clock::time_point start = Clock::now();
    std::this_thread::sleep_for(Duration(10));
    const std::lock_guard lock(state_->mutex);
    const Clock::time_point end = Clock::now();
    state_->time_paused += std::chrono::nanoseconds(end - std::max(start, state_->counted_until)).count();
    state_->counted_until = end;
  }
  if (is_cancelled()) return interrupted();
  return {};
}

std::chrono::nanoseconds Cancellation::time_paused() const {
  return std::chrono::nanoseconds(state_->time_paused);
}

}  // namespace hag
