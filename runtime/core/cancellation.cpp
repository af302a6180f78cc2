#include <algorithm>
#include <atomic>
#include <hag/cancellation.hpp>
#include <mutex>
#include <thread>

#include "runtime/core/deadline.hpp"

namespace hag {

struct Cancellation::State : Flags {
  std::atomic<std::chrono::nanoseconds::rep> time_paused = 0;

  // So that threads which wait together count their time once.
  std::mutex mutex;
  Clock::time_point counted_until;
};

Cancellation::Cancellation() : flags_(std::make_shared<State>()) {}

Cancellation::State& Cancellation::state() const {
  return static_cast<State&>(*flags_);
}

Cancellation Cancellation::child() const {
  Cancellation made;
  made.flags_->parent = flags_;
  return made;
}

void Cancellation::cancel() const {
  flags_->own |= cancelled;
}

bool Cancellation::is_cancelled() const {
  return flags_->has(cancelled);
}

void Cancellation::pause() const {
  flags_->own |= paused;
}

void Cancellation::resume() const {
  flags_->own &= ~paused;
}

bool Cancellation::is_paused() const {
  return flags_->has(paused);
}

Result<void> Cancellation::wait_while_paused() const {
  while (is_paused() && !is_cancelled()) {
    const Clock::time_point start = Clock::now();
    std::this_thread::sleep_for(Duration(10));
    const std::lock_guard lock(state().mutex);
    const Clock::time_point end = Clock::now();
    state().time_paused += std::chrono::nanoseconds(end - std::max(start, state().counted_until)).count();
    state().counted_until = end;
  }
  if (is_cancelled()) return interrupted();
  return {};
}

std::chrono::nanoseconds Cancellation::time_paused() const {
  return std::chrono::nanoseconds(state().time_paused);
}

}  // namespace hag
