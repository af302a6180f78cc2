// C++ for operators, and for `each`, `where` and `map`.
#include <fmt/format.h>

#include "codegen/emit/cpp/printer.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::codegen {

using namespace ir;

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
  if (operation.op == "not contains") return operator_call("compare", operation);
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

}  // namespace hag::codegen
