// TypeScript for expressions. A duration is a Number object, which prints with its unit.
#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "codegen/emit/playwright/patterns.hpp"
#include "codegen/emit/playwright/printer.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

Code awaited(const std::string& promise) {
  return {"await " + promise, Code::Binding::prefix};
}

// For an arrow function, where a brace would start a block.
std::string body_of(const Code& code) {
  return code.text.starts_with('{') ? "(" + code.text + ")" : code.text;
}

// `__proto__` would set the prototype unless it were computed.
std::string key_of(const std::string& name) {
  if (name == "__proto__") return "[\"__proto__\"]";
  return RE2::FullMatch(name, "[A-Za-z_][A-Za-z0-9_]*") ? name : typescript_literal(name);
}

// TypeScript cannot link the built-in functions, so each has a helper.
std::string helper_for(std::string_view builtin) {
  return builtin == "string" ? "toText" : camel_case(builtin);
}

// In `each`, an element that is hidden has no text either.
bool reads_text_of(const Term& field, const Term* target) {
  return has_part(field, [&](const Term& part) {
    const auto* read = part.as<Read>();
    return read != nullptr && read->kind == Query::Kind::text && read->target.data() == target;
  });
}

// A keyword that the helper `fitted` would not check, or "".
std::string unknown_keyword(const Value& schema) {
  static const std::set<std::string_view> known = {"$schema", "$id",      "title", "description",
                                                   "type",    "required", "enum"};
  for (const auto& [name, value] : schema.is(Value::Type::object) ? schema.as_object() : Value::Object()) {
    std::string found;
    if (name == "properties" || name == "definitions" || name == "$defs") {
      for (const auto& field : value.as_object()) found = std::max(found, unknown_keyword(field.second));
    } else if (name == "items" && value.is(Value::Type::object)) {
      found = unknown_keyword(value);
    } else if (name == "$ref" ? schema.as_object().size() > 1
                              : !known.contains(name) &&
                                    (name != "additionalProperties" || !value.is(Value::Type::boolean))) {
      found = name;
    }
    if (!found.empty()) return found;
  }
  return "";
}

}  // namespace

std::string camel_case(std::string_view name) {
  std::string joined;
  for (size_t at = 0; at < name.size(); ++at)
    joined += name[at] == '_' || name[at] == ' ' ? static_cast<char>(name[++at] - 'a' + 'A') : name[at];
  return joined;
}

