// Where a lock's code and a model's code run. Both are untrusted, and are held to what a model may do.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/lock/page_guard.hpp"
#include "interpreter/lock/placeholders.hpp"
#include "interpreter/lock/tape.hpp"

namespace hag::interpreter {

// What one run of a body may use up.
inline constexpr size_t max_body_steps = 10'000;
inline constexpr size_t max_body_rounds = 1'000'000;

// For one step of the module that is running.
class LockSandbox : public Sandbox {
 public:
  struct Options {
    Variables variables;  // The code sees these, and the secrets that have names.
    std::optional<Locator> scope;
    bool may_act = false;
    bool may_call_tools = false;
    const std::vector<Tool>* tools = nullptr;  // If the caller has them already.
    Tape* tape = nullptr;                      // If set, it gets what is read and each call of a tool.
  };
  using CodeWork = std::function<Result<Value>(const LockedCode&)>;

  LockSandbox(Evaluator& evaluator, grammar::Span step, Options options);

  // with_code() is for use inside `work`.
  Result<Value> enter(const Evaluator::Work& work);
  // A mistake in the code is only a failure, at the step, which a model can repair.
  Result<Value> with_code(const std::string& source, const CodeWork& work);

  // The steps and the calls of tools that have been done, in words for a model.
  const std::vector<std::string>& actions() const { return actions_; }

  const Place& place() const final { return place_; }
  Result<void> perform(const StepRequest& request) final;
  Result<Value> call(const std::string& name, Value::List& arguments, const grammar::Expression& whole) final;
  Result<Value> read(Page& page, const Query& query) override;
  Result<void> spend() final;
  Result<void> on_mismatch(const Value& left, const Value& right, bool looks_inside) const final;
  Result<void> on_check(const grammar::Expression& condition) override;

 protected:
  // Does a step that has been admitted.
  virtual Result<void> act(const StepRequest& request);
  // Calls a function that looks at the clock or the page, or gives something random.
  virtual Result<Value> consult(const std::string& key, const Evaluator::Work& function);
  virtual Result<Value> use_tool(const Tool& tool, const Value& arguments, const std::string& description);

  Evaluator& evaluator() const { return evaluator_; }
  Page& page() const { return *evaluator_.page_in_use(); }
  Options& options() { return options_; }
  PageGuard& guard() { return guard_; }
  const Lock* script_lock() const { return script_.lock.get(); }

 private:
  Result<void> admit(Step& step);
  std::string in_words(const Step& step) const;
  bool has_action(const std::string& name) const;
  Result<Value> call_builtin(const stdlib::Builtin& builtin, Value::List& arguments,
                             const grammar::Expression& whole);
  Result<Value> call_tool(const std::string& name, const Value::List& arguments, grammar::Span span);

  Evaluator& evaluator_;
  const Host& host_;
  const Module& script_;
  grammar::Span step_;
  Place place_;
  Options options_;
  PageGuard guard_;
  std::vector<std::string> actions_;
  size_t rounds_ = 0;
};

// The names that stand as ${name} in a fingerprint as a lock holds it.
std::vector<std::string> names_in_fingerprint(const Value& fingerprint);

}  // namespace hag::interpreter
