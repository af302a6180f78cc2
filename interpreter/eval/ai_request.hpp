// What the evaluator knows of an AI step while it runs, and of the locked code that runs in its place.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/agent/policy.hpp"
#include "runtime/browser/context/heal_request.hpp"

namespace hag::interpreter {

struct Evaluator::AiRequest {
  const grammar::AiStep& step;
  agent::Task task;
  bool allows_empty = false;
  Value instruction;                    // With its mark of secrecy.
  Values inserted;                      // The value of each ${…}.
  std::optional<agent::Outcome> fresh;  // What the model did, if it was called.

  Result<void> take_option(const std::string& name, const Value& value);
  // A body's value as the step's, or a failure if it does not fit the type.
  Result<Value> fit(const Value& answer) const;
};

struct Evaluator::Replay {
  const Module* script;  // The file that holds the step.
  Span span;             // Of the step in it.
  Place place;
  Variables variables;
  std::optional<Locator> scope;
  bool may_call_tools = false;

  std::optional<agent::Policy> policy;  // From the first action on.
  bool is_guarded = false;
  bool aims_at_top = false;  // Whether the step that is running is held to the top document.

  LockEntry entry;                    // With the heals so far.
  codegen::LockLine* line = nullptr;  // The one that is running.
  size_t lines_done = 0;              // Up to the last that did something.
  std::vector<std::string> actions;   // Those lines, in words for a model.
};

}  // namespace hag::interpreter
