// Checks a script's statements, and the order in which they give names their values.
#include <fmt/format.h>

#include <algorithm>

#include "grammar/characters.hpp"
#include "interpreter/check/checker.hpp"
#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/check/options.hpp"
#include "interpreter/check/script_checker.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/mcp/config.hpp"

namespace hag::interpreter {
namespace checking {

// In the order in which a run gives names their values, so that each part sees what it will see then.
void Checker::check_script() {
  const auto each_statement = [&](auto wanted) {
    for (const Statement& statement : module_.script.statements) {
      if (wanted(statement)) check_statement(statement, true);
    }
  };
  const auto is_input = [](const Statement& one) { return one.as<Param>() || one.as<Secret>(); };
  const auto is_later = [](const Statement& one) {
    return one.as<Function>() || one.as<Test>() || one.as<Hook>() || one.as<McpServer>();
  };
  for (const std::string_view name : module_.inherited_names) declare(name);
  each_statement(is_input);
  each_statement([&](const Statement& one) { return !is_input(one) && !is_later(one); });
  top_level_names_ = names_.size();
  each_statement(is_later);
  check_hooks_have_tests();
}

void Checker::check_hooks_have_tests() {
  const std::vector<Statement>& statements = module_.script.statements;
  if (std::ranges::any_of(statements, &Statement::as<Test>)) return;
  for (const Statement& statement : statements) {
    if (const auto* hook = statement.as<Hook>()) {
      report(
          {statement.span.begin, hook->block.span.begin + 1}, "this file has no tests",
          {hook->when == Hook::When::after_all
               ? "in a script, write `clean up`"
               : "`before each` and `after each` serve the tests of their own file; to share one, import a "
                 "`fn`"});
    }
    if (statement.as<TestsInOrder>()) report(statement.span, "this file has no tests");
  }
}

void Checker::check_statement(const Statement& statement, bool is_top_level) {
  const bool is_declaration = statement.as<Test>() || statement.as<Hook>() || statement.as<Param>() ||
                              statement.as<Secret>() || statement.as<Import>() || statement.as<Schema>() ||
                              statement.as<Function>() || statement.as<McpServer>();
  const std::string_view keyword = leading_word(module_.source().slice(statement.span));
  const Span keyword_span{statement.span.begin,
                          statement.span.begin + static_cast<std::uint32_t>(keyword.size())};
  const bool is_jump = statement.as<Break>() || statement.as<Continue>();
  if (is_declaration && !is_top_level) {
    report(keyword_span, fmt::format("`{}` can stand only at the top level of a file", keyword));
  } else if (setting_.in_finally && (statement.as<Return>() || (is_jump && !setting_.in_loop))) {
    report(keyword_span, fmt::format("`{}` cannot leave a `finally`", keyword));
  } else if (is_jump && !setting_.in_loop) {
    report(keyword_span, fmt::format("`{}` is not inside a loop", keyword));
  } else if (statement.as<Break>() && setting_.in_item) {
    report(keyword_span, "`break` cannot end a `parallel for`, whose later items may be under way",
           {"shorten the list first, with `slice` or `where`"});
  } else if (statement.as<Return>() && !setting_.can_return) {
    report(keyword_span, "`return` can end only a function, a test or the body of an AI step");
  }
  // At the top level, a second `let` gives the same variable a new value.
  if (const auto* let = statement.as<Let>(); let != nullptr && is_top_level) note_change(let->name);
  check(statement.within);
  const Override here(span_, statement.span);
  shows_value_ = is_top_level && module_.home != nullptr;
  std::visit([&](const auto& form) { check_form(form); }, statement.form);
}

void Checker::check_block(const Block& block, bool is_body) {
  const Scopes<size_t>::Block scope(names_);
  for (const Statement& statement : block.statements) {
    const auto* alone = statement.as<ExpressionStatement>();
    if (is_body && alone != nullptr && &statement == &block.statements.back()) {
      check(statement.within);
      check(alone->expression);
    } else {
      check_statement(statement);
    }
  }
}

void Checker::check_loop(const Block& block) {
  const Override in_loop(setting_.in_loop, true);
  const Override in_item(setting_.in_item, false);
  check_block(block);
}

void Checker::check_options(const Child& options, std::string_view verb,
                            const std::vector<std::string>& known) {
  check(options);
  if (const auto* object = options->as<ObjectLiteral>()) {
    for (const auto& field : object->fields) {
      report_if_error(field.name.span, check_option(verb, field.name.text, known));
    }
  } else if (known.empty()) {
    report(options->span, fmt::format("`{}` has no options", verb));
  }
}

void Checker::check_input(const Name& name) {
  if (!inputs_.insert(name.text).second)
    report(name.span, fmt::format("`{}` is already declared", name.text));
  declare(name.text);
}

void Checker::check_form(const StepStatement& step) {
  check(step.operands);
  for (size_t at = 0; at < step.operands.size(); ++at) {
    const Child& operand = step.operands[at];
    if (const auto* text = operand ? operand->as<TextLiteral>() : nullptr)
      report_if_error(operand->span, browser::check_operand(step.step->verb, at, text->value));
    if (const auto* number = operand ? operand->as<NumberLiteral>() : nullptr)
      report_if_error(operand->span, browser::check_operand(step.step->verb, at, number->value));
  }
  if (step.options) check_options(step.options, step.step->verb, option_names(*step.step));
  if (step.is_optional && !awaited_operand(step)) {
    report(span_, fmt::format("this `{}` has no element, so it cannot be optional", step.step->verb),
           {"`optional` skips a step whose element does not come; for any other failure, use `try`"});
  }
}

void Checker::check_form(const ExpressionStatement& statement) {
  const Expression& value = *statement.expression;
  const std::string_view text = module_.source().slice(value.span);
  const std::string_view word = leading_word(text);
  if (!value.as<Call>() && !step_forms_starting(word).empty() && names_.find(word) == nullptr) {
    const auto next =
        leading_word(text.substr(std::min(text.size(), text.find_first_not_of(' ', word.size()))));
    report(value.span, fmt::format("this is no form of the step `{}`", word), usage_hints(word, next));
    return;
  }
  const size_t problems_before = problems_.size();
  const bool is_shown = shows_value_;
  if (!is_shown) lone_loop_ = value.as<ParallelFor>();
  check(statement.expression);
  if (is_shown || value.as<ParallelFor>()) return;
  if (value.as<Call>() || value.as<JavaScript>() || value.as<Awaited>() || value.as<AiStep>()) return;
  if (value.as<Variable>() && problems_.size() > problems_before) return;
  report(value.span, "nothing is done with this value",
         {"to check it, write `expect` before it; to keep it, use `let` or `return`"});
}

void Checker::check_form(const Let& let) {
  check(let.value);
  declare(let.name.text);
}

void Checker::check_form(const Assignment& assignment) {
  check(assignment.value);
  note_change(assignment.name);
  if (const size_t* rank = names_.find(assignment.name.text); rank != nullptr && *rank < session_floor_) {
    report(assignment.name.span, fmt::format("a `session` cannot change `{}`", assignment.name.text),
           {"it runs for one test only, and the others get just its cookies and storage"});
  }
  if (assignment.part && names_.find(assignment.name.text) != nullptr) return check(assignment.part);
  check_variable(assignment.name.text, assignment.name.span,
                 fmt::format("to make a variable, write `let {} = …`", assignment.name.text));
}

void Checker::check_form(const If& choice) {
  for (const If::Branch& branch : choice.branches) {
    check(branch.condition);
    check_block(branch.block);
  }
}

void Checker::check_form(const For& loop) {
  check_items(loop.items);
  const Scopes<size_t>::Block scope(names_);
  declare(loop.name.text);
  check_loop(loop.block);
}

void Checker::check_form(const While& loop) {
  check(loop.condition);
  check_loop(loop.block);
}

void Checker::check_form(const Return& statement) {
  if (setting_.ends_item && (setting_.drops_result || !statement.value)) {
    report(span_, "in a `parallel for`, `return` gives the item's result, and ends nothing else",
           {"to end the item with no result, use `continue`",
            "to keep the results, write: let results = parallel for …"});
  }
  check(statement.value);
}

void Checker::check_form(const Retry& retry) {
  check(retry.attempts);
  check_block(retry.block);
}

void Checker::check_form(const Task& task) {
  check(task.name);
  check_block(task.block);
}

void Checker::check_form(const Session& session) {
  check(session.name);
  const Override setting(setting_, {.in_function = setting_.in_function});
  const Override floor(session_floor_, names_.size());
  const Override inside(in_session_, true);
  check_block(session.block);
}

void Checker::check_form(const Hook& hook) {
  const Override setting(setting_, {.can_return = true});
  check_block(hook.block);
}

void Checker::check_form(const Test& test) {
  check(test.rows);
  const Scopes<size_t>::Block scope(names_);
  if (test.rows) declare(test.row.text);
  check_parts(test.name, test.within);
  if (test.options) check_options(test.options, "test", test_option_names());
  const auto* name = test.name->as<TextLiteral>();
  if (name != nullptr && !test_names_.insert(name->value).second) {
    report(test.name->span, "another test in this file has the same name");
  }
  const Override setting(setting_, {.can_return = true});
  check_block(test.block);
}

void Checker::check_form(const Param& param) {
  check(param.fallback);
  check_input(param.name);
}

void Checker::check_form(const Secret& secret) {
  check_input(secret.name);
}

void Checker::check_form(const Schema& schema) {
  types_.check(schema);
}

void Checker::check_form(const Function& function) {
  const Override setting(setting_, {.can_return = true, .in_function = true});
  const Scopes<size_t>::Block scope(names_);
  const size_t floor = names_.size();
  for (const TypeField& parameter : function.parameters) {
    if (names_.find(parameter.name.text, floor) != nullptr) {
      report(parameter.name.span, fmt::format("the parameter `{}` is given twice", parameter.name.text));
    }
    if (!function.is_action && !parameter.fallback && &parameter != function.parameters.data() &&
        std::prev(&parameter)->fallback) {
      report(parameter.name.span,
             fmt::format("`{}` needs a default, since the parameter before it has one", parameter.name.text));
    }
    check(parameter.fallback);
    if (parameter.type) module_.json_schemas[parameter.type.get()] = types_.translate(*parameter.type);
    declare(parameter.name.text);
  }
  check_block(function.block);
}

void Checker::check_form(const McpServer& server) {
  // Like a function's body, the block is evaluated when it is used.
  const Override setting(setting_, {.in_function = true, .describes_server = true});
  check(server.settings);
  for (const auto& field : server.settings->as<ObjectLiteral>()->fields) {
    report_if_error(field.name.span, check_option("mcp", field.name.text, mcp::config_keys()));
  }
}

}  // namespace checking

void check_module(Module& module, const stdlib::Library& library, Diagnostics& problems) {
  checking::Checker(module, library, problems).check_script();
}

}  // namespace hag::interpreter
