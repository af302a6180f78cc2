#include "interpreter/api/terms.hpp"

#include <algorithm>
#include <array>
#include <hag/fields.hpp>
#include <hag/text.hpp>

#include "runtime/core/spellings.hpp"
#include "runtime/core/tool_names.hpp"
#include "runtime/mcp/client.hpp"

namespace hag::library {
namespace {

constexpr auto known_operators =
    std::to_array<std::string_view>({"not", "and", "or", "==", "!=", "contains", "matches", "[]"});

// The built-in functions that a model's readings use.
bool is_on_text(const ir::Call& call) {
  const size_t count = call.arguments.size();
  return (count == 1 && (call.name == "number" || call.name == "lower")) ||
         (count == 2 && call.name == "capture") || (count == 3 && call.name == "replace");
}

Text as_wanted(const Value& value) {
  return value.is(Value::Type::pattern) ? Text(value.as_pattern()) : Text(spelling_of(value));
}

struct TermValue {
  const Terms& terms;

  Result<Value> operator()(const Value& value) const { return value; }

  Result<Value> operator()(const ir::Variable& variable) const {
    const auto found = std::ranges::find(terms.variables, variable.name, &Value::Object::value_type::first);
    if (found == terms.variables.end()) return usage_error("`" + variable.name + "` has no value");
    return found->second;
  }

  Result<Value> operator()(const std::string& text) const { return text; }
  Result<Value> operator()(const ir::Term& term) const { return terms.value_of(term); }

  Result<Value> operator()(const ir::Interpolation& joined) const {
    Value text = "";
    for (const auto& piece : joined.pieces) {
      const Value part = HAG_TRY(std::visit(*this, piece));
      text.edit_text() += part.is(Value::Type::text) ? part.as_text() : to_string(part);
      if (part.is_secret()) text.mark_secret();
    }
    return text;
  }

  Result<Value> operator()(const ir::LocatorTerm& locator) const {
    Locator::Node node{locator.kind, locator.role, std::nullopt, locator.index};
    for (const Value& given : HAG_TRY(terms.values_of(locator.text))) {
      if (locator.kind == Locator::Kind::element) return given;
      if (locator.kind == Locator::Kind::nth) {
        node.index = HAG_TRY(value_as<int>(given, "nth"));
      } else {
        node.text = as_wanted(given);
      }
    }
    for (const ir::LocatorTerm& part : locator.parts) {
      const Value inner = HAG_TRY((*this)(part));
      if (!inner.is(Value::Type::locator)) return usage_error(to_string(inner) + " is not a locator");
      node.parts.push_back(inner.as_locator());
    }
    return Locator(std::move(node));
  }

  Result<Value> operator()(const ir::ListTerm& list) const { return HAG_TRY(terms.values_of(list.items)); }
  Result<Value> operator()(const ir::ObjectTerm& object) const { return HAG_TRY(terms.fields_of(object)); }

  Result<Value> operator()(const ir::Read& read) const {
    Query query{read.kind};
    if (read.kind == Query::Kind::visible) query.if_missing = Query::IfMissing::fail;
    for (const Value& target : HAG_TRY(terms.values_of(read.target))) {
      if (target.is(Value::Type::locator)) query.target = target.as_locator();
    }
    for (const Value& argument : HAG_TRY(terms.values_of(read.argument)))
      query.argument = argument.text_or_empty();
    query.bindings = HAG_TRY(terms.fields_of(read.bindings));
    return terms.page.read(query);
  }

  Result<Value> operator()(const ir::Operation& operation) const {
    const std::string& op = operation.op;
    const Value left = HAG_TRY(terms.value_of(operation.operands.front()));
    if (op == "not") return !left.is_true();
    if ((op == "or" && left.is_true()) || (op == "and" && !left.is_true())) return left.is_true();
    const Value right = HAG_TRY(terms.value_of(operation.operands.back()));
    if (op == "or" || op == "and") return right.is_true();
    if (op == "==" || op == "!=") return (left == right) == (op == "==");
    if (op == "[]") {
      if (left.is(Value::Type::object)) return left[right.text_or_empty()];
      const auto index = HAG_TRY(value_as<size_t>(right, "index"));
      return index < left.list_or_empty().size() ? left.as_list()[index] : Value();
    }
    if (left.is(Value::Type::list)) return std::ranges::count(left.as_list(), right) > 0;
    return left.is(Value::Type::text) && includes(left.as_text(), as_wanted(right));
  }

  Result<Value> operator()(const ir::Call& call) const {
    const Value::List arguments = HAG_TRY(terms.values_of(call.arguments));
    if (is_on_text(call)) {
      const std::string subject = spelling_of(arguments[0]);
      if (call.name == "number") return HAG_TRY(number(subject));
      if (call.name == "lower") return lower(subject);
      if (call.name == "replace")
        return HAG_TRY(replace(subject, as_wanted(arguments[1]), spelling_of(arguments[2])));
      if (!arguments[1].is(Value::Type::pattern)) return usage_error("`capture` needs a pattern");
      return HAG_TRY(capture(subject, arguments[1].as_pattern()));
    }
    const Deadline deadline(mcp::longest_wait, terms.page.options().cancellation);
    HAG_TRY(deadline.cancellation().wait_while_paused());
    return HAG_TRY(tool_named(call.name, terms.tools))
        ->call(arguments.empty() ? Value(Value::Object()) : arguments[0], deadline);
  }
};

}  // namespace

std::string Terms::lack_in(const ir::Term& term) const {
  if (const auto* operation = term.as<ir::Operation>();
      operation != nullptr &&
      (std::ranges::count(known_operators, operation->op) == 0 || operation->operands.empty()))
    return operation->op;
  if (const auto* call = term.as<ir::Call>();
      call != nullptr && !is_on_text(*call) && (!tool_named(call->name, tools) || call->arguments.size() > 1))
    return call->name;
  std::string lack;
  ir::for_each_child(term, [&](const ir::Term& child) {
    if (lack.empty()) lack = lack_in(child);
  });
  return lack;
}

Result<Value> Terms::value_of(const ir::Term& term) const {
  return std::visit(TermValue{*this}, term.form);
}

Result<Value::List> Terms::values_of(const std::vector<ir::Term>& terms) const {
  Value::List values;
  for (const ir::Term& term : terms) values.push_back(HAG_TRY(value_of(term)));
  return values;
}

Result<Value::Object> Terms::fields_of(const ir::ObjectTerm& object) const {
  Value::Object fields;
  for (const ir::Field& one : object.fields) fields.emplace_back(one.name, HAG_TRY(value_of(one.value)));
  return fields;
}

}  // namespace hag::library
