// C++ for expressions. Each has the type of its term's shape, or one that converts to it.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "codegen/emit/cpp/printer.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

Code tried(const std::string& call) {
  return {"HAG_TRY(" + call + ")"};
}

bool is_dynamic(Shape shape) {
  return shape == Shape::list || shape == Shape::object || shape == Shape::any;
}

}  // namespace

std::string cpp_literal(std::string_view text) {
  std::string literal = "\"";
  for (const std::string_view point : code_points(text)) {
    if (point == "\n") {
      literal += "\\n";
    } else if (point == "\t") {
      literal += "\\t";
    } else if (is_invisible(point)) {
      for (const char byte : point) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      // Two question marks could start a trigraph.
      if (point == "\"" || point == "\\" || (point == "?" && literal.back() == '?')) literal += '\\';
      literal += point;
    }
  }
  const bool is_plain =
      std::ranges::none_of(code_points(text), is_invisible) && text.find(")\"") == std::string::npos;
  if (is_plain && literal.size() > text.size() + 4) return fmt::format("R\"({})\"", text);
  return literal + (text.find('\0') != std::string_view::npos ? "\"s" : "\"");
}

std::string_view CppPrinter::type_of(Shape shape) {
  constexpr std::array types = {"void",         "std::string",  "hag::Number", "bool",       "hag::Duration",
                                "hag::Pattern", "hag::Locator", "hag::Value",  "hag::Value", "hag::Value"};
  return types.at(static_cast<size_t>(shape));
}

// C++ evaluates arguments and operands in any order, and a script from left to right.
bool CppPrinter::needs_order(const Term& term) const {
  const auto* call = term.as<CallTerm>();
  const bool is_lazy =
      has_rule(term) || operation_in(term, "and") != nullptr || operation_in(term, "or") != nullptr;
  if (is_lazy || (call != nullptr && (call->name.starts_with(model_call_mark) || call->name == form::within ||
                                      call->name == form::offer || call->name == form::parallel)))
    return false;
  const auto may_change = [&](const Term& part) {
    const auto* variable = part.as<Variable>();
    return variable != nullptr && is_shared(variable->name) && outline_.reassigned.contains(variable->name);
  };
  int sensitive = 0;
  bool has_effect = false;
  for_each_child(term, [&](const Term& child) {
    if (!outline_.is_plain(child) || has_part(child, may_change)) ++sensitive;
    has_effect = has_effect || outline_.has_effect(child);
  });
  return has_effect && sensitive > 1;
}

Code CppPrinter::in_order(Term term) {
  const Shape shape = outline_.shape_of(term);
  std::string lines;
  enter_scope();
  for_each_child(term, [&](Term& child) {
    if (constant_of(child)) return;
    const std::string value = code_of(child).text;
    // No script has a name with a space in it.
    const std::string spelling = temporary("part");
    alias("a " + spelling, spelling);
    lines += fmt::format("\nconst hag::Value {} = {};", spelling, value);
    child = {Variable{"a " + spelling}};
  });
  lines += fmt::format("\nreturn {};", code_as(term, shape).text);
  leave_scope();
  return tried(fmt::format("[&]() -> hag::Result<{}> {{{}\n}}()", type_of(shape), nested(lines)));
}

Code CppPrinter::code_of(const Term& term) {
  if (needs_order(term)) return in_order(term);
  return std::visit([&](const auto& form) { return code_for(form); }, term.form);
}

Code CppPrinter::code_as(const Term& term, Shape wanted) {
  Code code = code_of(term);
  if (is_dynamic(wanted) || outline_.shape_of(term) == wanted) return code;
  return tried(fmt::format("as<{}>({})", type_of(wanted), code.text));
}

Code CppPrinter::as_printed(const Term& term) {
  if (outline_.shape_of(term) == Shape::text) return code_of(term);
  return {"to_text(" + code_of(term).text + ")"};
}

std::string CppPrinter::on_marks(std::string_view how, const std::vector<std::string>& arguments) {
  return fmt::format("{}.{}({})", helpers_.use("marks"), how, listed(arguments));
}

Code CppPrinter::noticed(Code from_outside) {
  return outline_.has_marks ? Code{on_marks("noticed", {from_outside.text})} : std::move(from_outside);
}

