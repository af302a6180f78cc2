// The evaluator's statements and control flow.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <hag/reading_loop.hpp>

#include "grammar/diagnostic.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "stdlib/functions/appending.hpp"
#include "stdlib/values/assignment.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {

[[gnu::always_inline]] inline Result<Evaluator::Flow> Evaluator::execute_by_form(
    const grammar::Statement& statement) {
  const auto run = [&]<class Form>(const Form& form) -> Result<Flow> {
    if constexpr (requires { execute_form(form, statement.span); }) {
      return execute_form(form, statement.span);
    } else if constexpr (std::is_same_v<Form, grammar::Break>) {
      return Flow::break_loop;
    } else if constexpr (std::is_same_v<Form, grammar::Continue>) {
      return Flow::continue_loop;
    } else {
      return Flow::next;  // Declarations take effect before the run.
    }
  };
  Result<Flow> flow = std::visit(run, statement.form);
  if (!flow) keep_scene(flow.error());
  return flow;
}

Result<Evaluator::Flow> Evaluator::execute(const grammar::Statement& statement) {
  if (!host_.page_options.cancellation.wait_while_paused())
    return fault(statement.span, interrupted().value());
  if (!statement.within) return execute_by_form(statement);
  const Override limit(limit_, HAG_TRY(limit_from(statement.within)));
  return execute_by_form(statement);
}

Result<Evaluator::Flow> Evaluator::execute(const grammar::Block& block) {
  const Locals::Block scope(locals_);
  const Override nested(is_top_level_, false);
  for (const grammar::Statement& statement : block.statements) {
    const bool is_plain = !statement.within && !host_.page_options.cancellation.is_held_up();
    const Flow flow = HAG_TRY(is_plain ? execute_by_form(statement) : execute(statement));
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
  Value value = HAG_TRY(evaluate(*let.value));
  if (is_top_level_) {
    globals_[frame_.module->top_level()][let.name.text] = {std::move(value)};
  } else {
    locals_.declare(let.name, std::move(value));
  }
  return Flow::next;
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Assignment& assignment, Span span) {
  const NameNumber name = number_of(assignment.name);
  if (find_variable(name) == nullptr) return unset_variable(assignment.name.text, assignment.name.span);
  Values keys;
  if (assignment.part) HAG_TRY(add_keys(*assignment.part, keys));
  Value value = HAG_TRY(evaluate(*assignment.value));
  Slot* slot = find_variable(name);  // It may have moved.
  if (assignment.part) {
    HAG_TRY(at(assignment.part->span, assign_part(slot->value, keys, std::move(value))));
  } else {
    slot->value = std::move(value);
  }
  // Only assignment can nest a value without end. Looking ever more rarely keeps a loop's cost linear.
  if (++slot->assignments > max_value_depth && std::has_single_bit(slot->assignments)) {
    HAG_TRY(at(span, check_depth(slot->value)));
  }
  if (watch_ != nullptr && locals_.find(name, frame_.floor) == nullptr) ++contacts_;
  return Flow::next;
}

// Those that lead from a variable to its part, from left to right.
Result<void> Evaluator::add_keys(const Expression& part, Values& keys) {
  if (const auto* field = part.as<grammar::FieldAccess>()) {
    HAG_TRY(add_keys(*field->object, keys));
    keys.emplace_back(field->field.text);
  } else if (const auto* item = part.as<grammar::IndexAccess>()) {
    HAG_TRY(add_keys(*item->object, keys));
    keys.push_back(HAG_TRY(evaluate(*item->index)));
  }
  return {};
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
    const Locals::Block scope(locals_);
    locals_.declare(loop.name, std::move(item));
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
  const ReadingLoop reading(page_.get(), items.list_or_empty());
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
    const stdlib::AttemptRows rows;
    const Override catching(may_be_caught_, may_be_caught_ || static_cast<double>(attempt) < attempts);
    Result<Flow> flow = execute(retry.block);
    if (!flow) rows.drop();
    if (flow || !is_failure(flow.error()) || static_cast<double>(attempt) >= attempts) return flow;
    HAG_TRY(check_time(retry.attempts->span));
    read_afresh();
    host_.emit(Note{fmt::format("attempt {} of {} failed: {}", attempt, describe(count),
                                host_.masked(flow.error()).message)});
  }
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
