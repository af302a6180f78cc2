// What the evaluator leaves to interpreter/lock: whether code or a model does a step, and how steps heal.
#pragma once

#include <hag/error.hpp>
#include <hag/query.hpp>
#include <hag/step.hpp>

#include "grammar/syntax.hpp"
#include "runtime/agent/agent.hpp"

namespace hag::interpreter {

// An AI step whose first line has been evaluated.
struct AiRequest {
  const grammar::AiStep& step;
  agent::Task task;
  Value instruction;     // With its mark of secrecy.
  Value::List inserted;  // The value of each ${…}.
};

// A step whose operands have been evaluated and found to fit its verb.
struct StepRequest {
  const grammar::StepStatement& statement;
  Step& step;
  grammar::Span blamed;  // What an error from the page points at.
};

// Each evaluator has one. Its errors have an origin.
class LockPolicy {
 public:
  virtual ~LockPolicy() = default;

  // Before and after a test or its clean-up. With no test, it is the top level that runs.
  virtual void begin(const grammar::Test* test) = 0;
  virtual Result<void> end() = 0;

  virtual Result<Value> fulfil(AiRequest& request) = 0;
  // The page is open.
  virtual Result<void> perform(const StepRequest& request) = 0;
};

// Untrusted code runs in one of these, which is given each of its steps and calls to do or to refuse.
class Sandbox {
 public:
  virtual ~Sandbox() = default;

  // Where in the script the code's events are said to happen.
  virtual const Place& place() const = 0;
  virtual Result<void> perform(const StepRequest& request) = 0;
  // `whole` is the call.
  virtual Result<Value> call(const std::string& name, Value::List& arguments,
                             const grammar::Expression& whole) = 0;
  virtual Result<Value> read(Page& page, const Query& query) = 0;
  // Before each step, each round of a loop and each item of a list. It fails once the code has had its share.
  virtual Result<void> spend() = 0;
  // After `==`, `!=` or `contains` has found no match.
  virtual Result<void> on_mismatch(const Value& left, const Value& right, bool looks_inside) const = 0;
  // After the condition of an `expect` or a `wait until` has held.
  virtual Result<void> on_check(const grammar::Expression& /*condition*/) { return {}; }
  // After it has not. True if the page had another look in that while, which the code now sees.
  virtual bool show_other_look() { return false; }
  // Whether the code sees a still copy of the page, so that waiting is of no use.
  virtual bool is_still() const { return false; }
};

}  // namespace hag::interpreter
