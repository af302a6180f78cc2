// C++ for values, locators and reads. Each has the type of its term's shape, or one that converts to it.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "codegen/emit/cpp/printer.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {

using namespace ir;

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
  if (is_lazy || (call != nullptr &&
                  (call->name.starts_with(model_call_mark) || call->name == form::within ||
                   call->name == form::offer || call->name == form::assign || call->name == form::parallel)))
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
  const auto filter = [&](const std::string& argument) {
    std::string method(hag::name_of(locator.kind));
    std::ranges::replace(method, ' ', '_');
    return Code{fmt::format("{}.{}({})", part(0).receiver(), method, argument)};
  };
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
    case not_containing:
      return filter(wording());
    case being:
    case not_being:
      return filter(cpp_literal(locator.role));
    case nth:
      if (!locator.text.empty()) {
        return tried("calculate<hag::Locator>(" +
                     listed({part(0).text, "\"nth\"", code_of(locator.text[0]).text}) + ")");
      }
      if (locator.index == 1 || locator.index == -1)
        return {part(0).receiver() + (locator.index == 1 ? ".first()" : ".last()")};
      return {fmt::format("{}.nth({})", part(0).receiver(), locator.index)};
    case playwright:
      return {fmt::format("hag::playwright({})", part(0).text)};
    case having:
    case not_having:
      return filter(part(1).text);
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
  // The mark of a secret may be on the object alone.
  if (read.argument.size() > 1 && outline_.has_marks)
    refuse("a computed `using` where a part of a secret is shown");
  if (read.argument.size() > 1) arguments.push_back(code_of(read.argument[1]).receiver() + ".as_object()");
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
                                                                  {selected, "is_selected"},
                                                                  {expanded, "is_expanded"},
                                                                  {pressed, "is_pressed"},
                                                                  {in_viewport, "is_in_viewport"},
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

}  // namespace hag::codegen
