#include "interpreter/check/locked_code.hpp"

#include <fmt/format.h>

#include "grammar/characters.hpp"
#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::interpreter {
namespace {

using Role = LockedCode::Role;

tl::unexpected<Error> forbidden(std::string_view what) {
  return usage_error(fmt::format("a lock may do only what a model may, and cannot use `{}`", what),
                     {"put that in the script itself, or in an `action`"});
}

const grammar::BooleanLiteral* answer_of(const grammar::If& choice) {
  const grammar::If::Branch& branch = choice.branches.front();
  if (choice.branches.size() > 1 || branch.block.statements.size() != 1) return nullptr;
  const auto* given = branch.block.statements.front().as<grammar::Return>();
  return given != nullptr && given->value ? given->value->as<grammar::BooleanLiteral>() : nullptr;
}

Result<Role> role_of(const grammar::Statement& statement, const grammar::Source& source) {
  if (const auto* step = statement.as<grammar::StepStatement>()) {
    const std::string_view verb = step->step->verb;
    if (step->is_optional) return forbidden("optional");
    if (!has_trait(verb, Trait::lockable)) return forbidden(verb);
    return has_trait(verb, Trait::checks) ? Role::check : Role::step;
  }
  const auto* alone = statement.as<grammar::ExpressionStatement>();
  const auto* given = statement.as<grammar::Return>();
  const auto* choice = statement.as<grammar::If>();
  if (alone != nullptr && alone->expression->as<grammar::Call>() != nullptr) return Role::call;
  if (statement.as<grammar::Let>() != nullptr) return Role::binding;
  if (given != nullptr && given->value) return Role::answer;
  if (choice != nullptr && answer_of(*choice) != nullptr) return Role::evidence;
  return forbidden(grammar::leading_word(source.slice(statement.span)));
}

}  // namespace

const grammar::Expression& LockedCode::expression() const {
  return role == Role::answer ? *statement().as<grammar::Return>()->value
                              : *statement().as<grammar::If>()->branches.front().condition;
}

bool LockedCode::evidence_for() const {
  return answer_of(*statement().as<grammar::If>())->value;
}

bool is_pure(const stdlib::Builtin& builtin) {
  return builtin.effect == stdlib::Builtin::Effect::computes ||
         builtin.effect == stdlib::Builtin::Effect::rearranges ||
         builtin.effect == stdlib::Builtin::Effect::describes;
}

Result<std::unique_ptr<LockedCode>> read_locked_code(const std::string& source, const Module& script,
                                                     const stdlib::Library& library) {
  auto parsed = grammar::parse(std::make_shared<grammar::Source>(script.source().name(), source));
  if (!parsed) return usage_error(parsed.error().message);
  if (parsed->statements.size() != 1) return usage_error("expected one statement");
  auto code = std::make_unique<LockedCode>(LockedCode{.module = {.script = std::move(*parsed)}});
  code->role = HAG_TRY(role_of(code->statement(), code->module.source()));

  std::string misused;
  const auto inspect = [&](const grammar::Expression& part) {
    if (const auto* variable = part.as<grammar::Variable>()) code->names.insert(variable->name);
    if (part.as<grammar::JavaScript>() || part.as<grammar::Awaited>() || part.as<grammar::AiStep>())
      misused = grammar::leading_word(code->module.source().slice(part.span));
    // The sandbox has no budget for loops.
    if (const auto* operation = part.as<grammar::ListOperation>()) misused = operation->word();
    if (part.as<grammar::EveryPage>()) misused = "every page";
    if (const auto* call = part.as<grammar::Call>();
        call && !script.functions.contains(call->function.text)) {
      const stdlib::Builtin* builtin = library.find(call->function.text);
      if (builtin != nullptr && !is_pure(*builtin)) misused = builtin->name;
    }
    return misused.empty();
  };
  grammar::walk(code->statement(), {.expression = inspect});
  if (!misused.empty()) return forbidden(misused);
  code->names.erase("it");
  code->names.erase("page");
  return code;
}

}  // namespace hag::interpreter
