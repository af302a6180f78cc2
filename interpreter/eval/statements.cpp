// The evaluator's statements and control flow.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "grammar/diagnostic.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/report/terminal.hpp"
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

Outcome<Evaluator::Flow> Evaluator::execute(const grammar::Statement& statement) {
  const auto run = [&]<class Form>(const Form& form) -> Outcome<Flow> {
    if constexpr (requires { execute_form(form, statement.span); }) {
      Outcome<Flow> flow = execute_form(form, statement.span);
      if (!flow) flow.error() = with_scene(std::move(flow.error()));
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

Outcome<Evaluator::Flow> Evaluator::execute(const grammar::Block& block) {
  const Scopes<Slot>::Block scope(locals_);
  const Override nested(is_top_level_, false);
  for (const grammar::Statement& statement : block.statements) {
    const Flow flow = HAG_TRY(execute(statement));
    if (flow != Flow::next) return flow;
  }
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::StepStatement& step, Span span) {
  const std::string_view verb = step.step->verb;
  if (verb == "fail") {
    return fault(span, {.message = host_.redactor.shown(HAG_TRY(evaluate(*step.operands[0])))});
  }
  if (verb == "skip") {
    auto skip = fault(span, {ErrorKind::usage, host_.redactor.shown(HAG_TRY(evaluate(*step.operands[0])))});
    skip.value().is_skip = true;
    return skip;
  }
  HAG_TRY(verb == "expect" || verb == "wait until" ? expect(step, span)
          : verb == "print" || verb == "output"    ? write_result(step, span)
                                                   : perform(step, span));
  return Flow::next;
}

Outcome<void> Evaluator::write_result(const grammar::StepStatement& step, Span span) {
  const Value value = HAG_TRY(evaluate(*step.operands[0]));
  HAG_TRY(at(span, check_depth(value)));
  note_action();
  if (const std::string_view verb = step.step->verb; host_.keep_result) {
    host_.keep_result(verb, verb == "print" ? host_.redactor.shown(value) : host_.redactor.masked(value));
    return {};
  }
  const std::string line =
      step.step->verb == "print"
          ? host_.redactor.shown(value)
          : inert_json(dump_value(host_.redactor.masked(value), host_.writes_to_terminal ? 2 : -1));
  Outcome<void> written =
      at(span, host_.write_line(host_.writes_to_terminal ? grammar::printable(line) : line));
  if (!written) written.error().ends_run = true;
  return written;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::ExpressionStatement& statement,
                                                 Span /*span*/) {
  HAG_TRY(evaluate(*statement.expression));
  // A script whose value is not wanted was run for its effect.
  if (statement.expression->as<grammar::JavaScript>() != nullptr) note_action();
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Let& let, Span /*span*/) {
  Slot slot{HAG_TRY(evaluate(*let.value))};
  if (is_top_level_) {
    globals_[frame_.module->top_level()][let.name.text] = std::move(slot);
  } else {
    locals_.declare(let.name.text, std::move(slot));
  }
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Assignment& assignment, Span span) {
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
Outcome<Value> Evaluator::evaluate_replacing(Slot& slot, const grammar::Assignment& assignment) {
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

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::If& choice, Span /*span*/) {
  for (const auto& [condition, block] : choice.branches) {
    if (!condition || HAG_TRY(holds(*condition, "`if`"))) return execute(block);
  }
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::For& loop, Span /*span*/) {
  const Span head = loop.items->span;
  Value items = HAG_TRY(evaluate_as(*loop.items, "`for`", {Value::Type::list, Value::Type::locator}));
  const bool is_secret = items.is_secret();
  if (items.is(Value::Type::locator)) {
    items = HAG_TRY(read({.kind = Query::Kind::all, .target = scoped(items).as_locator()}, head));
  }
  for (Value item : items.list_or_empty()) {
    HAG_TRY(check_time(head));
    if (is_secret) item.mark_secret();
    const Scopes<Slot>::Block scope(locals_);
    locals_.declare(loop.name.text, {std::move(item)});
    const Flow flow = HAG_TRY(execute(loop.block));
    if (flow == Flow::break_loop) break;
    if (flow == Flow::leave) return flow;
  }
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::While& loop, Span /*span*/) {
  while (HAG_TRY(holds(*loop.condition, "`while`"))) {
    HAG_TRY(check_time(loop.condition->span));
    const Flow flow = HAG_TRY(execute(loop.block));
    if (flow == Flow::break_loop) break;
    if (flow == Flow::leave) return flow;
  }
  return Flow::next;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Return& statement, Span /*span*/) {
  returned_ = statement.value ? HAG_TRY(evaluate(*statement.value)) : Value();
  return Flow::leave;
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Retry& retry, Span /*span*/) {
  const Value count = HAG_TRY(evaluate(*retry.attempts));
  const double attempts = count.number_or(0);
  if (attempts < 1 || attempts != std::trunc(attempts)) {
    return fault(retry.attempts->span, wrong_type("`retry`", "a whole number from 1", count).value());
  }
  for (std::int64_t attempt = 1;; ++attempt) {
    Outcome<Flow> flow = execute(retry.block);
    if (flow || !flow.error().is_failure() || static_cast<double>(attempt) >= attempts) return flow;
    HAG_TRY(check_time(retry.attempts->span));
    emit(Note{fmt::format("attempt {} of {} failed: {}", attempt, describe(count),
                          masked(flow.error().error).message)});
  }
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Try& attempt, Span /*span*/) {
  Outcome<Flow> flow = execute(attempt.block);
  if (flow || !flow.error().is_failure()) return flow;
  const Scopes<Slot>::Block scope(locals_);
  locals_.declare(attempt.error.text, {Value::Object{{"message", masked(flow.error().error).message}}});
  return execute(attempt.handler);
}

Outcome<Evaluator::Flow> Evaluator::execute_form(const grammar::Task& task, Span span) {
  const Value name = HAG_TRY(evaluate_as(*task.name, "`task`", {Value::Type::text}));
  Flow flow = Flow::next;
  HAG_TRY(in_group(GroupStarted::Kind::task, host_.redactor.shown(name), span, [&]() -> Outcome<void> {
    flow = HAG_TRY(execute(task.block));
    return {};
  }));
  return flow;
}

}  // namespace hag::interpreter
