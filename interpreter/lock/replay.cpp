#include "interpreter/lock/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/lock/answers.hpp"
#include "interpreter/lock/model_calls.hpp"

namespace hag::interpreter {

Replay::Replay(Evaluator& evaluator, const AiRequest& request, LockEntry entry)
    : evaluator_(evaluator),
      request_(request),
      lock_(*evaluator.module().lock),
      entry_(std::move(entry)),
      sandbox_(evaluator, request.step.head,
               {request.task.variables, request.task.scope, request.task.verb == agent::Task::Verb::ai}) {}

// Null if it cannot be read.
const LockedCode* Replay::code_of(const codegen::LockLine& line) const {
  return lock_.code(line.source, evaluator_.host().library).value_or(nullptr);
}

bool Replay::can_answer() const {
  return std::ranges::any_of(entry_.body, [&](const codegen::LockLine& line) {
    const LockedCode* code = code_of(line);
    return code != nullptr &&
           code->role == (is_ask() ? LockedCode::Role::evidence : LockedCode::Role::answer);
  });
}

Result<Value> Replay::run(bool wants_answer) {
  const auto run_body = [&]() -> Result<Value> {
    // Each line runs once, since it may submit something.
    HAG_TRY(evaluator_.run_once([&] { return run_lines(); }));
    if (!wants_answer) return Value();
    return evaluator_.try_until_it_acts(request_.step.head,
                                        [&] { return is_ask() ? weigh_evidence() : read_answer(); });
  };
  // The step's `within` was meant for a model, which is far slower than a page.
  const auto in_sandbox = [&] { return sandbox_.enter(run_body); };
  return run_before_model(evaluator_, [&] { return evaluator_.with_usual_limits(in_sandbox); });
}

// All but those that give the answer.
Result<Value> Replay::run_lines() {
  using Role = LockedCode::Role;
  const bool may_act =
      request_.task.verb == agent::Task::Verb::ai || request_.task.verb == agent::Task::Verb::perform;
  for (size_t at = 0; at < entry_.body.size(); ++at) {
    codegen::LockLine& line = entry_.body[at];
    HAG_TRY(sandbox_.with_code(line.source, [&](const LockedCode& code) -> Result<Value> {
      if (code.role == Role::answer) answer_line_ = &line;
      if (code.role == Role::answer || code.role == Role::evidence) return Value();
      if (code.role == Role::step && !may_act)
        return evaluator_.fault({}, {.message = "this step only reads, so its lock cannot act on the page"});
      const size_t actions_before = actions().size();
      HAG_TRY(sandbox_.execute(line, code));
      if (code.role == Role::step || actions().size() > actions_before) lines_done_ = at + 1;
      return Value();
    }));
  }
  return Value();
}

Result<Value> Replay::read_answer() {
  return sandbox_.with_code(answer_line_->source, [&](const LockedCode& code) -> Result<Value> {
    const Value answer = HAG_TRY(evaluator_.evaluate(code.expression()));
    return evaluator_.at({}, fit_answer(request_, answer));
  });
}

// The answer that a line shows just now, or null. What cannot be read shows nothing.
Result<Value> Replay::answer_shown_by(const codegen::LockLine& line) {
  Result<Value> shown = sandbox_.with_code(line.source, [&](const LockedCode& code) -> Result<Value> {
    const bool is_shown =
        code.role == LockedCode::Role::evidence && HAG_TRY(evaluator_.holds(code.expression(), "`if`"));
    return is_shown ? Value(code.evidence_for()) : Value();
  });
  return !shown && is_failure(shown.error()) ? Value() : shown;
}

Result<Value> Replay::weigh_evidence() {
  std::set<bool> answers;
  for (const codegen::LockLine& line : entry_.body) {
    const Value shown = HAG_TRY(answer_shown_by(line));
    if (!shown.is_null()) answers.insert(shown.as_boolean());
  }
  if (answers.size() == 1) return *answers.begin();
  Error error{.message = answers.empty() ? "the page shows no evidence for an answer that the lock knows"
                                         : "the page shows the lock's evidence for both answers"};
  for (const codegen::LockLine& line : entry_.body)
    error.hints.push_back(fmt::format("in {}: {}", lock_.path().string(), line.source));
  return evaluator_.fault(request_.step.head, std::move(error));
}

// Those that were done. Of an `ask`, also the evidence for the other answer, unless the page shows it too.
Result<std::vector<codegen::LockLine>> Replay::lines_to_keep(const Value& answer) {
  std::vector<codegen::LockLine> kept = entry_.body;
  kept.resize(lines_done_);
  if (!is_ask()) return kept;
  const auto keep_other_evidence = [&]() -> Result<Value> {
    for (const codegen::LockLine& line : entry_.body) {
      const LockedCode* code = code_of(line);
      const bool is_against = code != nullptr && code->role == LockedCode::Role::evidence &&
                              code->evidence_for() != answer.is_true();
      if (is_against && HAG_TRY(answer_shown_by(line)).is_null()) kept.push_back(line);
    }
    return Value();
  };
  HAG_TRY(evaluator_.look_once([&] { return sandbox_.enter(keep_other_evidence); }));
  return kept;
}

}  // namespace hag::interpreter
