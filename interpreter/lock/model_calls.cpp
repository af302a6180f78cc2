#include "interpreter/lock/model_calls.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/agent/done_steps.hpp"
#include "runtime/browser/observe.hpp"

namespace hag::interpreter {
namespace {

// Inside one `expect` or `wait until`.
constexpr int max_times_asked = 3;

}  // namespace

bool can_ask_model(const Host& host) {
  return !host.locks.frozen && host.check_model();
}

Result<Value> run_before_model(Evaluator& evaluator, const Evaluator::Work& code) {
  const bool has_limit = evaluator.time_allowed(Duration::max()).has_value();
  return has_limit && can_ask_model(evaluator.host()) ? evaluator.in_half_the_time(code) : code();
}

// What a check has had from the model for one question.
struct ModelCall::Asked {
  std::string page_version;
  Result<Value> answer;
  int times = 0;
};

Result<Value> ModelCall::hand_over(const std::string& reason, const std::string& remedy) {
  const grammar::AiStep& step = request_.step;
  const Host& host = evaluator_.host();
  if (host.locks.frozen) {
    return evaluator_.fault(
        step.head,
        {.message = fmt::format("this `{}` step needs a model, and --frozen calls none", spelling(step.verb)),
         .hints = {reason, remedy + ", or run with --update (--frozen is the default where CI is set)"}});
  }
  if (Result<void> model = host.check_model(); !model) {
    if (remedy != usual_remedy)
      model.error().hints.push_back(fmt::format("{}; with no model, {}", reason, remedy));
    return evaluator_.fault(step.head, std::move(model.error()));
  }
  return ask();
}

Result<Value> ModelCall::take_over(Error problem) {
  const Host& host = evaluator_.host();
  agent::Task& task = request_.task;
  const std::string step =
      fmt::format("the `{}` step at {}:{}", spelling(request_.step.verb), task.place.file, task.place.line);
  if (host.locks.frozen) {
    problem.hints.push_back(step + " now needs a model, and --frozen calls none; run with --update");
    return tl::unexpected(std::move(problem));
  }
  task.body_failure = host.secrets().mask(problem.message);
  if (Result<void> model = host.check_model(); !model) {
    // Replays are meant to run with no model, so there the page is what failed.
    if (request_.step.body) problem.kind = model.error().kind;
    problem.hints.push_back(fmt::format("the body of {} failed; {}", step, model.error().message));
    std::ranges::copy(model.error().hints, std::back_inserter(problem.hints));
    return tl::unexpected(std::move(problem));
  }
  if (task.done != nullptr) task.done->hand_over();
  host.emit(Note{"the body failed, so the model takes over: " + task.body_failure});
  return ask();
}

bool ModelCall::was_asked_in_this_check() const {
  const Asked* asked = asked_before();
  return asked != nullptr && asked->times > 0;
}

// Null outside a check.
ModelCall::Asked* ModelCall::asked_before() const {
  using ByQuestion = std::map<std::pair<const grammar::AiStep*, std::string>, Asked>;
  std::any* memo = evaluator_.memo_of_check();
  if (memo == nullptr) return nullptr;
  if (!memo->has_value()) memo->emplace<ByQuestion>();
  const agent::Task& task = request_.task;
  const std::string question = task.instruction + (task.scope ? to_string(*task.scope) : "");
  return &std::any_cast<ByQuestion&>(*memo)[{&request_.step, question}];
}

Result<Value> ModelCall::ask() {
  const Host& host = evaluator_.host();
  const grammar::Span span = request_.step.head;
  agent::Task& task = request_.task;
  Page* page = HAG_TRY(evaluator_.page(span));

  Asked* asked = asked_before();
  if (asked != nullptr) {
    if (asked->times >= max_times_asked) return asked->answer;
    const Deadline deadline(host.page_options.timeout, host.page_options.cancellation);
    std::string version = HAG_TRY(evaluator_.at(span, browser::page_version(*page, deadline)));
    if (asked->times > 0 && version == asked->page_version) return asked->answer;
    asked->page_version = std::move(version);
    ++asked->times;
    // The check counts its calls, and a "no" is seldom its last word.
    if (task.verb == agent::Task::Verb::ask) task.max_steps = 1;
  }

  HAG_TRY(evaluator_.check_time(span));
  std::optional<Error> fatal;
  task.named_hosts = evaluator_.named_hosts();
  if (task.verb == agent::Task::Verb::ai)
    task.tools = HAG_TRY(evaluator_.model_tools(evaluator_.module(), fatal, span));
  task.within = evaluator_.time_allowed(task.within).value_or(task.within);
  evaluator_.note_action();
  Result<agent::Outcome> outcome = host.agent.run(*page, task);
  if (fatal) return tl::unexpected(std::move(*fatal));
  Result<Value> answer = outcome ? Result<Value>(host.redactor.noticed(outcome->answer))
                                 : evaluator_.fault(span, std::move(outcome.error()));
  was_called_ = true;
  if (asked != nullptr) asked->answer = answer;
  return answer;
}

}  // namespace hag::interpreter
