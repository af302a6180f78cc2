// Threads with a stack of known size, on which scripts can recurse deeply and still fail cleanly.
#pragma once

#include <cstdint>
#include <functional>
#include <hag/error.hpp>

namespace hag::interpreter {

// Runs `work` on each of `count` threads, which it is given the number of, and waits for them all.
Result<void> run_on_threads(int count, const std::function<void(int)>& work);

// While it lives, scripts on a thread that run_on_threads() did not make keep to a small part of its stack.
class BorrowedStack {
 public:
  BorrowedStack();
  BorrowedStack(const BorrowedStack&) = delete;
  BorrowedStack& operator=(const BorrowedStack&) = delete;
  ~BorrowedStack();

 private:
  std::uintptr_t floor_before_;
};

// The lowest address that calls of a script's functions may use. It is 0 on a thread that has neither.
inline constinit thread_local std::uintptr_t stack_floor = 0;

inline std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

inline bool is_stack_nearly_full() {
  return stack_position() < stack_floor;
}

}  // namespace hag::interpreter
