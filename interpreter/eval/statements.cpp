// The evaluator's statements and control flow.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "grammar/diagnostic.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

bool is_variable_named(const grammar::Expression& expression, const std::string& name) {
  const auto* variable = expression.as<grammar::Variable>();
  return variable != nullptr && variable->name == name;
}

}  // namespace

Result<Evaluator::Flow> Evaluator::execute(const grammar::Statement& statement) {
  const auto run = [&]<class Form>(const Form& form) -> Result<Flow> {
    if constexpr (requires { execute_form(form, statement.span); }) {
      Result<Flow> flow = execute_form(form, statement.span);
      if (!flow) keep_scene(flow.error());
      return flow;
    } else if constexpr (std::is_same_v<Form, grammar::Break>) {
      return Flow::break_loop;
    } else if constexpr (std::is_same_v<Form, grammar::Continue>) {
      return Flow::continue_loop;
    } else {
      return Flow::next;  // Declarations take effect before the run.
    }
  };
  if (!host_.page_options.cancellation.wait_while_paused())
    return fault(statement.span, interrupted().value());
  if (!statement.within) return std::visit(run, statement.form);
  const Override limit(limit_, HAG_TRY(limit_from(statement.within)));
  return std::visit(run, statement.form);
}

Result<Evaluator::Flow> Evaluator::execute(const grammar::Block& block) {
  const Scopes<Slot>::Block scope(locals_);
  const Override nested(is_top_level_, false);
  for (const grammar::Statement& statement : block.statements) {
    const Flow flow = HAG_TRY(execute(statement));
    if (flow != Flow::next) return flow;
  }
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::StepStatement& step, Span span) {
  const std::string_view verb = step.step->verb;
  if (!has_trait(verb, Trait::script_only)) {
    HAG_TRY(perform(step, span));
  } else if (has_trait(verb, Trait::writes_result)) {
    HAG_TRY(write_result(step, span));
  } else if (has_trait(verb, Trait::checks)) {
    HAG_TRY(expect(step, span));
  } else {
    std::string reason = host_.redactor.shown(HAG_TRY(evaluate(*step.operands[0])));
    if (has_trait(verb, Trait::fails)) return fault(span, {.message = std::move(reason)});
    return fault(span, {ErrorKind::usage, std::move(reason), {}, ErrorCode::skipped});
  }
  return Flow::next;
}

Result<void> Evaluator::write_result(const grammar::StepStatement& step, Span span) {
  const Value value = HAG_TRY(evaluate(*step.operands[0]));
  HAG_TRY(at(span, check_depth(value)));
  note_action();
  const bool prints = has_trait(step.step->verb, Trait::prints);
  if (host_.keep_result) {
    host_.keep_result(step.step->verb, prints ? host_.redactor.shown(value) : host_.redactor.masked(value));
    return {};
  }
  const std::string line =
      prints ? host_.redactor.shown(value)
             : host_.escape_json(dump_value(host_.redactor.masked(value), host_.writes_to_terminal ? 2 : -1));
  Result<void> written =
      at(span, host_.write_line(host_.writes_to_terminal ? grammar::printable(line) : line));
  if (!written) written.error().code = ErrorCode::ends_run;
  return written;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::ExpressionStatement& statement,
                                                Span /*span*/) {
  const Result<Value> value = evaluate(*statement.expression);
  // A script whose value is not wanted was run for its effect, which it may have had before it threw.
  if (statement.expression->as<grammar::JavaScript>() != nullptr) {
    if (value) note_action();
    note_step();
  }
  if (!value) return tl::unexpected(value.error());
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Let& let, Span /*span*/) {
  Slot slot{HAG_TRY(evaluate(*let.value))};
  if (is_top_level_) {
    globals_[frame_.module->top_level()][let.name.text] = std::move(slot);
  } else {
    locals_.declare(let.name.text, std::move(slot));
  }
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Assignment& assignment, Span span) {
  Slot* slot = find_variable(assignment.name.text);
  if (slot == nullptr) return unset_variable(assignment.name.text, assignment.name.span);
  Value value = HAG_TRY(evaluate_replacing(*slot, assignment));
  // Only assignment can nest a value without end. Looking ever more rarely keeps a loop's cost linear.
  if (++slot->assignments > max_value_depth && std::has_single_bit(slot->assignments)) {
    HAG_TRY(at(span, check_depth(value)));
  }
  if (slot->rescue != nullptr && !*slot->rescue) *slot->rescue = std::move(slot->value);
  slot->value = std::move(value);
  if (watch_ != nullptr && locals_.find(assignment.name.text, frame_.floor) == nullptr) ++contacts_;
  return Flow::next;
}

