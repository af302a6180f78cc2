// Threads with a stack of known size, on which scripts can recurse deeply and still fail cleanly.
#pragma once

#include <functional>
#include <hag/error.hpp>

namespace hag::interpreter {

// Runs `work` on each of `count` threads, which it is given the number of, and waits for them all.
Result<void> run_on_threads(int count, const std::function<void(int)>& work);

// Always false on other threads.
bool is_stack_nearly_full();

}  // namespace hag::interpreter
