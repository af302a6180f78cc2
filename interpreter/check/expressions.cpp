// Checks a script's expressions: their names, calls, roles and patterns.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/check/loop_reach.hpp"
#include "interpreter/check/options.hpp"
#include "interpreter/check/script_checker.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/arguments.hpp"

namespace hag::interpreter::checking {
namespace {

// Each suggestion looks at every name, so a file that is wrong throughout gets them only at first.
constexpr size_t max_suggestions = 20;

std::string counted_arguments(size_t least, size_t most) {
  if (least == most) return counted(most, "argument");
  return fmt::format("{} {} {} arguments", least, most == least + 1 ? "or" : "to", most);
}

}  // namespace

void Checker::check(const Child& expression) {
  if (!expression) return;
  const Override here(span_, expression->span);
  std::visit([&](const auto& form) { check_form(form); }, expression->form);
}

void Checker::check(const std::vector<Child>& expressions) {
  for (const Child& expression : expressions) check(expression);
}

void Checker::check_form(const Interpolation& text) {
  check(text.values);
}

void Checker::check_form(const ListLiteral& list) {
  check(list.items);
}

void Checker::check_form(const IndexAccess& access) {
  check_parts(access.object, access.index);
}

void Checker::check_form(const Parenthesized& group) {
  check(group.inner);
}

void Checker::check_form(const Unary& unary) {
  check(unary.operand);
}

void Checker::check_form(const Binary& binary) {
  check_parts(binary.left, binary.right);
}

void Checker::check_form(const EndOf& end) {
  check(end.locator);
}

void Checker::check_form(const StateTest& test) {
  check(test.locator);
}

void Checker::check_form(const Read& read) {
  check_parts(read.attribute, read.locator);
}

void Checker::check_form(const JavaScript& script) {
  check_parts(script.code, script.bindings);
}

void Checker::check_form(const Variable& variable) {
  check_variable(variable.name, span_);
}

void Checker::check_form(const PatternLiteral& pattern) {
  report_if_error(span_, compile({pattern.source, pattern.flags}));
}

void Checker::check_form(const ObjectLiteral& object) {
  std::set<std::string_view> names;
  for (const auto& [name, value] : object.fields) {
    if (!names.insert(name.text).second)
      report(name.span, fmt::format("the field `{}` is given twice", name.text));
    check(value);
  }
}

void Checker::check_form(const FieldAccess& access) {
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

void Checker::check_form(const Selector& selector) {
  check(selector.operand);
  const std::string& role = selector.role.text;
  const bool is_from_extension = role.starts_with("doc-") || role.starts_with("graphics-") || role == "mark";
  if (selector.by != Selector::By::role || is_aria_role(role) || is_from_extension) return;
  report(selector.role.span, fmt::format("there is no role `{}`", role),
         did_you_mean(role == "image" ? "img" : role, {aria_roles().begin(), aria_roles().end()}));
}

void Checker::check_form(const Each& each) {
  check(each.locator);
  const Scopes<size_t>::Block scope(names_);
  declare("it");
  check_form(each.fields);
}

void Checker::check_form(const ListOperation& operation) {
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
void Checker::check_items(const Child& items) {
  const EveryPage* pages = pages_in(*items);
  if (pages == nullptr) return check(items);
  module_.turns_pages = true;
  check_parts(pages->items, pages->control);
  if (pages->options) check_options(pages->options, "every page", paging_option_names());
}

void Checker::check_form(const EveryPage& /*pages*/) {
  report(span_,
         "only `for` and `map` can go through `every page`, since each page is gone once the next comes",
         {"write: for items in every page of … by … { … }",
          "or: flatten(every page of … by … map (it map text of it))"});
}

void Checker::check_form(const ParallelFor& loop) {
  const bool stands_alone = lone_loop_ == &loop;
  check(loop.items);
  if (loop.options) check_options(loop.options, "parallel for", parallel_option_names());
  std::ranges::move(reach_of(loop, module_, library_).problems, std::back_inserter(problems_));
  const Scopes<size_t>::Block scope(names_);
  declare(loop.name.text);
  const Override setting(setting_, {.can_return = true,
                                    .in_loop = true,
                                    .in_function = setting_.in_function,
                                    .in_item = true,
                                    .ends_item = true,
                                    .drops_result = stands_alone});
  check_block(loop.block);
}

void Checker::check_form(const Awaited& awaited) {
  check(awaited.url);
  const Override setting(setting_, {.in_function = setting_.in_function});
  check_block(awaited.block);
}

void Checker::check_form(const AiStep& step) {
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

void Checker::check_form(const Call& call) {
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
    check_option_names(call, *builtin);
    if (builtin->prepare != nullptr) module_.preparations.insert(builtin->prepare);
  } else {
    report(call.function.span, fmt::format("there is no function `{}`", name), function_hints(name));
  }
}

void Checker::check_option_names(const Call& call, const stdlib::Builtin& builtin) {
  for (size_t at = 0; at < std::min(call.arguments.size(), builtin.parameters.size()); ++at) {
    const auto* object = call.arguments[at]->as<ObjectLiteral>();
    const std::vector<std::string> known = stdlib::names_of(builtin.parameters[at].fields);
    if (object == nullptr || known.empty()) continue;
    for (const auto& field : object->fields)
      report_if_error(field.name.span, check_option(builtin.name, field.name.text, known));
  }
}

// Which tools a server has is known only once it runs.
void Checker::check_tool_call(const Call& call) {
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

void Checker::check_arity(const Call& call, const auto& parameters, const auto& written) {
  size_t least = parameters.size();
  while (least > 0 && parameters[least - 1].optional) --least;
  const size_t given = call.arguments.size();
  if (given >= least && given <= parameters.size()) return;
  report(span_,
         fmt::format("`{}` takes {}, not {}", call.function.text, counted_arguments(least, parameters.size()),
                     given),
         {"write: " + written()});
}

std::vector<std::string> Checker::function_hints(const std::string& name) const {
  if (auto hints = usage_hints(name); !hints.empty() || problems_.size() >= max_suggestions) return hints;
  std::vector<std::string> known;
  known.reserve(module_.functions.size() + library_.functions.size());
  for (const auto& entry : module_.functions) known.emplace_back(entry.first);
  for (const stdlib::Builtin& builtin : library_.functions) known.emplace_back(builtin.name);
  return did_you_mean(name, known);
}

void Checker::check_variable(const std::string& name, Span span, const std::string& last_resort) {
  if (const size_t* rank = names_.find(name)) {
    if (setting_.in_function && *rank < top_level_names_) module_.names_used_by_functions.insert(name);
    note_use(name, *rank, span);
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

}  // namespace hag::interpreter::checking