// `xs = append(xs, x)` and `s = s + t` take the old value rather than copy it, so that a loop is not
// quadratic.
Result<Value> Evaluator::evaluate_replacing(Slot& slot, const grammar::Assignment& assignment) {
  const Expression& value = *assignment.value;
  const std::string& name = assignment.name.text;
  if (slot.rescue != nullptr || !(slot.value.is(Value::Type::text) || slot.value.is(Value::Type::list))) {
    return evaluate(value);
  }
  if (const auto* call = value.as<grammar::Call>()) {
    const bool takes_it = !call->arguments.empty() && is_variable_named(*call->arguments[0], name);
    return evaluate_form(*call, value, takes_it ? &slot : nullptr);
  }

  std::vector<const Expression*> sums;
  const Expression* leftmost = &value;
  for (const grammar::Binary* sum = nullptr;
       (sum = leftmost->as<grammar::Binary>()) != nullptr && sum->op == grammar::Operator::add;) {
    sums.push_back(std::exchange(leftmost, sum->left.get()));
  }
  if (!is_variable_named(*leftmost, name)) return evaluate(value);
  std::ranges::reverse(sums);

  std::optional<Value> rescued;
  Values added;
  const Override watching(slot.rescue, &rescued);
  for (const Expression* sum : sums) added.push_back(HAG_TRY(evaluate(*sum->as<grammar::Binary>()->right)));
  Value& old = rescued ? *rescued : slot.value;
  const bool fits = std::ranges::all_of(added, [&](const Value& one) { return one.is(old.type()); });
  Value total = fits ? std::move(old) : old;
  for (size_t at = 0; at < sums.size(); ++at)
    total = HAG_TRY(combine(*sums[at], std::move(total), added[at]));
  return total;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::If& choice, Span /*span*/) {
  for (const auto& [condition, block] : choice.branches) {
    if (!condition || HAG_TRY(holds(*condition, "`if`"))) return execute(block);
  }
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::For& loop, Span /*span*/) {
  const Span head = loop.items->span;
  Flow flow = Flow::next;
  const auto round = [&](Value item) -> Result<bool> {
    HAG_TRY(check_time(head));
    const Scopes<Slot>::Block scope(locals_);
    locals_.declare(loop.name.text, {std::move(item)});
    flow = HAG_TRY(execute(loop.block));
    return flow != Flow::break_loop && flow != Flow::leave;
  };
  if (const grammar::EveryPage* pages = pages_in(*loop.items)) {
    HAG_TRY(turn_pages(*pages, head, round));
    return flow == Flow::leave ? flow : Flow::next;
  }
  Value items = HAG_TRY(evaluate_as(*loop.items, "`for`", {Value::Type::list, Value::Type::locator}));
  const bool is_secret = items.is_secret();
  if (items.is(Value::Type::locator)) {
    items = HAG_TRY(read({.kind = Query::Kind::all, .target = scoped(items).as_locator()}, head));
  }
  for (Value item : items.list_or_empty()) {
    if (is_secret) item.mark_secret();
    if (!HAG_TRY(round(std::move(item)))) break;
  }
  return flow == Flow::leave ? flow : Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::While& loop, Span /*span*/) {
  while (HAG_TRY(holds(*loop.condition, "`while`"))) {
    HAG_TRY(check_time(loop.condition->span));
    const Flow flow = HAG_TRY(execute(loop.block));
    if (flow == Flow::break_loop) break;
    if (flow == Flow::leave) return flow;
  }
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Return& statement, Span /*span*/) {
  returned_ = statement.value ? HAG_TRY(evaluate(*statement.value)) : Value();
  return Flow::leave;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Retry& retry, Span /*span*/) {
  const Value count = HAG_TRY(evaluate(*retry.attempts));
  const double attempts = count.number_or(0);
  if (attempts < 1 || attempts != std::trunc(attempts)) {
    return fault(retry.attempts->span, wrong_type("`retry`", "a whole number from 1", count).value());
  }
  for (std::int64_t attempt = 1;; ++attempt) {
    Result<Flow> flow = execute(retry.block);
    if (flow || !is_failure(flow.error()) || static_cast<double>(attempt) >= attempts) return flow;
    HAG_TRY(check_time(retry.attempts->span));
    host_.emit(Note{fmt::format("attempt {} of {} failed: {}", attempt, describe(count),
                                host_.masked(flow.error()).message)});
  }
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Try& attempt, Span /*span*/) {
  Result<Flow> flow = execute(attempt.block);
  if (flow || !is_failure(flow.error())) return flow;
  const Scopes<Slot>::Block scope(locals_);
  locals_.declare(attempt.error.text, {Value::Object{{"message", host_.masked(flow.error()).message}}});
  return execute(attempt.handler);
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Task& task, Span span) {
  const Value name = HAG_TRY(evaluate_as(*task.name, "`task`", {Value::Type::text}));
  Flow flow = Flow::next;
  HAG_TRY(in_group(GroupStarted::Kind::task, host_.redactor.shown(name), span, [&]() -> Result<void> {
    flow = HAG_TRY(execute(task.block));
    return {};
  }));
  return flow;
}

}  // namespace hag::interpreter
