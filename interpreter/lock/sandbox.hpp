// Where a lock's code runs. That code is untrusted, so it is held to what a model may do.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/lock/healer.hpp"
#include "interpreter/lock/page_guard.hpp"
#include "interpreter/lock/placeholders.hpp"

namespace hag::interpreter {

// For one step of the module that is running.
class LockSandbox final : public Sandbox {
 public:
  struct Options {
    Variables variables;  // The code sees these, and the secrets that have names.
    std::optional<Locator> scope;
    bool may_call_tools = false;
  };
  using CodeWork = std::function<Result<Value>(const LockedCode&)>;

  LockSandbox(Evaluator& evaluator, grammar::Span step, Options options);

  // The next two are for use inside `work`.
  Result<Value> enter(const Evaluator::Work& work);
  // Runs `work` on one statement. A mistake in it is only a failure, at the step, which a model can repair.
  Result<Value> with_code(const std::string& source, const CodeWork& work);
  // Inside with_code(), runs the line's own code. A locator that heals is changed in the line.
  Result<void> execute(codegen::LockLine& line, const LockedCode& code);

  // The steps and the calls of tools that have been done, in words for a model.
  const std::vector<std::string>& actions() const { return actions_; }

  const Place& place() const override { return place_; }
  Result<void> perform(const StepRequest& request) override;
  Result<Value> call(const std::string& name, Value::List& arguments,
                     const grammar::Expression& whole) override;

 private:
  Result<void> admit(Step& step);
  std::vector<HealTarget> targets_of(const StepRequest& request);
  Variables variables_for(const grammar::Expression& locator, const Value& fingerprint);
  bool has_action(const std::string& name) const;
  Result<Value> call_tool(const std::string& name, const Value::List& arguments, grammar::Span span);

  Evaluator& evaluator_;
  const Host& host_;
  const Module& script_;
  grammar::Span step_;
  Place place_;
  Options options_;
  PageGuard guard_;
  codegen::LockLine* line_ = nullptr;  // The one that is running.
  std::vector<std::string> actions_;
};

// The names that stand as ${name} in a fingerprint as a lock holds it.
std::vector<std::string> names_in_fingerprint(const Value& fingerprint);

}  // namespace hag::interpreter
