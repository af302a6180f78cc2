#include "interpreter/author/value_flow.hpp"

#include <algorithm>

#include "runtime/core/verb_traits.hpp"
#include "stdlib/builtins.hpp"

namespace hag::interpreter {

void walk_body(const LockedCode& code, const grammar::Visitor& visitor) {
  if (visitor.block && !visitor.block(*code.block)) return;
  for (const grammar::Statement& statement : code.block->statements) grammar::walk(statement, visitor);
}

bool is_fail(const grammar::Statement& statement) {
  const auto* step = statement.as<grammar::StepStatement>();
  return step != nullptr && has_trait(step->step->verb, Trait::fails);
}

bool is_address(const grammar::Expression& expression) {
  const auto* access = expression.as<grammar::FieldAccess>();
  const auto* owner = access != nullptr ? access->object->as<grammar::Variable>() : nullptr;
  return owner != nullptr && owner->name == "page" && access->field.text == "url";
}

bool has_part(const grammar::Expression& whole, const std::function<bool(const grammar::Expression&)>& test) {
  bool is_found = false;
  grammar::walk(whole, {.expression = [&](const grammar::Expression& part) {
                  is_found = is_found || test(part);
                  return !is_found;
                }});
  return is_found;
}

ValueFlow::ValueFlow(const LockedCode& code) : code_(code) {
  walk_body(code, {[&](const grammar::Statement& statement) {
              if (const auto* let = statement.as<grammar::Let>())
                sources_[let->name.text].push_back(let->value.get());
              if (const auto* set = statement.as<grammar::Assignment>())
                sources_[set->name.text].push_back(set->value.get());
              if (const auto* loop = statement.as<grammar::For>())
                sources_[loop->name.text].push_back(loop->items.get());
              return true;
            }});
}

bool ValueFlow::is_constant(const grammar::Expression& expression) const {
  Seen seen;
  return is_constant(expression, seen);
}

bool ValueFlow::is_constant(const grammar::Expression& expression, Seen& seen) const {
  return !has_part(expression, [&](const grammar::Expression& part) {
    if (const auto* call = part.as<grammar::Call>()) {
      const stdlib::Builtin* builtin = stdlib::library().find(call->function.text);
      return code_.tools.contains(call->function.text) || builtin->effect == stdlib::Builtin::Effect::reads ||
             builtin->needs_page();
    }
    const auto* variable = part.as<grammar::Variable>();
    if (variable == nullptr)
      return part.as<grammar::Read>() || part.as<grammar::StateTest>() || part.as<grammar::Each>() ||
             part.as<grammar::EveryPage>();
    const auto sources = sources_.find(variable->name);
    // One that is given several values, such as a counter, follows the path that the run takes.
    if (sources == sources_.end() || sources->second.size() > 1 || !seen.insert(variable->name).second)
      return true;
    const grammar::Expression& source = *sources->second.front();
    const bool varies = is_locator_form(source) || !is_constant(source, seen);
    seen.erase(variable->name);
    return varies;
  });
}

Value::List ValueFlow::literals_of(const grammar::Expression& expression) const {
  Seen seen;
  Value::List literals;
  add_literals(expression, seen, literals);
  return literals;
}

void ValueFlow::add_literals(const grammar::Expression& expression, Seen& seen, Value::List& literals) const {
  if (const auto* text = expression.as<grammar::TextLiteral>()) literals.emplace_back(text->value);
  if (const auto* number = expression.as<grammar::NumberLiteral>()) literals.emplace_back(number->value);
  if (const auto* joined = expression.as<grammar::Interpolation>())
    literals.insert(literals.end(), joined->texts.begin(), joined->texts.end());
  for (const grammar::Expression* part : parts_kept_by(expression, seen)) add_literals(*part, seen, literals);
}

std::vector<const grammar::Expression*> ValueFlow::parts_kept_by(const grammar::Expression& expression,
                                                                 Seen& seen) const {
  if (const auto* variable = expression.as<grammar::Variable>()) {
    const auto sources = sources_.find(variable->name);
    const bool is_new = sources != sources_.end() && seen.insert(variable->name).second;
    return is_new ? sources->second : std::vector<const grammar::Expression*>();
  }
  const auto* binary = expression.as<grammar::Binary>();
  const auto is_text = [](const grammar::Child& side) {
    return side->as<grammar::TextLiteral>() || side->as<grammar::Interpolation>();
  };
  const bool keeps_parts =
      expression.as<grammar::Interpolation>() || expression.as<grammar::ListLiteral>() ||
      expression.as<grammar::ObjectLiteral>() || expression.as<grammar::Parenthesized>() ||
      (binary && binary->op == grammar::Operator::add && (is_text(binary->left) || is_text(binary->right))) ||
      (!is_locator_form(expression) && is_constant(expression));
  std::vector<const grammar::Expression*> parts;
  grammar::walk(expression, {.expression = [&](const grammar::Expression& part) {
                  if (&part != &expression) parts.push_back(&part);
                  return &part == &expression && keeps_parts;
                }});
  return parts;
}

bool ValueFlow::may_be(const grammar::Expression& expression,
                       const std::function<bool(const grammar::Expression&)>& test) const {
  if (const auto* group = expression.as<grammar::Parenthesized>()) return may_be(*group->inner, test);
  const auto* variable = expression.as<grammar::Variable>();
  const auto sources = variable != nullptr ? sources_.find(variable->name) : sources_.end();
  if (sources == sources_.end()) return test(expression);
  return std::ranges::any_of(sources->second,
                             [&](const grammar::Expression* source) { return test(*source); });
}

bool ValueFlow::rests_on(const grammar::Expression& expression,
                         const std::function<bool(const grammar::Expression&)>& test) const {
  Seen seen;
  std::function<bool(const grammar::Expression&)> follow = [&](const grammar::Expression& part) {
    const auto* variable = part.as<grammar::Variable>();
    const auto sources = variable != nullptr ? sources_.find(variable->name) : sources_.end();
    if (sources == sources_.end()) return test(part);
    return seen.insert(variable->name).second &&
           std::ranges::any_of(sources->second,
                               [&](const grammar::Expression* source) { return has_part(*source, follow); });
  };
  return has_part(expression, follow);
}

}  // namespace hag::interpreter