// Two literals can be neither joined nor compared.
Code CppPrinter::as_string(const Term& term) {
  Code code = code_as(term, Shape::text);
  if (term.as<Value>() != nullptr && code.text.ends_with('"')) code.text += 's';
  return code;
}

std::string CppPrinter::as_text_or_pattern(const Term& term) {
  const Shape shape = outline_.shape_of(term);
  if (shape == Shape::text || shape == Shape::pattern) return code_of(term).text;
  return fmt::format("{}({})", helpers_.use("text_or_pattern"), code_of(term).text);
}

std::string CppPrinter::target_of(const Term& locator) {
  const Code code = code_as(locator, Shape::locator);
  if (each_item_.empty() || (name_of("it") == each_item_ && mentions_item(locator))) return code.text;
  return fmt::format("{}.in({})", code.receiver(), each_item_);
}

// In the fields of `each`, a locator that a function is given looks inside the match too.
std::string CppPrinter::argument_of(const Term& term, Shape wanted) {
  return outline_.shape_of(term) == Shape::locator ? target_of(term) : code_as(term, wanted).text;
}

Code CppPrinter::code_for(const Value& value) const {
  if (value.is_null()) return {"nullptr"};
  if (value.is(Value::Type::text)) return {cpp_literal(value.as_text())};
  if (value.is(Value::Type::pattern)) {
    const Pattern& pattern = value.as_pattern();
    return {fmt::format("hag::Pattern{{{}, {}}}", cpp_literal(pattern.source), cpp_literal(pattern.flags))};
  }
  if (value.is_long_integer()) return {"hag::Value::from_digits(" + cpp_literal(to_string(value)) + ")"};
  // Seconds are another type, which does not convert to a hag::Value.
  std::string text =
      value.is(Value::Type::duration) ? fmt::format("{}ms", value.as_duration().count()) : to_string(value);
  if (std::abs(value.number_or(0)) > 1e4 && text.find_first_of(".e") == std::string::npos) text += ".0";
  return {text, text.starts_with('-') ? Binding::prefix : Binding::primary};
}

Code CppPrinter::code_for(const Variable& variable) {
  const std::string reading = reading_of(variable, "once_set");
  return reading.ends_with(')') ? tried(reading) : Code{reading};
}

Code CppPrinter::code_for(const Interpolation& text) {
  std::optional<Code> whole;
  const std::vector<Term> pieces = pieces_of({text});
  if (outline_.has_marks) return {on_marks("joined", {code_for(ListTerm{pieces}).text})};
  for (const Term& piece : pieces) {
    const bool needs_string = !whole && outline_.shape_of(piece) == Shape::text &&
                              (pieces.size() == 1 || pieces[1].as<Variable>() == nullptr);
    const Code code = needs_string ? as_string(piece) : as_printed(piece);
    whole = whole ? binary(*whole, "+", code, Binding::sum) : code;
  }
  return whole.value_or(Code{"std::string()"});
}

Code CppPrinter::code_for(const LocatorTerm& locator) {
  using enum Locator::Kind;
  const auto part = [&](size_t at) { return code_for(locator.parts.at(at)); };
  const auto wording = [&] { return as_text_or_pattern(locator.text.at(0)); };
  switch (locator.kind) {
    case element:
      return code_as(locator.text.at(0), Shape::locator);
    case css:
    case xpath:
      return {fmt::format("hag::{}({})", hag::name_of(locator.kind),
                          code_as(locator.text.at(0), Shape::text).text)};
    case role:
      return {fmt::format("hag::role({}{})", cpp_literal(locator.role),
                          locator.text.empty() ? "" : ", " + wording())};
    case containing:
      return {fmt::format("{}.containing({})", part(0).receiver(), wording())};
    case nth:
      if (!locator.text.empty()) {
        return tried("calculate<hag::Locator>(" +
                     listed({part(0).text, "\"nth\"", code_of(locator.text[0]).text}) + ")");
      }
      if (locator.index == 1 || locator.index == -1)
        return {part(0).receiver() + (locator.index == 1 ? ".first()" : ".last()")};
      return {fmt::format("{}.nth({})", part(0).receiver(), locator.index)};
    case having:
      return {fmt::format("{}.having({})", part(0).receiver(), part(1).text)};
    case inside:
      return {fmt::format("{}.in({})", part(0).receiver(), part(1).text)};
    case either:
      return {fmt::format("{} |{}{}", part(0).text, gap, part(1).receiver()), Binding::loose};
    default:
      return {fmt::format("hag::{}({})", hag::name_of(locator.kind), wording())};
  }
}

