// The evaluator's expressions, other than calls and those that look at the page.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/eval/evaluator.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/value_changes.hpp"
#include "stdlib/values/arguments.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

Value secret_if(bool is_secret, Value value) {
  if (is_secret) value.mark_secret();
  return value;
}

bool is_ordering(grammar::Operator op) {
  return op >= grammar::Operator::less && op <= grammar::Operator::greater_or_equal;
}

bool is_logical(grammar::Operator op) {
  return op == grammar::Operator::logical_and || op == grammar::Operator::logical_or;
}

bool is_containment(const grammar::Expression& expression) {
  if (const auto* group = expression.as<grammar::Parenthesized>()) return is_containment(*group->inner);
  const auto* binary = expression.as<grammar::Binary>();
  return binary != nullptr && binary->op == grammar::Operator::contains;
}

Value value_of_literal(const grammar::NullLiteral& /*null*/) {
  return {};
}

Value value_of_literal(const grammar::PatternLiteral& pattern) {
  return Pattern{pattern.source, pattern.flags};
}

Value value_of_literal(const grammar::NumberLiteral& number) {
  return number.long_digits.empty() ? Value(number.value) : Value::from_digits(number.long_digits);
}

template <class Literal>
requires requires(Literal literal) {
  literal.value;
}
Value value_of_literal(const Literal& literal) {
  return literal.value;
}

}  // namespace

Result<Value> Evaluator::evaluate_by_form(const Expression& expression) {
  return std::visit(
      [&]<class Form>(const Form& form) -> Result<Value> {
        if constexpr (requires { value_of_literal(form); }) {
          return expression.memo.get([&] { return value_of_literal(form); });
        } else if constexpr (std::is_same_v<Form, grammar::Variable>) {
          return unset_variable(form.name, expression.span);
        } else if constexpr (std::is_same_v<Form, grammar::Interpolation>) {
          Result<Value> text = evaluate_form(form, expression);
          if (wordings_ != nullptr && text) note_wording(expression, *text);
          return text;
        } else {
          return evaluate_form(form, expression);
        }
      },
      expression.form);
}

Result<Value> Evaluator::evaluate_as(const Expression& expression, std::string_view subject,
                                     std::initializer_list<Value::Type> types) {
  Value value = HAG_TRY(evaluate(expression));
  if (std::ranges::find(types, value.type()) != types.end()) return value;
  return fault(expression.span,
               about_null_if(value.is_null(), wrong_type(subject, type_names(types), value).value()));
}

[[gnu::always_inline]] inline Result<Value> Evaluator::observe(const Expression& part, Findings* findings) {
  Result<Value> value = evaluate(part);
  if (findings != nullptr && value) findings->emplace_back(part.span, *value);
  return value;
}

// Any operator but `and` and `or`.
[[gnu::always_inline]] inline Result<Value> Evaluator::operate(const grammar::Binary& binary, Span span,
                                                               Findings* findings) {
  Value left = HAG_TRY(observe(*binary.left, findings));
  Value right = HAG_TRY(observe(*binary.right, findings));
  if (left.is_plain_number() && right.is_plain_number()) {
    Value result = apply_to_doubles(binary.op, left.as_number(), right.as_number());
    if (!result.is_null()) return result;
  }
  return combine(binary.op, span, std::move(left), Value(std::move(right)));
}

Result<bool> Evaluator::holds(const Expression& condition, std::string_view subject, Findings* findings) {
  const auto* binary = condition.as<grammar::Binary>();
  if (binary == nullptr || !is_comparison(binary->op)) return holds_by_form(condition, subject, findings);
  return HAG_TRY(operate(*binary, condition.span, findings)).is_true();
}

