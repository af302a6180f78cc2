// Deals the items of a loop to threads, and puts their outcomes back in order.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace hag::interpreter {

// May be used from several threads. Each turn that is taken must be finished.
template <class Outcome>
class Schedule {
 public:
  // Is given each outcome in turn, on whichever thread is free.
  using Commit = std::function<void(size_t turn, Outcome outcome)>;

  // No turn starts more than `lead` ahead of the last commit, so few outcomes are ever held.
  Schedule(size_t turns, size_t lead, bool runs_first_alone, Commit commit)
      : turns_(turns), lead_(lead), runs_first_alone_(runs_first_alone), commit_(std::move(commit)) {}

  // Nothing once there are no more.
  std::optional<size_t> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return taken_ == turns_ || taken_ - committed_ < (runs_first_alone_ && committed_ == 0 ? 1 : lead_);
    });
    return taken_ < turns_ ? std::optional(taken_++) : std::nullopt;
  }

  void finish(size_t turn, Outcome outcome) {
    std::unique_lock lock(mutex_);
    held_.emplace(turn, std::move(outcome));
    // While one thread commits, the next turn is not held, so the others go back to work.
    while (auto next = held_.extract(committed_)) {
      lock.unlock();
      commit_(next.key(), std::move(next.mapped()));
      lock.lock();
      ++committed_;
      changed_.notify_all();
    }
  }

  // No more turns start.
  void stop() {
    const std::lock_guard lock(mutex_);
    turns_ = taken_;
    changed_.notify_all();
  }

 private:
  size_t turns_;
  size_t lead_;
  bool runs_first_alone_;
  Commit commit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t taken_ = 0;
  size_t committed_ = 0;
  std::map<size_t, Outcome> held_;
};

}  // namespace hag::interpreter
