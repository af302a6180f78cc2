#include "interpreter/check/assertions.hpp"

#include <fmt/format.h>

#include <set>

#include "grammar/walk.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::interpreter {
namespace {

// As much of the value as is written out. Null stands for the rest.
Value literal_part(const grammar::Expression& expression) {
  if (const auto* text = expression.as<grammar::TextLiteral>()) return text->value;
  if (const auto* number = expression.as<grammar::NumberLiteral>()) return number->value;
  const auto* object = expression.as<grammar::ObjectLiteral>();
  if (object == nullptr) return {};
  Value::Object fields;
  for (const auto& field : object->fields)
    fields.emplace_back(field.name.text, field.value ? literal_part(*field.value) : Value());
  return fields;
}

// The parts that must all be true for `condition` to hold.
void add_conjuncts(const grammar::Expression& condition, std::set<const grammar::Expression*>& parts) {
  const auto* both = condition.as<grammar::Binary>();
  if (const auto* group = condition.as<grammar::Parenthesized>()) {
    add_conjuncts(*group->inner, parts);
  } else if (both != nullptr && both->op == grammar::Operator::logical_and) {
    add_conjuncts(*both->left, parts);
    add_conjuncts(*both->right, parts);
  } else if (condition.as<grammar::Call>() != nullptr) {
    parts.insert(&condition);
  }
}

Result<void> check_asserting_call(const grammar::Call& call, const stdlib::Builtin& builtin,
                                  bool is_asserted) {
  if (!is_asserted) {
    return usage_error(
        fmt::format("`{}` can only be the condition of an `expect`, alone or with `and`", builtin.name),
        {"it holds or fails, and is never false: a page that is broken in any way would pass its opposite"});
  }
  Value::List literals;
  for (const grammar::Child& argument : call.arguments) literals.push_back(literal_part(*argument));
  literals.resize(builtin.parameters.size());
  return builtin.check_assertion(literals);
}

}  // namespace

void check_assertions(const Module& module, const stdlib::Library& library, Diagnostics& problems) {
  std::map<std::string_view, const stdlib::Builtin*> assertions;
  for (const stdlib::Builtin& builtin : library.functions) {
    if (builtin.check_assertion != nullptr && !module.functions.contains(std::string(builtin.name)) &&
        module.source().text().find(builtin.name) != std::string::npos)
      assertions[builtin.name] = &builtin;
  }
  if (assertions.empty()) return;
  std::set<const grammar::Expression*> asserted;
  const auto note_check = [&](const grammar::Statement& statement) {
    const auto* step = statement.as<grammar::StepStatement>();
    if (step != nullptr && has_trait(step->step->verb, Trait::checks))
      add_conjuncts(*step->operands[0], asserted);
    return true;
  };
  const auto check_call = [&](const grammar::Expression& expression) {
    const auto* call = expression.as<grammar::Call>();
    if (call == nullptr || !assertions.contains(call->function.text)) return true;
    const Result<void> fits =
        check_asserting_call(*call, *assertions.at(call->function.text), asserted.contains(&expression));
    if (!fits)
      problems.push_back({fits.error().message, module.script.source, expression.span, fits.error().hints});
    return true;
  };
  for (const grammar::Statement& statement : module.script.statements)
    grammar::walk(statement, {.statement = note_check, .expression = check_call});
}

}  // namespace hag::interpreter
