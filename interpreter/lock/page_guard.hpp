// Holds the page to what a model may do, while a lock's code or a model's choice of element drives it.
#pragma once

#include "interpreter/eval/evaluator.hpp"
#include "runtime/agent/policy.hpp"

namespace hag::interpreter {

// The page's callbacks point to it, so it takes them away when it ends.
class PageGuard {
 public:
  explicit PageGuard(Evaluator& evaluator) : evaluator_(evaluator) {}
  PageGuard(const PageGuard&) = delete;
  PageGuard& operator=(const PageGuard&) = delete;
  ~PageGuard();

  // The evaluator's page must be open. The rules are those of the page that it is on the first time.
  Result<void> watch_loads() { return arm(false); }
  Result<void> watch_loads_and_typing() { return arm(true); }
  // Whether the next step's element is known to be in the top document.
  void aim_at_top(bool is_at_top) { aims_at_top_ = is_at_top; }
  void disarm();

  // Only once it has watched.
  const agent::Policy& policy() const { return *policy_; }

 private:
  Result<void> arm(bool watches_typing);

  Evaluator& evaluator_;
  std::optional<agent::Policy> policy_;
  bool is_armed_ = false;
  bool aims_at_top_ = false;
};

}  // namespace hag::interpreter
