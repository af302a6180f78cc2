// The lock that a driver's thread shares with its callers, and waiting for what that thread changes.
#pragma once

#include <condition_variable>
#include <functional>
#include <hag/value.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::protocol {

// A command that has been sent. More can follow before it is awaited, which is what pipelines input.
struct Pending {
  std::optional<Result<Value>> result;  // Under the lock.
};
using Call = std::shared_ptr<const Pending>;
using Calls = std::vector<Call>;

class Monitor {
 public:
  template <class Function>
  auto locked(Function function) {
    const std::lock_guard lock(mutex_);
    return function();
  }

  // Blocks until `is_done`, which is asked under the lock after every change.
  Result<void> wait_until(const std::function<bool()>& is_done, const Deadline& deadline);
  Result<Value> await(const Call& call, const Deadline& deadline);

  bool is_open();

  // For drivers: makes a change under the lock, and wakes those who wait.
  template <class Function>
  void update(Function change) {
    locked(change);
    changed_.notify_all();
  }
  // For drivers: every wait from now on ends with this error.
  void close_with(Error end);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Error> end_;
};

tl::unexpected<Error> tab_crashed();
tl::unexpected<Error> page_went_away();

// For an error that comes after a step has had its effect, so that it does not lead to another try.
Error without_code(Error error);

}  // namespace hag::protocol
