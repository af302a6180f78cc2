// The evaluator's AI steps. It works out what is asked, and the lock policy has that done.
#include <fmt/format.h>

#include <cmath>

#include "interpreter/check/options.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

using AiVerb = grammar::AiStep::Verb;

Result<void> take_ai_option(AiRequest& request, const std::string& name, const Value& value) {
  HAG_TRY(check_option(spelling(request.step.verb), name, option_names(request.step.verb)));
  if (name == "max_steps") {
    const double count = value.number_or(0);
    if (count < 1 || count > 1e6 || count != std::trunc(count)) {
      return wrong_type("`max_steps`", "a whole number from 1", value);
    }
    request.task.max_steps = static_cast<int>(count);
  } else {
    if (!value.is(Value::Type::boolean)) return wrong_type(fmt::format("`{}`", name), "a boolean", value);
    (name == "visual" ? request.task.visual : request.task.allows_empty) = value.as_boolean();
  }
  return {};
}

}  // namespace

Result<Value> Evaluator::evaluate_form(const grammar::AiStep& step, const Expression& /*whole*/) {
  const Override limit(limit_, HAG_TRY(limit_from(step.within)));
  AiRequest request = HAG_TRY(prepare(step));
  const Override outside_each(in_each_, false);
  if (step.verb == AiVerb::ai || step.verb == AiVerb::perform) note_step();
  // A check that looks again would fill the log with it.
  if (watch_ != nullptr && !watch_->is_body) return lock_policy_->fulfil(request);

  std::string name(spelling(step.verb));
  if (step.type && step.verb == AiVerb::extract) name += " " + excerpt(step.type->span);
  if (step.instruction) name += " " + quote(host_.redactor.secrets().mask(request.task.instruction));
  Value answer;
  HAG_TRY(in_group(GroupStarted::Kind::ai, name, step.head, [&]() -> Result<void> {
    answer = HAG_TRY(lock_policy_->fulfil(request));
    return {};
  }));
  return answer;
}

Result<AiRequest> Evaluator::prepare(const grammar::AiStep& step) {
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
      HAG_TRY(at(step.options->span, take_ai_option(request, name, value)));
    }
  }
  return request;
}

Result<Value> Evaluator::body_value(const grammar::Block& body) {
  const Locals::Block scope(locals_);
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

}  // namespace hag::interpreter
