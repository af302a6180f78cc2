// One run of the body that a lock holds for an AI step.
#pragma once

#include "interpreter/lock/healer.hpp"
#include "interpreter/lock/sandbox.hpp"

namespace hag::interpreter {

class Replay final : public LockSandbox {
 public:
  // The tape, if there is one, is for a model that may have to take over.
  Replay(Evaluator& evaluator, const AiRequest& request, codegen::LockBody body, Tape* tape);

  Result<Value> run();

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
  Result<void> act(const StepRequest& request) override;
  std::vector<HealTarget> targets_of(const StepRequest& request);
  Variables variables_for(const grammar::Expression& locator, const Value& fingerprint);

  const AiRequest& request_;
  codegen::LockBody body_;
  const LockedCode* code_ = nullptr;
  std::map<const grammar::Expression*, Heal> heals_;
  std::optional<size_t> open_branch_;
};

// The names of the variables that an expression reads.
std::vector<std::string> names_in(const grammar::Expression& expression);

}  // namespace hag::interpreter
