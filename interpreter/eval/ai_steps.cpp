// The evaluator's AI steps: the body first, and the model only if there is none or it fails.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "interpreter/check/options.hpp"
#include "interpreter/eval/ai_request.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

using AiVerb = grammar::AiStep::Verb;

// Inside one `expect` or `wait until`.
constexpr int max_times_asked = 3;

// The lists that a stale body would leave empty: the answer itself, and its required fields.
bool has_empty_list(const Value& value, const Value& schema) {
  if (value.is(Value::Type::list)) return value.as_list().empty();
  return std::ranges::any_of(schema["required"].list_or_empty(), [&](const Value& name) {
    return has_empty_list(value[name.text_or_empty()], schema["properties"][name.text_or_empty()]);
  });
}

// `fitted` has the content of `original` and perhaps more nulls; this gives it the same marks of secrecy.
Value with_marks_of(const Value& original, Value fitted) {
  if (fitted.is(Value::Type::object)) {
    for (auto& [name, field] : fitted.edit_object()) field = with_marks_of(original[name], std::move(field));
  } else if (fitted.is(Value::Type::list) && original.list_or_empty().size() == fitted.as_list().size()) {
    Value::List& items = fitted.edit_list();
    for (size_t at = 0; at < items.size(); ++at)
      items[at] = with_marks_of(original.as_list()[at], std::move(items[at]));
  }
  if (original.is_secret()) fitted.mark_secret();
  return fitted;
}

}  // namespace

Result<void> Evaluator::AiRequest::take_option(const std::string& name, const Value& value) {
  HAG_TRY(check_option(spelling(step.verb), name, option_names(step.verb)));
  if (name == "max_steps") {
    const double count = value.number_or(0);
    if (count < 1 || count > 1e6 || count != std::trunc(count)) {
      return wrong_type("`max_steps`", "a whole number from 1", value);
    }
    task.max_steps = static_cast<int>(count);
  } else {
    if (!value.is(Value::Type::boolean)) return wrong_type(fmt::format("`{}`", name), "a boolean", value);
    (name == "visual" ? task.visual : allows_empty) = value.as_boolean();
  }
  return {};
}

Result<Value> Evaluator::AiRequest::fit(const Value& answer) const {
  if (step.verb == AiVerb::perform) return Value();
  if (!task.type) return answer;
  const Result<Value> fitted = schema::conform(answer, *task.type);
  if (!fitted) {
    return failure("the body's value does not fit the type: " +
                   (holds_secret(answer) ? "***" : fitted.error().message));
  }
  if (!allows_empty && has_empty_list(*fitted, *task.type)) {
    return failure("the body gave an empty list", {"if that can be right, add: using {allow_empty: true}"});
  }
  return holds_secret(answer) ? with_marks_of(answer, *fitted) : *fitted;
}

// Secrets may go to the hosts that the script itself has named.
void Evaluator::name_host(std::string_view address) {
  const std::optional<net::Url> url = address.starts_with('/') ? std::nullopt : net::parse_typed_url(address);
  if (!url || url->host.empty() || std::ranges::find(named_hosts_, url->host) != named_hosts_.end()) return;
  named_hosts_.push_back(url->host);
}

Outcome<Value> Evaluator::evaluate_form(const grammar::AiStep& step, const Expression& /*whole*/) {
  const Override limit(limit_, HAG_TRY(limit_from(step.within)));
  AiRequest request = HAG_TRY(prepare(step));
  const Override outside_each(in_each_, false);
  // A check that looks again would fill the log with it.
  if (watch_ != nullptr && !watch_->is_body) return fulfil(request);

  std::string name(spelling(step.verb));
  if (step.type && step.verb == AiVerb::extract) name += " " + excerpt(step.type->span);
  if (step.instruction) name += " " + quote(host_.redactor.secrets().mask(request.task.instruction));
  Value answer;
  HAG_TRY(in_group(GroupStarted::Kind::ai, name, step.head, [&]() -> Outcome<void> {
    answer = HAG_TRY(fulfil(request));
    return {};
  }));
  return answer;
}

Outcome<Evaluator::AiRequest> Evaluator::prepare(const grammar::AiStep& step) {
  using Verb = agent::Task::Verb;
  AiRequest request{step};
  agent::Task& task = request.task;
  task.verb = step.verb == AiVerb::ai        ? Verb::ai
              : step.verb == AiVerb::perform ? Verb::perform
              : step.verb == AiVerb::extract ? Verb::extract
                                             : Verb::ask;
  task.place = place_of(step.head);
  if (step.instruction) {
    const auto* joined = step.instruction->as<grammar::Interpolation>();
    request.instruction =
        HAG_TRY(joined != nullptr ? evaluate_form(*joined, *step.instruction, &request.inserted)
                                  : evaluate_as(*step.instruction, "an instruction", {Value::Type::text}));
    const Value& instruction = request.instruction;
    // The agent hides only the secrets that it knows by their text.
    const std::string shown = host_.redactor.shown(instruction);
    task.instruction =
        shown == host_.redactor.secrets().mask(instruction.as_text()) ? instruction.as_text() : shown;
  }
  if (step.type) {
    task.type = frame_.module->json_schemas.at(step.type.get());
  } else if (step.verb == AiVerb::extract || step.verb == AiVerb::ask) {
    task.type = Value::Object{{"type", step.verb == AiVerb::ask ? "boolean" : "string"}};
  }
  task.scope = frame_.item;
  if (step.scope)
    task.scope = scoped(HAG_TRY(evaluate_as(*step.scope, "`in`", {Value::Type::locator}))).as_locator();
  if (step.options) {
    const Value options = HAG_TRY(evaluate_as(*step.options, "`using`", {Value::Type::object}));
    for (const auto& [name, value] : options.as_object()) {
      HAG_TRY(at(step.options->span, request.take_option(name, value)));
    }
  }
  return request;
}