Code CppPrinter::code_for(const ListTerm& list) {
  std::vector<std::string> items;
  items.reserve(list.items.size());
  for (const Term& item : list.items) items.push_back(code_of(item).text);
  return {fmt::format("{}({})", helpers_.use("list"), listed(items))};
}

Code CppPrinter::code_for(const ObjectTerm& object) {
  std::vector<std::string> fields;
  fields.reserve(object.fields.size());
  for (const Field& field : object.fields)
    fields.push_back(cpp_literal(field.name) + ", " + code_of(field.value).text);
  return {fmt::format("{}({})", helpers_.use("object"), listed(fields))};
}

// As a hag::Value::Object. HAG_TRY may not stand in a braced list.
std::string CppPrinter::fields_of(const ObjectTerm& object) {
  std::vector<std::string> fields;
  fields.reserve(object.fields.size());
  for (const Field& field : object.fields)
    fields.push_back(fmt::format("{{{}, {}}}", cpp_literal(field.name), code_of(field.value).text));
  const std::string braced = "{" + listed(fields) + "}";
  return braced.find("HAG_TRY(") == std::string::npos ? braced : code_for(object).text + ".as_object()";
}

std::string CppPrinter::script_call(const Read& read) {
  const Shape shape = outline_.has_marks ? Shape::any : Shape::text;
  std::vector<std::string> arguments = {code_as(read.argument.at(0), shape).text};
  if (!read.bindings.fields.empty()) arguments.push_back(fields_of(read.bindings));
  return outline_.has_marks ? on_marks("js", {"page", listed(arguments)})
                            : "page.js(" + listed(arguments) + ")";
}

Code CppPrinter::code_for(const Read& read) {
  using enum Query::Kind;
  if (read.kind == script) return tried(script_call(read));
  static const std::map<Query::Kind, std::string_view> methods = {{text, "text_of"},
                                                                  {value, "value_of"},
                                                                  {html, "html_of"},
                                                                  {attribute, "attribute_of"},
                                                                  {count, "count_of"},
                                                                  {all, "all"},
                                                                  {visible, "is_visible"},
                                                                  {enabled, "is_enabled"},
                                                                  {checked, "is_checked"},
                                                                  {focused, "is_focused"},
                                                                  {url, "url"},
                                                                  {title, "title"},
                                                                  {dialog, "last_dialog"}};
  std::vector<std::string> arguments;
  arguments.reserve(read.argument.size() + read.target.size());
  for (const Term& name : read.argument) arguments.push_back(code_as(name, Shape::text).text);
  for (const Term& target : read.target) arguments.push_back(target_of(target));
  Code code = tried(fmt::format("page.{}({})", methods.at(read.kind), listed(arguments)));
  if (read.kind == attribute || read.kind == dialog || read.kind == all)
    code = {fmt::format("{}({})", helpers_.use(read.kind == all ? "list_of" : "or_null"), code.text)};
  return outline_.shape_of({read}) == Shape::any ? noticed(code) : code;
}

Code CppPrinter::operator_call(const std::string& function, const Operation& operation) {
  return tried(fmt::format("{}({})", function,
                           listed({code_of(operation.operands.at(0)).text, cpp_literal(operation.op),
                                   code_of(operation.operands.at(1)).text})));
}