Result<bool> Evaluator::holds_by_form(const Expression& condition, std::string_view subject,
                                      Findings* findings) {
  if (const auto* group = condition.as<grammar::Parenthesized>())
    return holds(*group->inner, subject, findings);
  const auto* unary = condition.as<grammar::Unary>();
  if (unary != nullptr && unary->op == grammar::Unary::Operator::logical_not) {
    const bool is_so = HAG_TRY(holds(*unary->operand, "`not`", findings));
    // Only a check has findings, and the last two are the operands.
    if (findings != nullptr && is_containment(*unary->operand))
      HAG_TRY(
          at(condition.span, stdlib::check_denial(findings->rbegin()[1].second, findings->back().second)));
    return !is_so;
  }
  const auto* binary = condition.as<grammar::Binary>();
  if (binary != nullptr && is_logical(binary->op)) {
    const bool is_or = binary->op == grammar::Operator::logical_or;
    if (HAG_TRY(holds(*binary->left, is_or ? "`or`" : "`and`", findings)) == is_or) return is_or;
    return holds(*binary->right, is_or ? "`or`" : "`and`", findings);
  }
  const Value value = HAG_TRY(observe(condition, findings));
  if (value.is(Value::Type::boolean)) return value.as_boolean();
  return fault(condition.span,
               about_null_if(value.is_null(), wrong_type(subject, "true or false", value).value()));
}

Result<Value> Evaluator::combine(grammar::Operator op, Span span, Value left, const Value& right) {
  const bool has_null = left.is_null() || right.is_null();
  Result<Value> result = frame_.sandbox != nullptr || left.is_secret() || right.is_secret()
                             ? combine_guarded(op, span, std::move(left), right)
                             : apply_operator(op, std::move(left), right);
  if (!result && !result.error().origin)
    result = fault(span, about_null_if(has_null, std::move(result.error())));
  return result;
}

// In a lock, or with a secret.
Result<Value> Evaluator::combine_guarded(grammar::Operator op, Span span, Value left, const Value& right) {
  if (op == grammar::Operator::contains || op == grammar::Operator::matches || is_ordering(op)) {
    HAG_TRY(refuse_secret(left, span));
    HAG_TRY(refuse_secret(right, span));
  }
  const bool is_secret = (left.is_secret() || right.is_secret()) && !is_comparison(op);
  const bool joins_secret = is_secret && left.is(Value::Type::text) && right.is(Value::Type::text);
  std::string shown = joins_secret ? host_.redactor.shown(left) + host_.redactor.shown(right) : "";

  const bool looks_inside = op == grammar::Operator::contains;
  const bool is_watched = frame_.sandbox != nullptr && (looks_inside || op == grammar::Operator::equal ||
                                                        op == grammar::Operator::not_equal);
  const Value compared = is_watched ? left : Value();
  Value result = HAG_TRY(apply_operator(op, std::move(left), right));
  if (is_watched && result.is_true() == (op == grammar::Operator::not_equal))
    HAG_TRY(at(span, frame_.sandbox->on_mismatch(compared, right, looks_inside)));
  if (joins_secret) return host_.redactor.joined(result.as_text(), std::move(shown));
  return secret_if(is_secret, std::move(result));
}

Result<Value> Evaluator::evaluate_form(const grammar::Interpolation& text, const Expression& whole,
                                       Values* inserted) {
  Value head;  // A text that it begins with is extended, so that `s = "${s}x"` does not copy it.
  std::string rest = text.texts[0];
  std::optional<std::string> shown;  // Only once there is a secret in it.
  for (size_t index = 0; index < text.values.size(); ++index) {
    Value value = HAG_TRY(evaluate(*text.values[index]));
    if (inserted != nullptr) inserted->push_back(value);
    if (value.is_secret() && !shown) shown = head.text_or_empty() + rest;
    if (shown) *shown += host_.redactor.shown(value) + text.texts[index + 1];
    if (index == 0 && rest.empty() && !shown && value.is(Value::Type::text)) {
      head = std::move(value);
    } else {
      rest += text_form(value);
    }
    rest += text.texts[index + 1];
    HAG_TRY(at(whole.span, check_text_size((head.is_null() ? 0 : stored_size(head)) + rest.size())));
  }
  if (shown) return host_.redactor.joined(head.text_or_empty() + rest, std::move(*shown));
  return head.is_null() ? Value(std::move(rest)) : with_text(std::move(head), std::move(rest));
}

Result<Value> Evaluator::evaluate_form(const grammar::ListLiteral& list, const Expression& /*whole*/) {
  Values items;
  items.reserve(list.items.size());
  for (const grammar::Child& item : list.items) items.push_back(HAG_TRY(evaluate(*item)));
  return items;
}

Result<Value> Evaluator::evaluate_form(const grammar::ObjectLiteral& object, const Expression& /*whole*/) {
  Value::Object fields;
  fields.reserve(object.fields.size());
  for (const auto& field : object.fields)
    fields.emplace_back(field.name.text, HAG_TRY(evaluate(*field.value)));
  return fields;
}

