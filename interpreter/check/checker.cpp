#include "interpreter/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "grammar/characters.hpp"
#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/check/options.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/check/types.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/config.hpp"

namespace hag::interpreter {
namespace checking {
namespace {

// Kept in a namespace of its own, so that it does not reach the other files of a unity build.
using namespace grammar;

// Each suggestion looks at every name, so a file that is wrong throughout gets them only at first.
constexpr size_t max_suggestions = 20;

std::string counted_arguments(size_t least, size_t most) {
  if (least == most) return counted(most, "argument");
  return fmt::format("{} {} {} arguments", least, most == least + 1 ? "or" : "to", most);
}

class Checker {
 public:
  Checker(Module& module, const stdlib::Library& library, Diagnostics& problems)
      : module_(module), library_(library), problems_(problems), types_(module, problems) {}

  // In the order in which a run gives names their values, so that each part sees what it will see then.
  void check_script() {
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

 private:
  // Where the statements being checked stand.
  struct Setting {
    bool can_return = false;
    bool in_loop = false;
    bool in_function = false;
    bool describes_server = false;
  };

  void check_hooks_have_tests() {
    const std::vector<Statement>& statements = module_.script.statements;
    if (std::ranges::any_of(statements, &Statement::as<Test>)) return;
    for (const Statement& statement : statements) {
      if (const auto* hook = statement.as<Hook>()) {
        report({statement.span.begin, hook->block.span.begin + 1}, "this file has no tests",
               {"`before each` and `after each` serve the tests of their own file; to share one, import a "
                "`fn`"});
      }
    }
  }

  void report(Span span, std::string message, std::vector<std::string> hints = {}) {
    problems_.push_back({std::move(message), module_.script.source, span, std::move(hints)});
  }

  template <class T>
  void report_if_error(Span span, const Result<T>& result) {
    if (!result) report(span, result.error().message, result.error().hints);
  }

  void declare(std::string_view name) { names_.declare(name, names_.size()); }

  void check_statement(const Statement& statement, bool is_top_level = false) {
    const bool is_declaration = statement.as<Test>() || statement.as<Hook>() || statement.as<Param>() ||
                                statement.as<Secret>() || statement.as<Import>() || statement.as<Schema>() ||
                                statement.as<Function>() || statement.as<McpServer>();
    const std::string_view keyword = leading_word(module_.source().slice(statement.span));
    const Span keyword_span{statement.span.begin,
                            statement.span.begin + static_cast<std::uint32_t>(keyword.size())};
    if (is_declaration && !is_top_level) {
      report(keyword_span, fmt::format("`{}` can stand only at the top level of a file", keyword));
    } else if ((statement.as<Break>() || statement.as<Continue>()) && !setting_.in_loop) {
      report(keyword_span, fmt::format("`{}` is not inside a loop", keyword));
    } else if (statement.as<Return>() && !setting_.can_return) {
      report(keyword_span, "`return` can end only a function, a test or the body of an AI step");
    }
    check(statement.within);
    const Override here(span_, statement.span);
    shows_value_ = is_top_level && module_.home != nullptr;
    std::visit([&](const auto& form) { check_form(form); }, statement.form);
  }

  void check_block(const Block& block, bool is_body = false) {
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

  void check_loop(const Block& block) {
    const Override in_loop(setting_.in_loop, true);
    check_block(block);
  }

  void check_options(const Child& options, std::string_view verb, const std::vector<std::string>& known) {
    check(options);
    if (const auto* object = options->as<ObjectLiteral>()) {
      for (const auto& field : object->fields) {
        report_if_error(field.name.span, check_option(verb, field.name.text, known));
      }
    } else if (known.empty()) {
      report(options->span, fmt::format("`{}` has no options", verb));
    }
  }

  void check_input(const Name& name) {
    if (!inputs_.insert(name.text).second)
      report(name.span, fmt::format("`{}` is already declared", name.text));
    declare(name.text);
  }

  // Statements

  void check_form(const StepStatement& step) {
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

  void check_form(const ExpressionStatement& statement) {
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
    check(statement.expression);
    if (is_shown) return;
    if (value.as<Call>() || value.as<JavaScript>() || value.as<Awaited>() || value.as<AiStep>()) return;
    if (value.as<Variable>() && problems_.size() > problems_before) return;
    report(value.span, "nothing is done with this value",
           {"to check it, write `expect` before it; to keep it, use `let` or `return`"});
  }

  void check_form(const Let& let) {
    check(let.value);
    declare(let.name.text);
  }

  void check_form(const Assignment& assignment) {
    check(assignment.value);
    if (const size_t* rank = names_.find(assignment.name.text); rank != nullptr && *rank < session_floor_) {
      report(assignment.name.span, fmt::format("a `session` cannot change `{}`", assignment.name.text),
             {"it runs for one test only, and the others get just its cookies and storage"});
    }
    check_variable(assignment.name.text, assignment.name.span,
                   fmt::format("to make a variable, write `let {} = …`", assignment.name.text));
  }

  void check_form(const If& choice) {
    for (const If::Branch& branch : choice.branches) {
      check(branch.condition);
      check_block(branch.block);
    }
  }

  void check_form(const For& loop) {
    check_items(loop.items);
    const Scopes<size_t>::Block scope(names_);
    declare(loop.name.text);
    check_loop(loop.block);
  }

  void check_form(const While& loop) {
    check(loop.condition);
    check_loop(loop.block);
  }

  void check_form(const Return& statement) { check(statement.value); }

  void check_form(const Retry& retry) {
    check(retry.attempts);
    check_block(retry.block);
  }

  void check_form(const Try& attempt) {
    check_block(attempt.block);
    const Scopes<size_t>::Block scope(names_);
    if (!attempt.error.text.empty()) declare(attempt.error.text);
    check_block(attempt.handler);
  }

  void check_form(const Task& task) {
    check(task.name);
    check_block(task.block);
  }

  void check_form(const Session& session) {
    check(session.name);
    const Override setting(setting_, {.in_function = setting_.in_function});
    const Override floor(session_floor_, names_.size());
    check_block(session.block);
  }

  void check_form(const Hook& hook) {
    const Override setting(setting_, {.can_return = true});
    check_block(hook.block);
  }

  void check_form(const Test& test) {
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

  void check_form(const Param& param) {
    check(param.fallback);
    check_input(param.name);
  }

  void check_form(const Secret& secret) { check_input(secret.name); }
  void check_form(const Schema& schema) { types_.check(schema); }

  void check_form(const Function& function) {
    const Override setting(setting_, {.can_return = true, .in_function = true});
    const Scopes<size_t>::Block scope(names_);
    const size_t floor = names_.size();
    for (const TypeField& parameter : function.parameters) {
      if (names_.find(parameter.name.text, floor) != nullptr) {
        report(parameter.name.span, fmt::format("the parameter `{}` is given twice", parameter.name.text));
      }
      if (parameter.type) module_.json_schemas[parameter.type.get()] = types_.translate(*parameter.type);
      declare(parameter.name.text);
    }
    check_block(function.block);
  }

  void check_form(const McpServer& server) {
    // Like a function's body, the block is evaluated when it is used.
    const Override setting(setting_, {.in_function = true, .describes_server = true});
    check(server.settings);
    for (const auto& field : server.settings->as<ObjectLiteral>()->fields) {
      report_if_error(field.name.span, check_option("mcp", field.name.text, mcp::config_keys()));
    }
  }

  // What has no parts and cannot be wrong.
  template <class Form>
  requires std::is_empty_v<Form> || std::is_same_v<Form, Import> || std::is_same_v<Form, BooleanLiteral> ||
      std::is_same_v<Form, NumberLiteral> || std::is_same_v<Form, DurationLiteral> ||
      std::is_same_v<Form, TextLiteral>
  void check_form(const Form& /*form*/) {}

  // Expressions

  void check(const Child& expression) {
    if (!expression) return;
    const Override here(span_, expression->span);
    std::visit([&](const auto& form) { check_form(form); }, expression->form);
  }

  void check(const std::vector<Child>& expressions) {
    for (const Child& expression : expressions) check(expression);
  }

  template <class... Parts>
  void check_parts(const Parts&... parts) {
    (check(parts), ...);
  }

  void check_form(const Interpolation& text) { check(text.values); }
  void check_form(const ListLiteral& list) { check(list.items); }
  void check_form(const IndexAccess& access) { check_parts(access.object, access.index); }
  void check_form(const Parenthesized& group) { check(group.inner); }
  void check_form(const Unary& unary) { check(unary.operand); }
  void check_form(const Binary& binary) { check_parts(binary.left, binary.right); }
  void check_form(const EndOf& end) { check(end.locator); }
  void check_form(const StateTest& test) { check(test.locator); }
  void check_form(const Read& read) { check_parts(read.attribute, read.locator); }
  void check_form(const JavaScript& script) { check_parts(script.code, script.bindings); }
  void check_form(const Variable& variable) { check_variable(variable.name, span_); }
  void check_form(const PatternLiteral& pattern) {
    report_if_error(span_, compile({pattern.source, pattern.flags}));
  }

  void check_form(const ObjectLiteral& object) {
    std::set<std::string_view> names;
    for (const auto& [name, value] : object.fields) {
      if (!names.insert(name.text).second)
        report(name.span, fmt::format("the field `{}` is given twice", name.text));
      check(value);
    }
  }

  void check_form(const FieldAccess& access) {
    const auto* variable = access.object->as<Variable>();
    if (variable == nullptr || variable->name != "page" || names_.find("page") != nullptr) {
      check(access.object);
      return;
    }
    const std::vector<std::string> fields = {"url", "title", "dialog"};
    if (std::ranges::find(fields, access.field.text) != fields.end()) return;
    std::vector<std::string> hints = did_you_mean(access.field.text, fields);
    if (hints.empty()) hints = {"there are page.url, page.title and page.dialog"};
    report(access.field.span, fmt::format("`page` has no field `{}`", access.field.text), hints);
  }

  void check_form(const Selector& selector) {
    check(selector.operand);
    const std::string& role = selector.role.text;
    const bool is_from_extension =
        role.starts_with("doc-") || role.starts_with("graphics-") || role == "mark";
    if (selector.by != Selector::By::role || is_aria_role(role) || is_from_extension) return;
    report(selector.role.span, fmt::format("there is no role `{}`", role),
           did_you_mean(role == "image" ? "img" : role, {aria_roles().begin(), aria_roles().end()}));
  }

  void check_form(const Each& each) {
    check(each.locator);
    const Scopes<size_t>::Block scope(names_);
    declare("it");
    check_form(each.fields);
  }

  void check_form(const ListOperation& operation) {
    if (operation.filters) {
      check(operation.items);
    } else {
      check_items(operation.items);
    }
    const Scopes<size_t>::Block scope(names_);
    declare("it");
    check(operation.rule);
  }

  // What `for` or `map` goes through, where alone `every page` can stand.
  void check_items(const Child& items) {
    const EveryPage* pages = pages_in(*items);
    if (pages == nullptr) return check(items);
    module_.turns_pages = true;
    check_parts(pages->items, pages->control);
    if (pages->options) check_options(pages->options, "every page", paging_option_names());
  }

  void check_form(const EveryPage& /*pages*/) {
    report(span_,
           "only `for` and `map` can go through `every page`, since each page is gone once the next comes",
           {"write: for items in every page of … by … { … }",
            "or: flatten(every page of … by … map (it map text of it))"});
  }

  void check_form(const Awaited& awaited) {
    check(awaited.url);
    const Override setting(setting_, {.in_function = setting_.in_function});
    check_block(awaited.block);
  }

  void check_form(const AiStep& step) {
    check_parts(step.instruction, step.scope, step.within);
    if (step.options) check_options(step.options, spelling(step.verb), option_names(step.verb));
    if (const Type* type = step.type.get()) {
      const bool is_variable = type->kind == Type::Kind::named && names_.find(type->name) != nullptr &&
                               !module_.schemas.contains(type->name) &&
                               !TypeTranslator::is_primitive(type->name);
      if (is_variable && !step.instruction) {
        report(type->span, fmt::format("`{}` is a variable, and a type must come first", type->name),
               {"try: extract string " + type->name});
      } else {
        module_.json_schemas[type] = types_.translate(*type);
      }
    }
    const Override setting(setting_, {.can_return = true, .in_function = setting_.in_function});
    if (step.body) check_block(*step.body, true);
  }

  void check_form(const Call& call) {
    check(call.arguments);
    const std::string& name = call.function.text;
    if (name.find('.') != std::string::npos || module_.host_tools.contains(name)) {
      check_tool_call(call);
    } else if (const auto own = module_.functions.find(name); own != module_.functions.end()) {
      const std::vector<TypeField>& parameters = own->second.declaration->parameters;
      check_arity(call, parameters, [&] {
        std::vector<std::string_view> names;
        names.reserve(parameters.size());
        for (const TypeField& parameter : parameters) names.push_back(parameter.name.text);
        return fmt::format("{}({})", name, fmt::join(names, ", "));
      });
    } else if (names_.find(name) != nullptr) {
      report(call.function.span, fmt::format("`{}` is a variable, not a function", name));
      if (library_.find(name))
        problems_.back().hints = {"it hides the built-in function, so rename the variable"};
    } else if (const stdlib::Builtin* builtin = library_.find(name)) {
      check_arity(call, builtin->parameters, [&] { return signature(*builtin); });
      if (builtin->prepare != nullptr) module_.preparations.insert(builtin->prepare);
    } else {
      report(call.function.span, fmt::format("there is no function `{}`", name), function_hints(name));
    }
  }

  // Which tools a server has is known only once it runs.
  void check_tool_call(const Call& call) {
    const std::string& name = call.function.text;
    const std::string server = name.substr(0, name.find('.'));
    std::vector<std::string> known = library_.servers;
    for (const auto& entry : module_.servers) known.emplace_back(entry.first);
    if (std::ranges::find(known, server) == known.end() && !module_.host_tools.contains(name)) {
      std::vector<std::string> hints = did_you_mean(server, known);
      if (hints.empty()) hints = {"values have no methods; write f(x) for x.f()"};
      report(call.function.span, fmt::format("there is no function `{}`", name), std::move(hints));
    } else if (setting_.describes_server) {
      report(call.function.span, "an `mcp` block cannot call a tool");
    } else if (call.arguments.size() > 1) {
      report(span_, fmt::format("`{}` takes one object, not {} arguments", name, call.arguments.size()),
             {fmt::format("write: {}({{name: value}})", name)});
    }
  }

  void check_arity(const Call& call, const auto& parameters, const auto& written) {
    size_t least = parameters.size();
    while (least > 0 && parameters[least - 1].optional) --least;
    const size_t given = call.arguments.size();
    if (given >= least && given <= parameters.size()) return;
    report(span_,
           fmt::format("`{}` takes {}, not {}", call.function.text,
                       counted_arguments(least, parameters.size()), given),
           {"write: " + written()});
  }

  std::vector<std::string> function_hints(const std::string& name) const {
    if (auto hints = usage_hints(name); !hints.empty() || problems_.size() >= max_suggestions) return hints;
    std::vector<std::string> known;
    known.reserve(module_.functions.size() + library_.functions.size());
    for (const auto& entry : module_.functions) known.emplace_back(entry.first);
    for (const stdlib::Builtin& builtin : library_.functions) known.emplace_back(builtin.name);
    return did_you_mean(name, known);
  }

  void check_variable(const std::string& name, Span span, const std::string& last_resort = "") {
    if (const size_t* rank = names_.find(name)) {
      if (setting_.in_function && *rank < top_level_names_) module_.names_used_by_functions.insert(name);
      return;
    }
    if (module_.functions.contains(name) || library_.find(name) != nullptr) {
      report(span, fmt::format("`{}` is a function, and functions are not values", name),
             {last_resort.empty() ? fmt::format("call it: {}(…)", name) : last_resort});
      return;
    }
    std::vector<std::string> hints;
    if (name == "page") hints = {"there are page.url, page.title and page.dialog"};
    if (name == "it") hints = {"`it` is known only in the fields of `each`, and after `where` or `map`"};
    if (name == "column") hints = {"a pattern after `column` goes in brackets: column (/price/i)"};
    if (hints.empty() && problems_.size() < max_suggestions) {
      std::vector<std::string> known;
      for (const auto& entry : names_.entries()) known.emplace_back(entry.name);
      known.insert(known.end(), {"true", "false", "null", "page", "back", "forward", "reload"});
      hints = did_you_mean(name, known);
    }
    if (hints.empty() && !last_resort.empty()) hints = {last_resort};
    report(span, fmt::format("unknown name `{}`", name), std::move(hints));
  }

  Module& module_;
  const stdlib::Library& library_;
  Diagnostics& problems_;
  TypeTranslator types_;
  Scopes<size_t> names_;  // Each with how many came before it.
  size_t top_level_names_ = 0;
  size_t session_floor_ = 0;  // How many names came before the `session` that is being checked.
  Setting setting_;
  bool shows_value_ = false;  // The statement stands alone at a prompt.
  Span span_;                 // Of the expression or the statement being checked.
  std::unordered_set<std::string_view> inputs_;
  std::unordered_set<std::string_view> test_names_;
};

}  // namespace
}  // namespace checking

void check_module(Module& module, const stdlib::Library& library, Diagnostics& problems) {
  checking::Checker(module, library, problems).check_script();
}

}  // namespace hag::interpreter
