// One run of the body that a lock holds for an AI step.
#pragma once

#include "interpreter/lock/healer.hpp"
#include "interpreter/lock/sandbox.hpp"
#include "runtime/agent/request_watch.hpp"

namespace hag::interpreter {

class Replay final : public LockSandbox {
 public:
  // The tape, if there is one, is for a model that may have to take over.
  Replay(Evaluator& evaluator, const AiRequest& request, const LockEntry& entry, Tape* tape);

  Result<Value> run();
  Result<void> on_check(const grammar::Expression& condition) override;

  // With the locators that have healed so far.
  codegen::LockBody healed_body() const;
  // From 0: the line of the `fail` that ended the run, if one did.
  std::optional<size_t> open_branch() const { return open_branch_; }

 private:
  struct Heal {
    Value locator;
    std::string source;
    Value fingerprint;
  };

  Result<Value> run_statements();
  Result<Value> give(const grammar::Expression* answer);
  Result<Value> fitted(const Value& answer) const;
  void note_failure(const Error& error);
  Result<bool> await_writes();
  Result<void> require_no_fault() const;
  Result<void> act(const StepRequest& request) override;
  std::vector<HealTarget> targets_of(const StepRequest& request);
  Variables variables_for(const grammar::Expression& locator, const Value& fingerprint);

  const AiRequest& request_;
  codegen::LockBody body_;
  std::set<std::string> may_fail_;
  std::optional<agent::RequestWatch> requests_;  // From the first step on.
  size_t unanswered_from_ = 0;                   // The requests before this one have been waited for.
  const LockedCode* code_ = nullptr;
  std::map<const grammar::Expression*, Heal> heals_;
  std::optional<size_t> open_branch_;
};

std::set<std::string> routes_that_may_fail(const LockEntry& entry);

// The names of the variables that an expression reads.
std::vector<std::string> names_in(const grammar::Expression& expression);

}  // namespace hag::interpreter