Result<Value> Evaluator::evaluate_form(const grammar::FieldAccess& access, const Expression& whole) {
  const std::string& field = access.field.text;
  const Value* held = held_by(*access.object);
  const auto* variable = access.object->as<grammar::Variable>();
  if (held == nullptr && variable != nullptr && variable->name == "page") {
    if (field == "url") return read({.kind = Query::Kind::url}, whole.span);
    if (field == "title") return read({.kind = Query::Kind::title}, whole.span);
    if (field == "dialog") return read({.kind = Query::Kind::dialog}, whole.span);
  }
  const Value made = held != nullptr ? Value() : HAG_TRY(evaluate(*access.object));
  const Value& object = held != nullptr ? *held : made;
  Result<Value> value = field_of(object, field);
  if (!value) return fault(access.field.span, about_null_if(object.is_null(), std::move(value.error())));
  return secret_if(object.is_secret(), std::move(*value));
}

Result<Value> Evaluator::evaluate_form(const grammar::IndexAccess& access, const Expression& whole) {
  const bool runs_no_code =
      access.index->as<grammar::Variable>() || access.index->as<grammar::NumberLiteral>();
  const Value* held = runs_no_code ? held_by(*access.object) : nullptr;
  const Value made = held != nullptr ? Value() : HAG_TRY(evaluate(*access.object));
  const Value& container = held != nullptr ? *held : made;
  const Value index = HAG_TRY(evaluate(*access.index));
  HAG_TRY(refuse_secret(container, whole.span));
  Result<Value> item = item_of(container, index);
  if (!item)
    return fault(whole.span, about_null_if(container.is_null() || index.is_null(), std::move(item.error())));
  return secret_if(container.is_secret() || index.is_secret(), std::move(*item));
}

Result<Value> Evaluator::evaluate_form(const grammar::Parenthesized& group, const Expression& /*whole*/) {
  return evaluate(*group.inner);
}

Result<Value> Evaluator::evaluate_form(const grammar::Unary& unary, const Expression& whole) {
  if (unary.op == grammar::Unary::Operator::logical_not) return HAG_TRY(holds(whole, "`not`"));
  const Value value =
      HAG_TRY(evaluate_as(*unary.operand, "`-`", {Value::Type::number, Value::Type::duration}));
  return secret_if(value.is_secret(), negated(value));
}

Result<Value> Evaluator::evaluate_form(const grammar::Binary& binary, const Expression& whole) {
  if (is_logical(binary.op)) return HAG_TRY(holds_by_form(whole, {}, nullptr));
  return operate(binary, whole.span, nullptr);
}

Result<Value> Evaluator::evaluate_form(const grammar::EndOf& end, const Expression& /*whole*/) {
  const Value all =
      HAG_TRY(evaluate_as(*end.locator, end.is_last ? "`last`" : "`first`", {Value::Type::locator}));
  return secret_if(all.is_secret(), end.is_last ? all.as_locator().last() : all.as_locator().first());
}

Result<Value> Evaluator::evaluate_form(const grammar::Selector& selector, const Expression& /*whole*/) {
  using By = grammar::Selector::By;
  if (!selector.operand) return role(selector.role.text);
  if (selector.by == By::css || selector.by == By::xpath) {
    const Value source = HAG_TRY(evaluate_as(*selector.operand, "a selector", {Value::Type::text}));
    if (wordings_ != nullptr) note_wording(*selector.operand, source);
    return secret_if(source.is_secret(), (selector.by == By::css ? css : xpath)(source.as_text()));
  }
  const Value operand =
      HAG_TRY(evaluate_as(*selector.operand, "a locator", {Value::Type::text, Value::Type::pattern}));
  if (wordings_ != nullptr) note_wording(*selector.operand, operand);
  Text wanted = as_text_or_pattern(operand);
  if (selector.by == By::role)
    return secret_if(operand.is_secret(), role(selector.role.text, std::move(wanted)));
  const auto find = selector.by == By::text          ? text
                    : selector.by == By::label       ? label
                    : selector.by == By::placeholder ? placeholder
                    : selector.by == By::column      ? column
                    : selector.by == By::title       ? title
                    : selector.by == By::alt         ? alt
                                                     : testid;
  return secret_if(operand.is_secret(), find(std::move(wanted)));
}

}  // namespace hag::interpreter
