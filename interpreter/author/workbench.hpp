// Where a model works on one AI step: its code runs here, its effects go on a tape, and its body is reviewed.
#pragma once

#include "interpreter/lock/sandbox.hpp"
#include "runtime/agent/request_watch.hpp"

namespace hag::interpreter {

// What the lock had for the step.
struct OldBody {
  codegen::LockEntry entry;
  std::optional<size_t> open_branch;  // The line of the `fail` that its replay came to.
};

class Workbench final : public agent::Author {
 public:
  // `tape` has what an old body has done already. The evaluator's module must have a lock.
  Workbench(Evaluator& evaluator, grammar::Span step, const agent::Task& task, Tape tape = {},
            OldBody old = {});
  ~Workbench() override;

  // With a body that has passed its review, or else with the reason why the step needs a model.
  const LockEntry& entry() const { return entry_; }

  // Why the last body was turned down. It may quote the page, so it is for the log and not for the lock.
  const std::string& objection() const { return objection_; }

  void begin(agent::Escort& escort) override;
  std::string manual() const override;
  std::string brief() const override;
  void on_look() override;
  Result<void> before_step(const Step& step) override;
  std::string after_step() override;
  std::string after_call(const std::string& tool, const Value& arguments, const Value& result) override;
  Result<std::string> run(const std::string& code, bool may_act) override;
  Result<void> consider(const Value& reply, const Value& answer) override;

 private:
  class LiveRun;

  // The effect that a step will be, with a copy of the page as it is. `target` gets its element's reference.
  Result<Effect> prepare(const Step& step, bool is_pointed, std::string& target);
  Result<void> check_no_repeat(const Step& step) const;
  Result<void> name_point(Step& click) const;
  std::string line_for(const Step& step) const;
  LockSandbox::Options sandbox_options() const;
  Result<LockEntry> reviewed(const Value& reply, const Value& answer);
  Result<void> confirm_position(const LockEntry& entry);
  void note_harmless_faults(LockEntry& entry) const;
  Page& page() const { return *evaluator_.page_in_use(); }
  Deadline step_deadline() const;
  Error concealed(Error error) const;

  Evaluator& evaluator_;
  grammar::Span step_;
  const agent::Task& task_;
  Tape tape_;
  OldBody old_;
  agent::Escort* escort_ = nullptr;
  std::optional<agent::RequestWatch> requests_;
  std::string origin_;
  std::string objection_;
  Variables variables_;  // The task's, and those that the model's code has made.
  std::optional<Effect> pointed_;
  std::map<std::string, bool> asks_for_position_;  // By the words of the task that were claimed to.
  LockEntry entry_{.needs_model = "the model put no body forward"};
};

}  // namespace hag::interpreter
