// What each `session` block left behind when it signed in, for the other tests of the run.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "interpreter/eval/evaluator.hpp"

namespace hag::interpreter {

// May be used from several threads. Holds live credentials, so it never leaves memory.
class Sessions {
 public:
  // The session of that name, waiting if another thread is making it. Nothing means that it is the caller's
  // turn, and that it must call settle().
  Result<std::optional<Value>> await(const std::string& name, const Cancellation& cancellation);

  // Null if signing in failed, which passes the turn on.
  void settle(const std::string& name, Value session);

 private:
  std::mutex mutex_;
  std::condition_variable settled_;
  std::map<std::string, Value> sessions_;  // Null while one is being made.
};

}  // namespace hag::interpreter
