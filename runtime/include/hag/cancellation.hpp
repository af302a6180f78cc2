// A way to stop work from another thread, for good or for a while.
#pragma once

#include <chrono>
#include <hag/error.hpp>
#include <memory>

namespace hag {

// Copies share one state, and may be used from several threads.
class Cancellation {
 public:
  Cancellation();

  // One that also stops whenever this one does, and can be stopped alone.
  Cancellation child() const;

  // Every wait notices it within a few hundredths of a second. A signal handler may call it.
  void cancel() const;
  bool is_cancelled() const;

  // The step or model call that is under way ends as usual, and the next one waits for resume().
  void pause() const;
  void resume() const;
  bool is_paused() const;

  // What work calls between its steps. Fails only if cancelled.
  Result<void> wait_while_paused() const;

  // For the runtime's own use: the time spent in that wait, which counts against no time limit.
  std::chrono::nanoseconds time_paused() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace hag
