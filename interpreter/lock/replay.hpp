// One run of the body that a lock holds for an AI step.
#pragma once

#include "interpreter/lock/sandbox.hpp"

namespace hag::interpreter {

class Replay {
 public:
  Replay(Evaluator& evaluator, const AiRequest& request, LockEntry entry);

  // Whether the body has a line that gives the step's value.
  bool can_answer() const;
  // Gives null unless it `wants_answer`.
  Result<Value> run(bool wants_answer);

  // With the heals so far.
  const LockEntry& entry() const { return entry_; }
  // What it has done to the page or with tools, in words for a model.
  const std::vector<std::string>& actions() const { return sandbox_.actions(); }
  // The lines that a new body starts with, once a model has finished the step and given this answer.
  Result<std::vector<codegen::LockLine>> lines_to_keep(const Value& answer);

 private:
  bool is_ask() const { return request_.task.verb == agent::Task::Verb::ask; }
  const LockedCode* code_of(const codegen::LockLine& line) const;
  Result<Value> run_lines();
  Result<Value> read_answer();
  Result<Value> answer_shown_by(const codegen::LockLine& line);
  Result<Value> weigh_evidence();

  Evaluator& evaluator_;
  const AiRequest& request_;
  Lock& lock_;
  LockEntry entry_;
  LockSandbox sandbox_;
  size_t lines_done_ = 0;                           // Up to the last that did something.
  const codegen::LockLine* answer_line_ = nullptr;  // The last `return` that the run came to.
};

}  // namespace hag::interpreter
