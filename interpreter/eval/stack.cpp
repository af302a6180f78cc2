#include "interpreter/eval/stack.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdint>
#include <system_error>
#include <vector>

namespace hag::interpreter {
namespace {

// Only the part that is used takes memory. The spare part holds the deepest expression or value.
constexpr size_t stack_bytes = size_t{256} << 20;
constexpr size_t spare_stack_bytes = size_t{96} << 20;
// A thread has 8 MB unless its program says otherwise.
constexpr size_t borrowed_stack_bytes = size_t{1} << 20;

struct Thread {
  const std::function<void(int)>* work;
  int number;
  pthread_t handle;
};

void* thread_main(void* argument) {
  const auto* thread = static_cast<const Thread*>(argument);
  stack_floor = stack_position() - (stack_bytes - spare_stack_bytes);
  (*thread->work)(thread->number);
  return nullptr;
}

}  // namespace

Result<void> run_on_threads(int count, const std::function<void(int)>& work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  std::vector<Thread> threads;
  threads.reserve(static_cast<size_t>(count));
  int code = 0;
  for (int number = 0; number < count && code == 0; ++number) {
    Thread& thread = threads.emplace_back(Thread{&work, number, {}});
    code = pthread_create(&thread.handle, &attributes, thread_main, &thread);
    if (code != 0) threads.pop_back();
  }
  pthread_attr_destroy(&attributes);

  // Signals go to the working threads, where they can end a write to a pipe that nobody reads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  for (const Thread& thread : threads) pthread_join(thread.handle, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (threads.empty()) return unavailable("cannot start a thread: " + std::generic_category().message(code));
  return {};
}

BorrowedStack::BorrowedStack() : floor_before_(stack_floor) {
  if (stack_floor == 0) stack_floor = stack_position() - borrowed_stack_bytes;
}

BorrowedStack::~BorrowedStack() {
  stack_floor = floor_before_;
}

}  // namespace hag::interpreter