Outcome<Value> Evaluator::fulfil(AiRequest& request) {
  if (!request.step.body) {
    return frame_.module->lock ? fulfil_from_lock(request) : hand_to_model(request, "it has no lock");
  }
  Outcome<Value> answer = run_body(request);
  return answer || !answer.error().is_failure() ? answer : take_over(request, std::move(answer.error()));
}

bool Evaluator::can_ask_model() const {
  return !host_.frozen && host_.check_model();
}

// Under `within`, code gets half of the time if a model may need the rest.
std::optional<Evaluator::Limit> Evaluator::limit_before_model() const {
  if (!limit_ || !can_ask_model()) return limit_;
  const Duration half = time_until(limit_->end) / 2;
  return Limit{now() + half, half, false};
}

// `reason` says why no code can do the step.
Outcome<Value> Evaluator::hand_to_model(AiRequest& request, const std::string& reason) {
  const grammar::AiStep& step = request.step;
  if (host_.frozen) {
    return fault(
        step.head,
        {.message = fmt::format("this `{}` step needs a model, and --frozen calls none", spelling(step.verb)),
         .hints = {reason,
                   "give it a body, or run with --update (--frozen is the default where CI is set)"}});
  }
  HAG_TRY(at(step.head, host_.check_model()));
  return ask_model(request);
}

// After a body has failed.
Outcome<Value> Evaluator::take_over(AiRequest& request, Fault problem) {
  const Place& place = request.task.place;
  const std::string step =
      fmt::format("the `{}` step at {}:{}", spelling(request.step.verb), place.file, place.line);
  if (host_.frozen) {
    problem.error.hints.push_back(step + " now needs a model, and --frozen calls none; run with --update");
    return tl::unexpected(std::move(problem));
  }
  request.task.body_failure = masked(problem.error).message;
  if (Result<void> model = host_.check_model(); !model) {
    // Replays are meant to run with no model, so there the page is what failed.
    if (request.step.body) problem.error.kind = model.error().kind;
    problem.error.hints.push_back(fmt::format("the body of {} failed; {}", step, model.error().message));
    std::ranges::copy(model.error().hints, std::back_inserter(problem.error.hints));
    return tl::unexpected(std::move(problem));
  }
  emit(Note{"the body failed, so the model takes over: " + request.task.body_failure});
  return ask_model(request);
}

Outcome<Value> Evaluator::run_body(AiRequest& request) {
  const grammar::Block& body = *request.step.body;
  const Override limit(limit_, limit_before_model());
  Watch watch{.is_body = true};
  Outcome<Value> answer = keep_trying(watch, request.step.head, [&]() -> Outcome<Value> {
    return at(request.step.head, request.fit(HAG_TRY(body_value(body))));
  });
  request.task.already_done = std::move(watch.steps_done);
  return answer;
}

// Its `return`, or its last line.
Outcome<Value> Evaluator::body_value(const grammar::Block& body) {
  const Scopes<Slot>::Block scope(locals_);
  const Override nested(is_top_level_, false);
  for (const grammar::Statement& statement : body.statements) {
    const auto* alone = statement.as<grammar::ExpressionStatement>();
    if (alone != nullptr && &statement == &body.statements.back()) {
      const Override limit(limit_, HAG_TRY(limit_from(statement.within)));
      return evaluate(*alone->expression);
    }
    if (HAG_TRY(execute(statement)) == Flow::leave) return std::exchange(returned_, Value());
  }
  return Value();
}

// What the check around this step has had from the model; null outside a check.
Evaluator::Asked* Evaluator::asked_before(const AiRequest& request) {
  const agent::Task& task = request.task;
  Asked* asked = nullptr;
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) {
    if (!watch->is_body)
      asked = &watch->asked[{&request.step, task.instruction + (task.scope ? to_string(*task.scope) : "")}];
  }
  return asked;
}

Outcome<Value> Evaluator::ask_model(AiRequest& request) {
  const Span span = request.step.head;
  agent::Task& task = request.task;
  Page* current = HAG_TRY(page(span));

  Asked* asked = asked_before(request);
  if (asked != nullptr) {
    if (asked->times >= max_times_asked) return asked->answer;
    const Deadline deadline(host_.page_options.timeout, host_.page_options.cancellation);
    std::string version = HAG_TRY(at(span, browser::page_version(*current, deadline)));
    if (asked->times > 0 && version == asked->page_version) return asked->answer;
    asked->page_version = std::move(version);
    ++asked->times;
    // The check counts its calls, and a "no" is seldom its last word.
    if (task.verb == agent::Task::Verb::ask) task.max_steps = 1;
  }

  HAG_TRY(check_time(span));
  std::optional<Fault> fatal;
  name_host(host_.page_options.base_url);
  task.named_hosts = named_hosts_;
  if (task.verb == agent::Task::Verb::ai) task.tools = HAG_TRY(model_tools(fatal, span));
  task.within = time_allowed(task.within).value_or(task.within);
  note_action();
  Result<agent::Outcome> outcome = host_.agent.run(*current, task);
  if (fatal) return tl::unexpected(std::move(*fatal));
  Outcome<Value> answer = outcome ? Outcome<Value>(host_.redactor.noticed(outcome->answer))
                                  : fault(span, std::move(outcome.error()));
  if (outcome) request.fresh = std::move(*outcome);
  if (asked != nullptr) asked->answer = answer;
  return answer;
}

}  // namespace hag::interpreter