// Here and in arithmetic(), C++'s own operator serves where the types show that it means the same.
Code CppPrinter::comparison(const Operation& operation) {
  const std::string& op = operation.op;
  const Term& left = operation.operands.at(0);
  const Term& right = operation.operands.at(1);
  const Shape first = outline_.shape_of(left);
  const Shape second = outline_.shape_of(right);
  if (op == "contains" || op == "matches") {
    if (first != Shape::text || (second != Shape::pattern && (second != Shape::text || op == "matches")))
      return operator_call("compare", operation);
    return {"hag::includes(" + listed({code_of(left).text, code_of(right).text}) + ")"};
  }
  const bool is_equality = op == "==" || op == "!=";
  if (is_equality && (left.is_null() || right.is_null())) {
    const Code whole =
        is_dynamic(first) && !left.is_null() ? code_of(left) : Code{"hag::Value(" + code_of(left).text + ")"};
    return binary(whole, op, code_of(right), Binding::comparison);
  }
  const bool has_order = first == Shape::text || first == Shape::number || first == Shape::duration;
  if (first != second || first == Shape::any || (!is_equality && !has_order))
    return operator_call("compare", operation);
  return binary(first == Shape::text ? as_string(left) : code_of(left), op, code_of(right),
                Binding::comparison);
}

Code CppPrinter::arithmetic(const Operation& operation) {
  const std::string& op = operation.op;
  const Shape shape = outline_.shape_of({operation});
  const Term& left = operation.operands.front();
  const Term& right = operation.operands.back();
  if (operation.operands.size() == 1 && is_dynamic(shape)) return arithmetic({"*", {left, {Value(-1)}}});
  if (operation.operands.size() == 1) return {"-" + code_as(left, shape).receiver(), Binding::prefix};
  const auto both_are = [&](Shape wanted) {
    return outline_.shape_of(left) == wanted && outline_.shape_of(right) == wanted;
  };
  if (both_are(Shape::text) && op == "+") return binary(as_string(left), op, code_of(right), Binding::sum);
  if (both_are(Shape::number)) {
    if (op != "/" && op != "%")
      return binary(code_of(left), op, code_of(right), op == "*" ? Binding::product : Binding::sum);
    if (const double known = constant_of(right).value_or(Value()).number_or(0); known != 0) {
      const Code by{fmt::format("{:#}", known)};
      return op == "/" ? binary(code_of(left), op, by, Binding::product)
                       : Code{"fmod(" + listed({code_of(left).text, by.text}) + ")"};
    }
  }
  if (outline_.has_marks && op == "+")
    return tried(on_marks("sum", {code_of(left).text, code_of(right).text}));
  return operator_call(is_dynamic(shape) ? "calculate" : fmt::format("calculate<{}>", type_of(shape)),
                       operation);
}

Code CppPrinter::each(const Operation& operation) {
  const std::string rows = target_of(operation.operands.at(0));
  const Outline::InRule in_rule(outline_, operation);
  enter_scope();
  const std::string item = declare("it");
  const std::string outer_item = std::exchange(each_item_, item);
  std::string fields;
  for (const Field& field : std::get<ObjectTerm>(operation.operands.at(1).form).fields) {
    std::string guards;
    for (const Term* target : needed_by(field, operation))
      guards +=
          fmt::format("!HAG_TRY(hag::builtins::is_present(page, {})) ? nullptr :{}", target_of(*target), gap);
    const std::string value = nested(nested(code_of(field.value).text));
    fields += fmt::format("{}\n      {}, {}", fields.empty() ? "" : ",", cpp_literal(field.name),
                          guards.empty() ? value : fmt::format("{}hag::Value({})", guards, value));
  }
  leave_scope();
  each_item_ = outer_item;
  return tried(fmt::format(
      "{}(page, {},{}[&](const hag::Locator& {}) -> hag::Result<hag::Value> {{\n  return {}({});\n}}{})",
      helpers_.use("each"), rows, gap, item, helpers_.use("object"), fields,
      !outer_item.empty() || outline_.has_effect(operation.operands[1]) ? ", false" : ""));
}

std::vector<std::string> CppPrinter::paging_arguments(const Operation& pages) {
  const Term* options = pages.operands.size() > 2 ? &pages.operands[2] : nullptr;
  return {"page", target_of(pages.operands.at(0)), target_of(pages.operands.at(1)),
          options != nullptr ? code_of(*options).text : "{}"};
}