std::string typescript_escaped(std::string_view text, char mark) {
  std::string escaped;
  for (const std::string_view point : code_points(text)) {
    if (point == "\n" || point == "\t") {
      escaped += point == "\n" ? "\\n" : "\\t";
    } else if (is_invisible(point)) {
      unsigned code =
          static_cast<unsigned char>(point[0]) & (0xffU >> (point.size() == 1 ? 1 : point.size() + 1));
      for (const char byte : point.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
      escaped += fmt::format("\\u{:04x}", code);
    } else {
      if (point[0] == mark || point == "\\" || (mark == '`' && point == "{" && escaped.ends_with('$')))
        escaped += '\\';
      escaped += point;
    }
  }
  return escaped;
}

std::string typescript_literal(std::string_view text) {
  const char mark = std::ranges::count(text, '"') > std::ranges::count(text, '\'') ? '\'' : '"';
  return mark + typescript_escaped(text, mark) + mark;
}

Code PlaywrightPrinter::code_of(const Term& term) {
  return std::visit([&](const auto& form) { return this->code_for(form); }, term.form);
}

Code PlaywrightPrinter::code_as(const Term& term, Shape wanted) {
  const Shape shape = outline_.shape_of(term);
  if (shape == wanted || (wanted != Shape::boolean && wanted != Shape::number)) return code_of(term);
  return helper_call("expectType", {term, {Value(wanted == Shape::boolean ? "boolean" : "number")}});
}

Code PlaywrightPrinter::as_printed(const Term& term) {
  const Shape shape = outline_.shape_of(term);
  if (shape == Shape::text) return code_of(term);
  if (shape == Shape::boolean) return {"String(" + code_of(term).text + ")"};
  return helper_call("toText", {term});
}

Code PlaywrightPrinter::helper_call(const std::string& name, const std::vector<Term>& arguments) {
  std::vector<std::string> given;
  given.reserve(arguments.size());
  for (const Term& argument : arguments) given.push_back(code_of(argument).text);
  return {helpers_.use(name) + "(" + listed(given) + ")"};
}

Code PlaywrightPrinter::code_for(const Value& value) {
  if (value.is(Value::Type::text)) return {typescript_literal(value.as_text())};
  if (value.is(Value::Type::pattern)) {
    const std::string literal = regexp_literal(value.as_pattern());
    return literal.empty() ? refuse("the pattern " + to_string(value)) : Code{literal};
  }
  if (value.is(Value::Type::duration))
    return {fmt::format("{}({})", helpers_.use("duration"), value.as_duration().count())};
  if (value.is_long_integer()) return helper_call("fromDigits", {{Value(to_string(value))}});
  const std::string text = to_string(value);
  return {text, text.starts_with('-') ? Binding::prefix : Binding::primary};
}

Code PlaywrightPrinter::code_for(const Interpolation& text) {
  std::string literal = "`";
  for (const Term& term : pieces_of({text})) {
    if (const auto* constant = term.as<Value>(); constant != nullptr && constant->is(Value::Type::text)) {
      literal += typescript_escaped(constant->as_text(), '`');
      continue;
    }
    literal += "${" + as_printed(term).text + "}";
  }
  return {literal + "`"};
}

Code PlaywrightPrinter::code_for(const ListTerm& list) {
  std::vector<std::string> items;
  items.reserve(list.items.size());
  for (const Term& item : list.items) items.push_back(code_of(item).text);
  return {"[" + listed(items) + "]"};
}

Code PlaywrightPrinter::code_for(const ObjectTerm& object) {
  if (std::ranges::any_of(object.fields,
                          [](const Field& field) { return RE2::FullMatch(field.name, "\\d+"); })) {
    ListTerm entries;
    for (const Field& field : object.fields)
      entries.items.push_back({ListTerm{{{Value(field.name)}, field.value}}});
    return helper_call("objectOf", {{std::move(entries)}});
  }
  std::vector<std::string> fields;
  fields.reserve(object.fields.size());
  for (const Field& field : object.fields) {
    const std::string value = code_of(field.value).text;
    const bool is_short = field.value.as<Variable>() != nullptr && value == key_of(field.name);
    fields.push_back(is_short ? value : key_of(field.name) + ": " + value);
  }
  return {fields.empty() ? "{}" : "{ " + listed(fields) + " }"};
}

Code PlaywrightPrinter::code_for(const Read& read) {
  using enum Query::Kind;
  static const std::map<Query::Kind, std::string> readers = {
      {text, "textOf"},         {value, "valueIn"},
      {html, "htmlOf"},         {attribute, "attributeOf"},
      {count, "countOf"},       {all, "matchesOf"},
      {visible, "isVisible"},   {enabled, "isEnabled"},
      {checked, "isChecked"},   {focused, "isFocused"},
      {url, "urlOf"},           {title, "titleOf"},
      {selected, "isSelected"}, {expanded, "isExpanded"},
      {pressed, "isPressed"},   {in_viewport, "isInViewport"},
      {dialog, "lastDialog"},   {script, "js"}};
  if (!readers.contains(read.kind)) return refuse(fmt::format("`{}`", ir::name_of(read.kind)));
  std::vector<std::string> arguments = {"page"};
  for (const Term& target : read.target) arguments.push_back(target_of(target));
  for (const Term& argument : read.argument) arguments.push_back(code_of(argument).text);
  if (!read.bindings.fields.empty()) arguments.push_back(code_for(read.bindings).text);
  return awaited(helpers_.use(readers.at(read.kind)) + "(" + listed(arguments) + ")");
}

Code PlaywrightPrinter::each(const Operation& operation) {
  const std::string rows = target_of(operation.operands.at(0));
  const Outline::InRule in_rule(outline_, operation);
  enter_scope();
  const std::string item = declare("it");
  const std::string outer_item = std::exchange(each_item_, item);
  std::string fields;
  for (const Field& field : std::get<ObjectTerm>(operation.operands.at(1).form).fields) {
    fields += "\n  " + key_of(field.name) + ": ";
    for (const Term* target : needed_by(field, operation)) {
      fields += fmt::format("(await {}(page, {}{})) ? null :{}", helpers_.use("lacks"), target_of(*target),
                            reads_text_of(field.value, target) ? ", \"text\"" : "", gap);
    }
    fields += nested(code_of(field.value).text) + ",";
  }
  each_item_ = outer_item;
  leave_scope();
  return awaited(fmt::format("{}(page, {}, async ({}) => ({{{}\n}}){})", helpers_.use("each"), rows, item,
                             fields, outline_.has_effect(operation.operands[1]) ? ", { acts: true }" : ""));
}

Code PlaywrightPrinter::list_operation(const Operation& operation) {
  const Code list = code_of(operation.operands.at(0));
  const bool is_list = outline_.shape_of(operation.operands[0]) == Shape::list;
  const Outline::InRule in_rule(outline_, operation);
  enter_scope();
  const std::string item = declare("it");
  const bool filters = operation.op == "where";
  const std::string rule = body_of(code_as(rule_of(operation), filters ? Shape::boolean : Shape::any));
  leave_scope();
  if (rule.find("await ") == std::string::npos &&
      operation_in(operation.operands[0], "every page") == nullptr) {
    return {
        fmt::format("{}{}.{}(({}: any) => {})",
                    is_list ? list.receiver() : helpers_.use("expectType") + "(" + list.text + ", \"list\")",
                    seam, filters ? "filter" : "map", item, rule)};
  }
  return awaited(helpers_.use(filters ? "filtered" : "mapped") + "(" +
                 listed({list.text, fmt::format("async ({}) => {}", item, rule)}) + ")");
}

Code PlaywrightPrinter::code_for(const Operation& operation) {
  if (std::optional<Code> code = logic(operation)) return *code;
  const std::string& op = operation.op;
  if (op == "each") return each(operation);
  if (op == "where" || op == "map") return list_operation(operation);
  if (op == "every page") return every_page(operation);
  if (op == "present")
    return awaited(helpers_.use("isPresent") + "(page, " + target_of(operation.operands.at(0)) + ")");
  if (op == "[]") return helper_call("item", operation.operands);
  if (op == "not contains") return helper_call("notContains", operation.operands);
  if (operation.operands.size() > 1) return binary_operation(operation);
  const Term& negated = operation.operands[0];
  if (outline_.shape_of(negated) == Shape::number)
    return {"-" + code_of(negated).receiver(), Binding::prefix};
  return binary_operation({"*", {negated, {Value(-1)}}});
}

// JavaScript's own operator serves where the types show that it converts nothing.
Code PlaywrightPrinter::binary_operation(const Operation& operation) {
  const std::string& op = operation.op;
  const Code left = code_of(operation.operands.front());
  const Code right = code_of(operation.operands.back());
  const Shape first = outline_.shape_of(operation.operands.front());
  const Shape second = outline_.shape_of(operation.operands.back());
  const bool is_known = first == second && first < Shape::duration;
  if (op == "matches" || op == "contains") {
    if (first == Shape::text && second == Shape::pattern)
      return {right.receiver() + ".test(" + left.text + ")"};
    if (is_known && first == Shape::text && op == "contains")
      return {left.receiver() + ".includes(" + right.text + ")"};
    return {helpers_.use("contains") + "(" + listed({left.text, right.text}) + ")"};
  }
  if (op == "==" || op == "!=") {
    // TypeScript rejects `===` on two literals that differ, and on a new list or object.
    const auto is_literal = [](const Term& side) {
      return side.as<Value>() != nullptr || side.as<ListTerm>() != nullptr ||
             side.as<ObjectTerm>() != nullptr;
    };
    if ((is_known || operation.operands.front().is_null() || operation.operands.back().is_null()) &&
        !std::ranges::all_of(operation.operands, is_literal))
      return binary(left, op + "=", right, Binding::comparison);
    return {(op == "!=" ? "!" : "") + helpers_.use("same") + "(" + listed({left.text, right.text}) + ")",
            Binding::prefix};
  }
  const bool divides = op == "/" || op == "%";
  const bool is_safe =
      divides ? is_known && constant_of(operation.operands.back()).value_or(Value()).number_or(0) != 0
              : is_known && first != Shape::boolean && (first != Shape::text || (op != "-" && op != "*"));
  if (!is_safe)
    return {helpers_.use("calculate") + "(" + listed({left.text, typescript_literal(op), right.text}) + ")"};
  return binary(left, op, right,
                op == "+" || op == "-"         ? Binding::sum
                : op[0] == '<' || op[0] == '>' ? Binding::comparison
                                               : Binding::product);
}

Code PlaywrightPrinter::function_call(const CallTerm& call) {
  std::vector<std::string> arguments(is_page_shared_ ? 0 : 1, "page");
  for (const Term& argument : call.arguments) arguments.push_back(code_of(argument).text);
  return awaited(function_names_.at(call.name) + "(" + listed(arguments) + ")");
}

Code PlaywrightPrinter::code_for(const CallTerm& call) {
  const std::string& name = call.name;
  if (outline_.function_named(name) != nullptr) {
    const Code code = function_call(call);
    return outline_.shape_of_result(name) == Shape::unknown ? Code{"(" + code.text + ", null)"} : code;
  }
  if (name.starts_with(model_call_mark))
    return refuse(fmt::format("`{}`, which needs a model,", name.substr(1)));
  const stdlib::Builtin* builtin = outline_.builtin_named(name);
  return builtin != nullptr ? builtin_call(*builtin, call) : form_call(call);
}

Code PlaywrightPrinter::builtin_call(const stdlib::Builtin& builtin, const CallTerm& call) {
  const std::string helper = helper_for(builtin.name);
  if (!helpers_.has(helper)) return refuse("`" + call.name + "`");
  if (!builtin.needs_page()) return helper_call(helper, call.arguments);
  std::vector<std::string> arguments = {"page"};
  for (const Term& argument : call.arguments) arguments.push_back(code_of(argument).text);
  return awaited(helpers_.use(helper) + "(" + listed(arguments) + ")");
}

Code PlaywrightPrinter::schema_literal(const Term& json) {
  const Value schema = schema_in(json);
  if (const std::string keyword = unknown_keyword(schema); !keyword.empty())
    return refuse(fmt::format("`{}` in a JSON Schema", keyword));
  return code_of(term_of(schema));
}

Code PlaywrightPrinter::parallel_call(const CallTerm& call) {
  const std::vector<Term>& given = call.arguments;
  std::vector<std::string> arguments = {"page", code_of(given.at(0)).text, code_of(given.at(1)).text};
  enter_scope();
  const std::string item = temporary("item");
  alias(form::given, item);
  std::string body = code_of(given.at(2)).text;
  if (outline_.has_fixtures)
    body = fmt::format("await {}(async () => {})", helpers_.use("withCleanUps"), body);
  arguments.push_back(is_page_shared_
                          ? fmt::format("async (tab_, {}) => {{\n  const parent_ = page;\n  page = tab_;\n"
                                        "  try {{ return {}; }} finally {{ page = parent_; }}\n}}",
                                        item, body)
                          : fmt::format("async (page, {}) => {}", item, body));
  leave_scope();
  if (given.size() > 3) arguments.push_back("new " + helper_call("Checkpoint", {given[3], given.at(4)}).text);
  return awaited(helpers_.use("parallelFor") + "(" + listed(arguments) + ")");
}

Code PlaywrightPrinter::form_call(const CallTerm& call) {
  if (call.name == form::parallel) return parallel_call(call);
  const std::vector<Term>& given = call.arguments;
  if (call.name == form::assign) {
    const Code changed = helper_call("withPart", given);
    return {name_of(given.at(1).as<Variable>()->name) + " = " + changed.text, Binding::loose};
  }
  if (call.name == form::within) {
    const std::string limit = milliseconds(given.at(0));
    return awaited(helpers_.use("withLimit") + "(" +
                   listed({"page", limit, "async () => " + body_of(code_of(given.at(1)))}) + ")");
  }
  if (call.name != form::fit && call.name != form::check_arguments)
    return refuse("`" + (call.name == form::call_tool ? given.at(0).as<Value>()->as_text() : call.name) +
                  "`");
  if (outline_.surely_fits(call)) return code_of(given[0]);
  std::vector<std::string> arguments = {code_of(given[0]).text, schema_literal(given[1]).text};
  if (given.size() > 2 && constant_of(given[2]) != Value(false)) arguments.push_back(code_of(given[2]).text);
  return {helpers_.use(call.name == form::fit ? "fitted" : "checkArguments") + "(" + listed(arguments) + ")"};
}

Code PlaywrightPrinter::every_page(const Operation& pages) {
  if (pages.operands.size() < 5) return refuse("`every page` in a recording");
  const std::string first = code_of(pages.operands[3]).text;
  enter_scope();
  const std::string visit = temporary("visit");
  alias(form::visit, visit);
  const std::string next = fmt::format("async ({}) => {}", visit, code_of(pages.operands[4]).text);
  leave_scope();
  return {helpers_.use("everyPage") + "(" + listed({"async () => " + first, next}) + ")"};
}

std::string PlaywrightPrinter::milliseconds(const Term& duration) {
  const Value constant = constant_of(duration).value_or(Value());
  if (constant.is(Value::Type::duration)) return std::to_string(constant.as_duration().count());
  return "+" + helper_call("expectType", {duration, {Value("duration")}}).text;
}

}  // namespace hag::codegen
