// A way to stop work from another thread, for good or for a while.
#pragma once

#include <atomic>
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
  // Likewise: whether it is cancelled or paused. It is quick enough to ask before each statement.
  bool is_held_up() const { return flags_->has(cancelled | paused); }

 private:
  static constexpr unsigned cancelled = 1;
  static constexpr unsigned paused = 2;

  struct Flags {
    std::atomic<unsigned> own = 0;
    std::shared_ptr<const Flags> parent;

    bool has(unsigned wanted) const {
      for (const Flags* flags = this; flags != nullptr; flags = flags->parent.get()) {
        if ((flags->own & wanted) != 0) return true;
      }
      return false;
    }
  };

  struct State;
  State& state() const;

  std::shared_ptr<Flags> flags_;  // Those of a State.
};

}  // namespace hag
