// Decides whether a body that a model has put forward can be kept, and makes a lock's entry of it.
#pragma once

#include "interpreter/lock/sandbox.hpp"

namespace hag::interpreter {

struct Review {
  Evaluator& evaluator;
  const agent::Task& task;
  LockSandbox::Options sandbox;
  const Tape& tape;
  const agent::PageCopy* last_page;  // May be null.
  const std::set<std::string>& secret_fields;
  std::string origin;  // Of the page on which the task began.
};

// `reply` is the model's. A failure says why not, for the model.
Result<LockEntry> review_body(const Review& review, const Value& reply, const Value& answer);

}  // namespace hag::interpreter