Code CppPrinter::list_operation(const Operation& operation) {
  const bool filters = operation.op == "where";
  const Operation* pages = filters ? nullptr : operation_in(operation.operands.at(0), "every page");
  std::vector<std::string> arguments =
      pages != nullptr ? paging_arguments(*pages) : std::vector{code_of(operation.operands.at(0)).text};
  const Outline::InRule in_rule(outline_, operation);
  const std::string_view type = type_of(outline_.shape_of_variable("it"));
  enter_scope();
  const std::string item = declare("it");
  const Code rule = code_as(rule_of(operation), filters ? Shape::boolean : Shape::any);
  leave_scope();
  arguments.push_back(fmt::format("[&](const {}& {}) -> hag::Result<{}> {{\n  return {};\n}}", type, item,
                                  filters ? "bool" : "hag::Value", nested(rule.text)));
  if (pages == nullptr && has_page_ && !outline_.is_plain(operation.operands.at(1)))
    arguments.emplace_back("&page");
  const std::string function =
      pages != nullptr ? "map_pages"
                       : fmt::format("{}<{}>", helpers_.use(filters ? "filtered" : "mapped"), type);
  return tried(fmt::format("{}({})", function, fmt::join(arguments, "," + std::string(gap))));
}

Code CppPrinter::code_for(const Operation& operation) {
  if (std::optional<Code> code = logic(operation)) return *code;
  if (operation.op == "each") return each(operation);
  if (operation.op == "where" || operation.op == "map") return list_operation(operation);
  if (operation.op == "every page") return refuse("`every page` outside `for` and `map`");
  if (operation.op == "present")
    return tried(fmt::format("hag::builtins::is_present(page, {})", target_of(operation.operands.at(0))));
  if (operation.op == "[]") {
    return tried(fmt::format("item({}, {})", code_of(operation.operands.at(0)).text,
                             code_of(operation.operands.at(1)).text));
  }
  const std::optional<grammar::Operator> op = operator_spelt(operation.op);
  return op && is_comparison(*op) ? comparison(operation) : arithmetic(operation);
}

std::string CppPrinter::builtin_call(const stdlib::Builtin& builtin, const CallTerm& call) {
  if (builtin.needs_page() && !has_page_) refuse(fmt::format("`{}` in a param's default", call.name));
  std::vector<std::string> arguments(builtin.needs_page() ? 1 : 0, "page");
  for (const Term& argument : call.arguments) arguments.push_back(argument_of(argument, Shape::any));
  return fmt::format("fn::{}({})", call.name, listed(arguments));
}

std::string CppPrinter::function_call(const CallTerm& call) {
  const std::vector<std::string>& parameters = outline_.function_named(call.name)->parameters;
  std::vector<std::string> arguments = {"page"};
  for (size_t at = 0; at < std::min(parameters.size(), call.arguments.size()); ++at)
    arguments.push_back(argument_of(call.arguments[at], outline_.shape_of_variable(parameters[at])));
  return function_names_.at(call.name) + "(" + listed(arguments) + ")";
}

std::string CppPrinter::model_call(const CallTerm& call) {
  const auto& given = std::get<ObjectTerm>(call.arguments.at(1).form);
  std::vector<std::string> options;
  if (const Term* scope = option_of(given, "scope")) options.push_back(".scope = " + target_of(*scope));
  if (const Term* type = option_of(given, "type"))
    options.push_back(".type = *hag::parse_value(" + code_of(*type).text + ")");
  if (const Term* most = option_of(given, "max_steps"))
    options.push_back(fmt::format(
        fmt::runtime(most->as<Value>() != nullptr ? ".max_steps = {}" : ".max_steps = static_cast<int>({})"),
        code_of(*most).text));
  for (const char* name : {"visual", "within"}) {
    if (const Term* value = option_of(given, name))
      options.push_back(fmt::format(".{} = {}", name, code_of(*value).text));
  }
  std::vector<std::string> arguments = {"page", code_as(call.arguments[0], Shape::text).text};
  if (!options.empty()) arguments.push_back("{" + listed(options) + "}");
  return fmt::format("agent.{}({})", call.name.substr(1), listed(arguments));
}

