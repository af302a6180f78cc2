// Runs a `parallel for`, for the evaluator and for C++ programs.
#pragma once

#include "interpreter/parallel/options.hpp"
#include "interpreter/parallel/worker.hpp"
#include "interpreter/report/reporter.hpp"

namespace hag::interpreter {

struct ParallelLoop {
  using Body = std::function<Result<ItemResult>(const Value& item)>;

  Value::List items;
  LoopOptions options;
  PageOptions page_options;
  LoopBasis basis;                // Only for a checkpoint.
  bool runs_first_alone = false;  // So that the others find in the lock what a model did for it.

  // Calls `work` on that many threads, and waits for them.
  Result<void> (*run_on_threads)(int count, const std::function<void(int)>& work) = nullptr;
  std::function<bool(const Value&)> holds_secret;

  // These and the listener are called on any of the threads, one at a time.
  std::function<Body(Worker&)> new_body;  // On that worker's.
  std::function<Result<Page*>()> parent_page;
  std::function<bool()> has_time_left;                     // May be empty.
  std::function<void(const LoopProgress&)> show_progress;  // May be empty.
};

// What the items return, in their order. After an error, `failed_page` is that of the item, if it had one.
Result<Value::List> run_loop(const ParallelLoop& loop, std::shared_ptr<Page>& failed_page);

// Fails for one of `finished`. Equal items may mean other work by now, as they would in another account.
Result<void> check_unfinished(const std::string& checkpoint, const std::vector<std::string>& finished);

// Whether it has a locator that is tied to an element, and so to one page.
bool holds_element(const Value& value);

}  // namespace hag::interpreter