// Empty for a name that is no such form.
// The order in which a call's arguments are worked out is not fixed, so the items come first, apart.
std::string CppPrinter::parallel_call(const CallTerm& call) {
  const std::vector<Term>& given = call.arguments;
  enter_scope();
  const std::string items = temporary("items");
  const std::string list = code_of(given.at(0)).text;
  std::vector<std::string> arguments = {"page", items, code_of(given.at(1)).text};
  const std::string item = temporary("item");
  alias(form::given, item);
  arguments.push_back(
      fmt::format("[&](hag::Page& page, const hag::Value& {}) {{\n  return {}([&]() -> "
                  "hag::Result<hag::Value> {{ return {}; }});\n}}",
                  item, helpers_.use("result_in"), nested(code_of(given.at(2)).text)));
  if (given.size() > 3) {
    arguments.push_back(fmt::format("{}({})", helpers_.use("basis_of"),
                                    listed({code_of(given[3]).text, code_of(given[4]).text})));
  }
  leave_scope();
  return fmt::format("[&]() -> hag::Result<hag::Value> {{\n  const hag::Value {} = {};\n  return {};\n}}()",
                     items, nested(list), nested("parallel_for(" + listed(arguments) + ")"));
}

std::string CppPrinter::form_call(const CallTerm& call) {
  const std::vector<Term>& given = call.arguments;
  const auto code = [&](size_t at) { return code_of(given.at(at)).text; };
  const auto schema = [&](size_t at) { return code_of(term_of(schema_in(given.at(at)))).text; };
  const auto called = [](std::string_view function, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", function, listed(arguments));
  };
  const auto giving = [&](const std::string& head, size_t at) {
    return fmt::format("{} -> hag::Result<hag::Value> {{\n  return {};\n}}", head, nested(code(at)));
  };
  if (call.name == form::within)
    return called("with_limit", {"page", code_as(given.at(0), Shape::duration).text, giving("[&]()", 1)});
  if (call.name == form::fit)
    return called("fit_answer", {code(0), schema(1), code_as(given.at(2), Shape::boolean).text});
  if (call.name == form::check_arguments) return called("check_arguments", {code(0), schema(1)});
  if (call.name == form::connect) return called(helpers_.use("connect_once"), {"agent", code(0), code(1)});
  if (call.name == form::call_tool)
    return called("agent.call", {"page", code(0), "HAG_TRY(as<hag::Value::Object>(" + code(1) + "))"});
  if (call.name == form::parallel) return parallel_call(call);
  if (call.name != form::offer) return "";
  enter_scope();
  const std::string arguments = temporary("given");
  alias(form::given, arguments);
  const std::string action = giving("[](hag::Page& page, const hag::Value& " + arguments + ")", 3);
  leave_scope();
  return called(helpers_.use("offer_once"),
                {"agent", "{" + listed({code(0), code(1), schema(2)}) + "}", action});
}

Code CppPrinter::code_for(const CallTerm& call) {
  if (outline_.function_named(call.name) != nullptr) {
    const Code code = tried(function_call(call));
    return outline_.shape_of_result(call.name) == Shape::unknown ? Code{"(" + code.text + ", hag::Value())"}
                                                                 : code;
  }
  if (call.name.starts_with(model_call_mark))
    return {tried(model_call(call)).text + (call.name == "@ai" || call.name == "@perform" ? ".answer" : "")};
  const stdlib::Builtin* builtin = outline_.builtin_named(call.name);
  if (builtin == nullptr) {
    const Shape shape = outline_.shape_of({call});
    if (call.name == form::fit && outline_.surely_fits(call)) return code_of(call.arguments[0]);
    const std::string attempt = form_call(call);
    if (attempt.empty()) return refuse("`" + call.name + "`");
    return is_dynamic(shape) ? tried(attempt)
                             : tried(fmt::format("as<{}>({})", type_of(shape), tried(attempt).text));
  }
  Code code = tried(builtin_call(*builtin, call));
  if (outline_.has_marks) {
    const bool is_from_outside = builtin->needs_page() || builtin->effect == stdlib::Builtin::Effect::reads;
    return is_from_outside && is_dynamic(outline_.shape_of_result(*builtin)) ? noticed(code) : code;
  }
  return builtin->returns.item_type ? Code{helpers_.use("list_of") + "(" + code.text + ")"} : code;
}

}  // namespace hag::codegen
